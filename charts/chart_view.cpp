#include "charts/chart_view.h"

#include "charts/gc/histogram_chart.h"
#include "charts/gc/track_registry.h"
#include "charts/plot/chart.h"

#include <QScrollBar>
#include <QVBoxLayout>

#include <numeric>

namespace gclens {

ChartView::ChartView(std::shared_ptr<const ChartData> chartData, ChartOptions options, QWidget* parent)
    : QWidget(parent)
    , m_data(std::move(chartData))
    , m_options(std::move(options))
    , m_histogram(m_data->getHistogram())
    , m_scrollBar(new QScrollBar(Qt::Vertical, this))
{
    auto* boxLayout = new QVBoxLayout(this);
    boxLayout->setContentsMargins({});
    setMinimumSize(200, 150);
    setMouseTracking(true);
    setAttribute(Qt::WA_OpaquePaintEvent);
    m_scrollBar->hide();
    m_scrollBar->setSingleStep(20);
    m_scrollBar->setCursor(Qt::ArrowCursor);
    connect(m_scrollBar, &QScrollBar::valueChanged, this, &ChartView::updateLayout);
    rebuildChart();
    setFocusPolicy(m_timeline && m_options.kind != ChartKind::Spaces ? Qt::StrongFocus : Qt::NoFocus);
}

ChartView::~ChartView()
{
    // A hovered widget receives a Leave event during destruction.
    if (m_chart)
        m_chart->getWidget().removeEventFilter(this);
}

ChartContent ChartView::collectContent()
{
    m_hasPendingTracks = false;
    if (m_options.kind == ChartKind::Histogram)
        return buildHistogramPanel(m_histogram);
    if (!m_options.tracks)
        return m_data->getContent(m_options);
    TimelinePanels panels;
    for (const std::string& id : m_data->selectTrackIds(m_options)) {
        const std::shared_ptr<const Panel> panel = m_data->findBuiltTrack(id);
        m_hasPendingTracks |= !panel;
        const auto previous = std::ranges::find(m_panels, id, &Panel::id);
        if (panel)
            panels.emplace_back(m_data, panel.get());
        else if (previous != m_panels.end())
            panels.push_back(*previous);
        else
            panels.push_back(std::make_shared<const Panel>(
                Panel{.title = findTrackDefinition(id)->title, .emptyMessage = "Computing…", .id = id}));
    }
    return panels;
}

void ChartView::rebuildChart()
{
    if (m_chart)
        m_chart->getWidget().removeEventFilter(this);
    m_chart.reset();
    m_timeline.reset();
    ChartContent content = collectContent();
    if (auto* panels = std::get_if<TimelinePanels>(&content)) {
        m_panels = std::move(*panels);
        updateLayout();
        return;
    }
    m_panels.clear();
    m_chart = std::make_unique<Chart>(std::move(content), m_options.appearance, this);
    QWidget& widget = m_chart->getWidget();
    widget.setFocusPolicy(Qt::NoFocus);
    // The default minimum size assumes legends wrapped at another width, and stops the window from shrinking.
    widget.setMinimumSize(minimumSize());
    layout()->addWidget(&widget);
    widget.installEventFilter(this);
}

void ChartView::updateLayout()
{
    if (m_chart)
        return;
    m_timeline.emplace(m_panels, m_data->getAxis(), m_options, font(), rect(),
                       m_options.tracks ? Timeline::Mode::Editor : Timeline::Mode::View,
                       m_scrollBar->value());
    const QSignalBlocker signalBlocker(m_scrollBar);
    const QRect viewport = m_timeline->getViewport();
    const int scrollBarWidth = std::min(m_scrollBar->sizeHint().width(), 14);
    m_scrollBar->setRange(0, m_timeline->getMaxScrollOffset());
    m_scrollBar->setPageStep(viewport.height());
    m_scrollBar->setGeometry(width() - scrollBarWidth, 0, scrollBarWidth, viewport.height());
    m_scrollBar->setVisible(m_scrollBar->maximum() > 0);
    update();
}

void ChartView::setChartData(std::shared_ptr<const ChartData> chartData)
{
    // The old data outlives the old panels, so that its deleter frees them, off the GUI thread.
    const std::shared_ptr<const ChartData> oldData = std::exchange(m_data, std::move(chartData));
    if (m_selectedEvent >= m_data->getLog().events.size())
        m_selectedEvent.reset();
    if (m_data->getAxis().getSegments().empty())
        m_crosshair.reset();
    rebuildChart();
    emit dataChanged();
    emit rangeChanged();
}

void ChartView::setAppearance(Appearance appearance)
{
    m_options.appearance = appearance;
    rebuildChart();
}

void ChartView::showBuiltTracks()
{
    const auto getCurrentHeight = [this] { return getCurrentTrack() ? getCurrentTrack()->rect.height() : 0; };
    const int previousHeight = getCurrentHeight();
    rebuildChart();
    // A track that was just added is higher than its placeholder.
    if (getCurrentHeight() > previousHeight)
        stepCurrentTrack(0);
}

void ChartView::setTracks(TrackLayout tracks)
{
    m_options.tracks = std::move(tracks);
    m_crosshair.reset();
    rebuildChart();
}

const Timeline::Track* ChartView::getCurrentTrack() const
{
    if (!m_timeline || m_timeline->getTracks().empty())
        return nullptr;
    return &m_timeline->getTracks()[std::min(m_currentTrackIndex, m_timeline->getTracks().size() - 1)];
}

void ChartView::setCurrentTrack(const std::string& id)
{
    if (const Timeline::Track* track = m_timeline ? m_timeline->findTrack(id) : nullptr) {
        m_currentTrackIndex = static_cast<std::size_t>(track - m_timeline->getTracks().data());
        stepCurrentTrack(0);
    }
}

void ChartView::stepCurrentTrack(int offset)
{
    if (!getCurrentTrack())
        return;
    const std::vector<Timeline::Track>& tracks = m_timeline->getTracks();
    m_currentTrackIndex = static_cast<std::size_t>(
        std::clamp(getCurrentTrack() - tracks.data() + offset, 0Z, std::ssize(tracks) - 1));
    const QRect trackRect = getCurrentTrack()->rect;
    setAccessibleDescription(QString::fromStdString(getCurrentTrack()->panel->title));
    m_scrollBar->setValue(
        m_scrollBar->value()
        + std::min(trackRect.top(), std::max(trackRect.bottom() - m_timeline->getViewport().bottom(), 0)));
    update();
}

std::vector<SeriesVisibility> ChartView::getSeriesVisibility() const
{
    std::vector<SeriesVisibility> visibility;
    for (const auto& panel : m_panels) {
        for (const Series& series : panel->series)
            visibility.emplace_back(series.id, series.name, isSeriesVisible(series, m_options));
    }
    return visibility;
}

void ChartView::setSeriesVisible(const std::string& seriesId, bool isVisible)
{
    m_options.visibilityOverrides[seriesId] = isVisible;
    updateLayout();
}

void ChartView::setWallClock(bool wallClock)
{
    m_options.wallClock = wallClock;
    update();
}

void ChartView::setHistogram(const PauseHistogram& histogram)
{
    m_histogram = histogram;
    rebuildChart();
}

Interval ChartView::getRange() const
{
    return getOptions().range.value_or(m_data->getAxis().getFullRange());
}

void ChartView::setRange(Interval range)
{
    const Interval fullRange = m_data->getAxis().getFullRange();
    const double minLength = m_data->getAxis().usesEventNumbers() ? 2 : 0.0005;
    const double length = std::max(range.getLength(), minLength);
    std::optional<Interval> clampedRange;
    if (length < fullRange.getLength()) {
        const double from = std::clamp(range.from - (length - range.getLength()) / 2, fullRange.from,
                                       fullRange.to - length);
        clampedRange = Interval{from, from + length};
    }
    if (std::exchange(m_options.range, clampedRange) == clampedRange)
        return;
    m_crosshair.reset();
    update();
    emit rangeChanged();
}

void ChartView::showTrailingRange(Duration length)
{
    const TimeAxis& axis = m_data->getAxis();
    if (!axis.isInSeconds() || axis.getSegments().empty())
        return;
    // Not the end of the full range: its margin grows with the log, and can exceed `length`.
    const double end = axis.getSegments().back().range.to;
    setRange({end - length.toSeconds(), std::min(end + length.toSeconds() * 0.015, axis.getFullRange().to)});
}

void ChartView::zoomAroundX(double x, double factor)
{
    setRange({x - (x - getRange().from) / factor, x + (getRange().to - x) / factor});
}

void ChartView::zoomBy(double factor)
{
    const double x = m_selectedEvent ? m_data->getAxis().computeX(*m_selectedEvent).value_or(unknownValue)
                                     : unknownValue;
    zoomAroundX(x > getRange().from && x < getRange().to ? x : std::midpoint(getRange().from, getRange().to),
                factor);
}

void ChartView::resetZoom()
{
    setRange(m_data->getAxis().getFullRange());
}

void ChartView::zoomToEvents(const std::vector<EventIndex>& rows)
{
    constexpr EventIndex contextEventCount = 15; // On each side.
    const TimeAxis& axis = m_data->getAxis();
    std::vector<double> xPositions;
    for (const EventIndex row : rows) {
        const Run& run = m_data->getLog().findRun(row);
        for (const EventIndex neighborRow : {row - std::min(contextEventCount, row - run.getFirstRow()), row,
                                             std::min(row + contextEventCount, run.getEndRow() - 1)}) {
            if (const std::optional<double> x = axis.computeX(neighborRow))
                xPositions.push_back(*x);
        }
    }
    if (xPositions.empty())
        return;
    const auto [first, last] = std::ranges::minmax(xPositions);
    const double margin = std::max((last - first) * 0.08, axis.usesEventNumbers() ? 1 : 0.01);
    setRange({first - margin, last + margin});
    selectEvent(rows.front());
}

void ChartView::zoomToSelectedEvent()
{
    const std::optional<Interval> range = computeSelectedRange();
    if (range && range->getLength() > 0)
        setRange({range->from - range->getLength() / 4, range->to + range->getLength() / 4});
    else if (range)
        zoomToEvents({*m_selectedEvent});
}

void ChartView::panBy(double rangeRatio)
{
    const double shift = getRange().getLength() * rangeRatio;
    setRange({getRange().from + shift, getRange().to + shift});
}

/// Does nothing if `x` is visible.
void ChartView::panToX(double x)
{
    if (x < getRange().from || x > getRange().to)
        setRange({x - getRange().getLength() / 2, x + getRange().getLength() / 2});
}

void ChartView::selectEvent(std::optional<EventIndex> row)
{
    m_selectedEvent = row;
    // An event that was clicked is visible, even if its start is not.
    if (const std::optional<double> x = row ? m_data->getAxis().computeX(*row) : std::nullopt;
        x && row != getCrosshairEvent())
        panToX(*x);
    update();
    if (row)
        emit eventSelected(*row);
}

int ChartView::toPixelX(double x) const
{
    return static_cast<int>(std::lround(m_timeline->getTransform().toPixelX(x)));
}

} // namespace gclens
