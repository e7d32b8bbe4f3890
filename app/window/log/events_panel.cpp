#include "app/window/log/events_panel.h"

#include "app/window/widgets/styling.h"
#include "app/window/widgets/table_view.h"
#include "core/formatting.h"
#include "logparse/analysis/event_explanation.h"
#include "logparse/value_parsers.h"

#include <QBoxLayout>
#include <QComboBox>
#include <QHeaderView>
#include <QLineEdit>
#include <QScrollBar>

namespace gclens {
namespace {

// Item data of the kind filter for the entries that are not EventKind values.
constexpr int anyKind = -1;
constexpr int anyPause = -2;

QLineEdit* makeFilterField(const char* objectName, const QString& placeholder, const QString& accessibleName)
{
    auto* field = new QLineEdit;
    field->setObjectName(QLatin1String(objectName));
    field->setPlaceholderText(placeholder);
    field->setAccessibleName(accessibleName);
    field->setToolTip(accessibleName);
    field->setClearButtonEnabled(true);
    return field;
}

} // namespace

EventsPanel::EventsPanel(QWidget* parent)
    : QWidget(parent)
    , m_model(new EventModel(this))
    , m_table(new TableView(tr("Events")))
    , m_kindFilter(new QComboBox)
    , m_durationFilter(makeFilterField("duration", tr("≥ 200ms"),
                                       tr("Minimum duration (200ms) or duration range (10ms to 50ms)")))
    , m_patternFilter(makeFilterField("pattern", tr("Cause (regex)"),
                                      tr("Regular expression to search for in the cause, name and markers")))
    , m_countLabel(makePlainLabel())
{
    m_kindFilter->setSizeAdjustPolicy(QComboBox::AdjustToContents);
    m_kindFilter->setAccessibleName(tr("Event kind"));
    m_kindFilter->addItem(tr("All events"), anyKind);
    m_kindFilter->addItem(tr("Pauses"), anyPause);
    m_countLabel->setObjectName(QStringLiteral("count"));
    m_table->setObjectName(QStringLiteral("events"));
    m_table->setModel(m_model);
    QHeaderView* header = m_table->horizontalHeader();
    header->setSortIndicator(0, Qt::AscendingOrder);
    header->setSortIndicatorShown(true);
    header->setSectionsClickable(true);
    header->moveSection(static_cast<int>(EventField::GcId), 1);

    auto* filters = new QHBoxLayout;
    filters->setContentsMargins(4, 3, 8, 3);
    filters->setSpacing(4);
    filters->addWidget(m_kindFilter);
    filters->addWidget(m_durationFilter, 3);
    filters->addWidget(m_patternFilter, 4);
    filters->addWidget(m_countLabel);
    auto* columnLayout = new QVBoxLayout(this);
    columnLayout->setContentsMargins({});
    columnLayout->setSpacing(0);
    columnLayout->addLayout(filters);
    columnLayout->addWidget(m_table);

    connect(m_model, &EventModel::allRowsInserted, this, [this] {
        if (m_highlightedEvent && !m_table->currentIndex().isValid())
            highlightEvent(*m_highlightedEvent);
        widenColumns();
        emit tableUpdated();
    });
    connect(m_table->verticalScrollBar(), &QScrollBar::valueChanged, this, &EventsPanel::widenColumns);
    connect(m_kindFilter, &QComboBox::activated, this, &EventsPanel::runQuery);
    connect(m_patternFilter, &QLineEdit::textEdited, this, &EventsPanel::runQuery);
    connect(m_durationFilter, &QLineEdit::textEdited, this, [this](const QString& text) {
        m_durationRange = {parseDuration(text.section(tr(" to "), 0, 0).toStdString()),
                           parseDuration(text.section(tr(" to "), 1).toStdString())};
        runQuery();
    });
    connect(header, &QHeaderView::sortIndicatorChanged, this, &EventsPanel::runQuery);
    connect(m_table->selectionModel(), &QItemSelectionModel::currentRowChanged, this,
            [this](const QModelIndex& index) {
                if (index.isValid() && !m_isHighlighting)
                    emit eventSelected(getRows()[static_cast<std::size_t>(index.row())]);
            });
}

void EventsPanel::populateKindFilter(const LogView& view)
{
    for (std::size_t index = 0; index < eventKindCount; ++index) {
        const auto kind = static_cast<EventKind>(index);
        if (view.hasEventsOfKind(kind) && m_kindFilter->findData(static_cast<int>(index)) < 0)
            m_kindFilter->addItem(toQString(getEventKindTitle(kind, findCommonCollector(view.getRuns()))),
                                  static_cast<int>(index));
    }
}

/// A column is hidden until it has a value. Columns only grow, so that they do not move back and forth during
/// scrolling.
void EventsPanel::widenColumns()
{
    constexpr int measuredRowCount = 50;
    constexpr int padding = 16;
    const int maxWidth = 60 * fontMetrics().averageCharWidth();
    const int firstRow = std::max(0, m_table->rowAt(0));
    const int endRow = std::min(m_model->rowCount({}), firstRow + measuredRowCount);
    m_columnWidths.resize(static_cast<std::size_t>(m_model->columnCount({})));
    for (int column = 0; int& columnWidth : m_columnWidths) {
        int textWidth = 0;
        for (int row = firstRow; row < endRow; ++row)
            textWidth = std::max(
                textWidth, fontMetrics().horizontalAdvance(m_model->index(row, column).data().toString()));
        if (const int requiredWidth = std::min(maxWidth, textWidth + padding);
            textWidth > 0 && requiredWidth > columnWidth) {
            m_table->showColumn(column);
            columnWidth = std::max(requiredWidth, m_table->horizontalHeader()->sectionSizeHint(column));
            m_table->setColumnWidth(column, columnWidth);
        }
        m_table->setColumnHidden(column++, columnWidth == 0);
    }
}

void EventsPanel::setView(ViewPtr view)
{
    m_view = std::move(view);
    runQuery();
}

void EventsPanel::filterByDuration(Duration minDuration, Duration maxDurationExclusive)
{
    m_kindFilter->setCurrentIndex(m_kindFilter->findData(anyPause));
    m_patternFilter->clear();
    m_durationFilter->setText(toQString(formatDuration(minDuration)) + tr(" to ")
                              + toQString(formatDuration(maxDurationExclusive)));
    m_durationRange = {minDuration, maxDurationExclusive};
    runQuery();
}

void EventsPanel::runQuery()
{
    if (!m_view)
        return;
    const int kind = m_kindFilter->currentData().toInt();
    const QHeaderView* header = m_table->horizontalHeader();
    EventQuery query{.kind = kind >= 0 ? std::optional(static_cast<EventKind>(kind)) : std::nullopt,
                     .onlyPauses = kind == anyPause,
                     .omitsRepeatedPauses = kind == anyKind,
                     .minDuration = m_durationRange.first,
                     .maxDurationExclusive = m_durationRange.second,
                     .pattern = m_patternFilter->text().toStdString(),
                     .sortBy = static_cast<EventField>(header->sortIndicatorSection()),
                     .descending = header->sortIndicatorOrder() == Qt::DescendingOrder};
    const bool hasInvalidDuration = (!m_durationFilter->text().isEmpty() && !query.minDuration.hasValue())
        || (m_durationFilter->text().contains(tr(" to ")) && !query.maxDurationExclusive.hasValue());
    m_queryTask.start([view = m_view, query = std::move(query), hasInvalidDuration,
                       durationText = m_durationFilter->text()]() -> QueryResult {
        if (hasInvalidDuration)
            return {view,
                    {},
                    tr("Invalid duration filter \"%1\". Expected a value such as 200ms, or 10ms to 50ms.")
                        .arg(durationText)};
        try {
            return {view, findEvents(*view, query), {}};
        } catch (const SelectionError& error) {
            return {view, {}, toQString(error.what())};
        }
    });
}

void EventsPanel::showResult(QueryResult result)
{
    m_countLabel->setText(toQString(formatCount(result.rows.size())));
    m_table->setEmptyMessage(result.error.isEmpty() ? tr("No event in the visible range matches the filters.")
                                                    : result.error);
    m_model->setRows(std::move(result.view), std::move(result.rows));
}

void EventsPanel::highlightEvent(EventIndex row)
{
    m_highlightedEvent = row;
    const auto index = static_cast<int>(getRows().findIndex(row));
    if (index == m_table->currentIndex().row())
        return;
    m_isHighlighting = true;
    m_table->setCurrentIndex(m_model->index(index, 0));
    m_table->scrollTo(m_table->currentIndex(), QAbstractItemView::PositionAtCenter);
    m_isHighlighting = false;
}

} // namespace gclens
