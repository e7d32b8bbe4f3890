// Draws charts for export without blocking the GUI thread.
#pragma once

#include "charts/chart_export.h"
#include "core/formatting.h"

class QObject;

namespace gclens {

struct ChartRequest {
    std::shared_ptr<const ChartData> charts;
    ChartOptions options;
    QString jvmName; ///< If it is empty, the caption is the default one of PreparedChart.
    QSize size{defaultImageWidth, defaultImageHeight};
};

/// Must be called on the GUI thread, where it draws the chart unless that has already been done.
template <typename Result>
using DeferredDrawing = std::function<Result()>;

/// For a worker thread: prepares the chart, and passes it to `draw` at once if the chart permits that.
template <typename Result>
DeferredDrawing<Result> drawOrDefer(const ChartRequest& request,
                                    const std::function<Result(const PreparedChart&)>& draw)
{
    PreparedChart chart(request.charts, request.options, request.size);
    if (!request.jvmName.isEmpty())
        chart.caption = sanitizeText(request.jvmName.toStdString());
    if (chart.canDrawOnAnyThread())
        return [result = draw(chart)] { return result; };
    return [chart = std::move(chart), draw] { return draw(chart); };
}

/// Calls either `onCopied` or, if memory is insufficient, `onFailure`.
void copyChartToClipboard(
    QObject* owner, const ChartRequest& request, const std::function<void()>& onCopied,
    const std::function<void()>& onFailure = [] { });

} // namespace gclens
