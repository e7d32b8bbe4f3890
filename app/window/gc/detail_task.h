#pragma once

#include "app/window/shell/cancellable_task.h"
#include "app/window/shell/document.h"
#include "logparse/details/log_details.h"

namespace gclens {

/// A task that needs the details of a log. A cancelled parse resumes where it has stopped.
template <typename Result>
class DetailTask : private CancellableTask<Result> {
public:
    using CancellableTask<Result>::CancellableTask;

    void computeResult(ViewPtr view, std::function<Result(const LogView&, const LogDetails&)> compute)
    {
        this->start([view = std::move(view), compute = std::move(compute)](const std::stop_token& stop) {
            return compute(*view, *loadDetails(view->getLog(), stop));
        });
    }
};

} // namespace gclens
