#include "app/window/log/log_navigator.h"

#include "app/window/widgets/styling.h"
#include "charts/chart_view.h"
#include "charts/gc/time_range_parser.h"

#include <QRegularExpression>
#include <QScopedValueRollback>

namespace gclens {

LogNavigator::LogNavigator(DocumentPtr document, ChartView& timeline, QObject* parent)
    : QObject(parent)
    , m_document(std::move(document))
    , m_timeline(timeline)
    , m_computedRange{m_document, std::nullopt, makeLogView(m_document, std::nullopt), m_document->statistics}
{
    m_debounceTimer.setSingleShot(true);
    m_debounceTimer.setInterval(60ms);
    connect(&m_timeline, &ChartView::rangeChanged, this, &LogNavigator::handleRangeChange);
    connect(&m_debounceTimer, &QTimer::timeout, this, [this] {
        if (m_zoomHistory.back() != getRange() && !m_trailingLength.hasValue())
            m_zoomHistory.push_back(getRange());
        computeStatistics();
    });
}

void LogNavigator::setDocument(DocumentPtr document)
{
    m_document = std::move(document);
    m_requestedRange.reset();
    const QScopedValueRollback isUpdating(m_isUpdatingTimeline, true);
    m_timeline.setChartData(getChartData(m_document));
    applyTrailingRange();
    computeStatistics();
}

std::optional<Interval> LogNavigator::getRange() const
{
    return m_timeline.getOptions().range;
}

ViewPtr LogNavigator::getVisibleView() const
{
    const bool isUpToDate = m_computedRange.document == m_document && m_computedRange.range == getRange();
    return isUpToDate ? m_computedRange.view : makeLogView(m_document, getRange());
}

QString LogNavigator::formatRange() const
{
    const std::optional<Interval> range = getRange();
    if (m_trailingLength.hasValue())
        return tr("Last %1 min").arg(m_trailingLength.toSeconds() / 60);
    const TimeAxis& axis = m_document->charts.getAxis();
    if (!range || axis.getSegments().empty())
        return tr("Whole log");
    const bool wallClock = axis.hasDates() && m_timeline.getOptions().wallClock;
    const auto formatBound = [&](double x) {
        static const QRegularExpression milliseconds(QStringLiteral(R"(\.\d{3})"));
        QString text = toQString(axis.formatPosition(x, wallClock));
        return range->getLength() < 10 ? text : text.remove(milliseconds);
    };
    const QString from = formatBound(range->from);
    const QString to = formatBound(range->to);
    const bool isSameDay = wallClock && from.section(u' ', 0, 0) == to.section(u' ', 0, 0);
    return tr("%1 to %2").arg(from, isSameDay ? to.section(u' ', 1) : to);
}

void LogNavigator::goToTime(const QString& text)
{
    const TimeAxis& axis = m_document->charts.getAxis();
    const Interval enteredRange = parseTimeRange(axis, text.toStdString());
    const Interval fullRange = axis.getFullRange();
    const double margin = enteredRange.getLength() > 0
        ? 0
        : std::min(m_timeline.getRange().getLength(), fullRange.getLength() / 20) / 2;
    m_shouldSelectLongestPause = true;
    m_requestedRange.reset();
    // Clamp to the log's range. Otherwise the timeline would shift it and include unrequested events.
    m_timeline.setRange({std::max(enteredRange.from - margin, fullRange.from),
                         std::min(enteredRange.to + margin, fullRange.to)});
    computeStatistics();
}

void LogNavigator::showTrailingRange(Duration length)
{
    if (m_document->charts.getAxis().usesEventNumbers()) {
        emit messageRequested(tr("The log has no timestamps."));
        return;
    }
    m_trailingLength = length;
    const QScopedValueRollback isUpdating(m_isUpdatingTimeline, true);
    applyTrailingRange();
}

void LogNavigator::applyTrailingRange()
{
    if (m_trailingLength.hasValue())
        m_timeline.showTrailingRange(m_trailingLength);
}

void LogNavigator::showWholeLog()
{
    m_trailingLength = {};
    m_timeline.resetZoom();
}

void LogNavigator::restorePreviousZoom()
{
    if (m_zoomHistory.size() > 1 && m_zoomHistory.back() == getRange())
        m_zoomHistory.pop_back();
    m_timeline.setRange(m_zoomHistory.back().value_or(m_document->charts.getAxis().getFullRange()));
}

void LogNavigator::navigateTo(NavigationTarget target, bool backwards)
{
    // Navigation by pause duration is limited to the visible range. It restarts at the longest pause unless
    // the selection is the result of the previous step.
    const bool isByDuration = target == NavigationTarget::LongPause;
    const std::optional<EventIndex> from
        = isByDuration && m_timeline.getSelectedEvent() != m_lastNavigatedPause
        ? std::nullopt
        : m_timeline.getSelectedEvent();
    const std::optional<EventIndex> next
        = findNextEvent(isByDuration ? *getVisibleView() : m_document->view, target, from, backwards);
    if (!next) {
        emit messageRequested(tr("No more matching events."));
        return;
    }
    m_lastNavigatedPause = isByDuration ? next : std::nullopt;
    m_timeline.selectEvent(next);
}

void LogNavigator::handleRangeChange()
{
    if (!m_isUpdatingTimeline)
        m_trailingLength = {};
    // Debounce: compute only for the first and last change of a burst. The intermediate ones would compete
    // with rendering for a CPU core.
    if (!m_debounceTimer.isActive())
        computeStatistics();
    m_debounceTimer.start();
}

void LogNavigator::computeStatistics()
{
    if (m_requestedRange && *m_requestedRange == getRange())
        return;
    m_requestedRange.emplace(getRange());
    m_statisticsTask.start([document = m_document, range = getRange()]() -> VisibleRange {
        const ViewPtr view = makeLogView(document, range);
        return {document, range, view, range ? statisticsOf(*view) : document->statistics};
    });
}

void LogNavigator::publishRange(VisibleRange result)
{
    m_computedRange = std::move(result);
    if (std::exchange(m_shouldSelectLongestPause, false) && !m_computedRange.view->getPauses().empty())
        m_timeline.selectEvent(
            findNextEvent(*m_computedRange.view, NavigationTarget::LongPause, std::nullopt, false));
    emit rangeComputed();
}

} // namespace gclens
