#include "app/window/gc/event_details_panel.h"

#include "app/report/tables.h"
#include "app/window/gc/breakdown_table.h"
#include "app/window/widgets/styling.h"
#include "charts/theme.h"
#include "core/formatting.h"
#include "logparse/analysis/event_explanation.h"
#include "logparse/details/event_details.h"
#include "logparse/details/event_properties.h"

#include <QBoxLayout>
#include <QPainter>

#include <fmt/format.h>

namespace gclens {
namespace {

/// The colours of the longest phases. The others are grey.
constexpr std::array phaseColors{PaletteColor::Blue, PaletteColor::Orange, PaletteColor::Green,
                                 PaletteColor::Pink};

Breakdown buildEventPhases(const GcLog& log, const LogDetails& details, EventIndex row)
{
    constexpr double minNotableRatio = 0.25;
    constexpr double minColoredRatio = 0.005;
    Breakdown result{.id = "event-phases", .title = "Phases", .header = {"", "", ""}};
    std::vector<EventPhase> phases = getEventPhases(log, details, row);
    const std::vector<std::size_t> longestPhaseIndexes = findLongestLeafPhases(phases, phaseColors.size());
    if (const Duration remainingTime = computeTimeOutsidePhases(log, row, phases);
        !phases.empty() && remainingTime >= log.events.getDuration(row) * minNotableRatio)
        phases.push_back({"In no logged phase", 0, remainingTime});
    for (const EventPhase& phase : phases) {
        const double ratio = phase.duration / log.events.getDuration(row);
        result.rows.push_back(
            {.cells = {{std::string(phase.name)},
                       makeCell(phase.duration),
                       {fmt::format("{:.0f} %", 100 * std::min(1.0, ratio)), 0}},
             .barRatio = ratio,
             .color = PaletteColor::Grey,
             .depth = phase.depth,
             .isExpanded = ratio >= minNotableRatio,
             .hasSwatch = true,
             .toolTip = phase.workerMax.hasValue()
                 ? fmt::format("{}\nWorkers: min {}, avg {}, max {}", phase.name,
                               formatDuration(phase.workerMin), formatDuration(phase.duration),
                               formatDuration(phase.workerMax))
                 : ""});
    }
    for (const auto [index, color] : std::views::zip(longestPhaseIndexes, phaseColors)) {
        if (result.rows[index].barRatio >= minColoredRatio)
            result.rows[index].color = color;
    }
    return result;
}

} // namespace

/// A pause as one bar, in which its longest phases have the colours of their rows.
class PhaseBar : public QWidget {
public:
    PhaseBar()
    {
        setObjectName(QStringLiteral("phase-bar"));
        setFixedHeight(fontMetrics().height());
    }

    void showPhases(const Breakdown& phases)
    {
        m_parts.clear();
        for (const Breakdown::Row& row : phases.rows) {
            if (row.color != PaletteColor::Grey)
                m_parts.emplace_back(row.barRatio > 0 ? row.barRatio : 0, row.color);
        }
        update();
    }

protected:
    void paintEvent(QPaintEvent* /*event*/) override
    {
        const Theme theme(getAppearance(palette()));
        QPainter painter(this);
        painter.fillRect(rect(), theme.getTint(PaletteColor::Grey));
        for (double left = 0; const auto& [ratio, color] : m_parts) {
            const double partWidth = std::min(1.0, ratio) * width();
            painter.fillRect(QRectF(left, 0, std::max(1.0, partWidth - 1), height()), theme.getColor(color));
            left += partWidth;
        }
    }

private:
    std::vector<std::pair<double, PaletteColor>> m_parts;
};

EventDetailsPanel::EventDetailsPanel(QWidget* parent)
    : QScrollArea(parent)
    , m_title(makeParagraphLabel())
    , m_time(makeParagraphLabel(tr("Select an event in a track or in the Events table.")))
    , m_sentence(makeParagraphLabel())
    , m_phaseBar(new PhaseBar)
    , m_phases(new BreakdownTable)
    , m_properties(new BreakdownTable)
{
    setAccessibleName(tr("Selection"));
    setFrameShape(NoFrame);
    setWidgetResizable(true);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    m_title->setObjectName(QStringLiteral("event-title"));
    m_title->setFont(scaleFont(font(), fontScale::heading, true));
    m_time->setObjectName(QStringLiteral("event-time"));
    m_time->setForegroundRole(QPalette::PlaceholderText);
    m_sentence->setObjectName(QStringLiteral("explanation"));
    auto* contents = new QWidget;
    setBackground(contents, QPalette::Base);
    QBoxLayout* columnLayout = makeBoxLayout(Qt::Vertical, contents);
    columnLayout->setContentsMargins(spacing::large, spacing::medium, spacing::large, spacing::medium);
    columnLayout->setSpacing(spacing::medium - 2);
    for (QWidget* child :
         std::initializer_list<QWidget*>{m_title, m_time, m_sentence, m_phaseBar, m_phases, m_properties}) {
        columnLayout->addWidget(child);
        child->setHidden(child != m_time);
    }
    columnLayout->addStretch();
    for (BreakdownTable* table : {m_phases, m_properties}) {
        table->setMaxVisibleRowCount(std::numeric_limits<short>::max());
        table->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
        table->setVerticalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    }
    m_properties->setAlternatingRowColors(true);
    setWidget(contents);
}

void EventDetailsPanel::setEvent(const ViewPtr& view, EventIndex row)
{
    const GcLog& log = view->getLog();
    const Count gcId = log.events.getGcId(row);
    m_title->setText(toQString(sanitizeText(fmt::format(
        "{}{}", gcId.hasValue() ? fmt::format("GC({}) ", gcId.getCount()) : "", getEventTitle(log, row)))));
    m_time->setText(tr("Started %1").arg(toQString(formatEventTime(log, row))));
    m_sentence->setText(toQString(sanitizeText(explainEvent(log, row))));
    for (QWidget* child : std::initializer_list<QWidget*>{m_title, m_sentence, m_properties})
        child->show();
    if (std::exchange(m_row, row) != row)
        showContent(buildContent(log, {}, row));
    m_task.computeResult(view, [row](const LogView& taskView, const LogDetails& details) {
        return buildContent(taskView.getLog(), details, row);
    });
}

EventDetailsPanel::Content EventDetailsPanel::buildContent(const GcLog& log, const LogDetails& details,
                                                           EventIndex row)
{
    Content content{buildEventPhases(log, details, row),
                    {.id = "event-properties", .title = "Properties", .header = {"", ""}}};
    for (EventProperty& property : listEventProperties(log, details, row))
        content.properties.rows.push_back({.cells = {{std::move(property.name)}, {property.value, 0}},
                                           .toolTip = property.explanation.empty()
                                               ? property.value
                                               : property.value + '\n' + property.explanation});
    return content;
}

void EventDetailsPanel::showContent(const Content& content)
{
    m_phaseBar->showPhases(content.phases);
    m_phases->showBreakdown(content.phases);
    m_properties->showBreakdown(content.properties);
    m_phaseBar->setHidden(content.phases.rows.empty());
    m_phases->setHidden(content.phases.rows.empty());
}

} // namespace gclens
