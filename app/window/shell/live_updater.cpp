#include "app/window/shell/live_updater.h"

#include "app/window/log/log_page.h"
#include "app/window/shell/source_view.h"
#include "charts/chart_view.h"
#include "workspace/jvm_follower.h"

#include <QGuiApplication>

namespace gclens {
namespace {

constexpr std::chrono::milliseconds minPollInterval = 400ms;

} // namespace

LiveUpdater::LiveUpdater(SourceView* view)
    : QObject(view)
    , m_view(view)
{
    m_pollTimer.setSingleShot(true);
    connect(&m_pollTimer, &QTimer::timeout, this, &LiveUpdater::pollSource);
    m_pollTimer.start(minPollInterval);
}

LiveUpdater::~LiveUpdater()
{
    m_stopSource.request_stop();
}

void LiveUpdater::pollSource()
{
    m_pollDurationTimer.start();
    const LogPage* page = m_view->getCurrentPage();
    m_pollTask.start([currentSource = m_view->getSource(),
                      chartOptions = page ? std::optional(page->getTimeline().getOptions()) : std::nullopt,
                      isUpdateForced = std::exchange(m_isUpdateForced, false),
                      stopToken = m_stopSource.get_token()]() -> PollResult {
        try {
            const std::shared_ptr<JvmFollower>& follower = currentSource->follower;
            const bool hasNewData
                = follower ? follower->pollInput(stopToken) : currentSource->workspace->pollInput(stopToken);
            if (!hasNewData && !isUpdateForced)
                return {};
            SourcePtr updatedSource = makeSharedWithAsyncDelete<LoadedSource>(
                currentSource->workspace, currentSource->options, currentSource->goals, stopToken, follower);

            if (updatedSource->soleDocument && chartOptions) // Build the displayed tracks off the GUI thread.
                updatedSource->soleDocument->charts.getContent(*chartOptions);
            return {std::move(updatedSource), {}};
        } catch (const std::exception&) {
            return {nullptr, formatLoadError(*currentSource->workspace)};
        }
    });
}

void LiveUpdater::handlePollResult(const PollResult& result)
{
    if (!result.error.isEmpty()) {

        emit failed(result.error);
        return;
    }
    m_pendingSource = result.source ? result.source : m_pendingSource;
    // Defer the update while a mouse button is pressed: replacing the chart would abort a drag.
    if (m_pendingSource && QGuiApplication::mouseButtons() == Qt::NoButton) {
        m_view->setSource(std::exchange(m_pendingSource, nullptr));
    }
    // Part of the update cost grows with the log size. Wait 10 times the poll's duration, which limits
    // polling to 10 % of the elapsed time.
    if (m_pendingSource || m_view->getSource()->mayGrow)
        m_pollTimer.start(
            std::max(minPollInterval, std::chrono::milliseconds(10 * m_pollDurationTimer.elapsed())));
}

} // namespace gclens
