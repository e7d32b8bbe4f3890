#include "app/window/fleet/fleet_table.h"

#include "app/report/fleet_report.h"
#include "app/window/widgets/icons.h"
#include "app/window/widgets/styling.h"
#include "charts/theme.h"
#include "core/formatting.h"
#include "logparse/analysis/health.h"

#include <QHeaderView>
#include <QKeyEvent>
#include <QSortFilterProxyModel>

#include <cstring>
#include <set>

namespace gclens {

/// Formats a cell when it is displayed, so that showing a fleet costs the same for any number of JVMs.
class FleetTableModel : public QAbstractTableModel {
public:
    using QAbstractTableModel::QAbstractTableModel;

    void setFleet(std::shared_ptr<const Fleet> fleet)
    {
        beginResetModel();
        m_fleet = std::move(fleet);
        m_metrics = selectFleetMetrics(*m_fleet);
        m_header = buildFleetHeader(m_metrics);
        endResetModel();
    }
    void setTheme(const Theme& theme) { m_theme = theme; }

    int rowCount(const QModelIndex& parent) const override
    {
        return m_fleet && !parent.isValid() ? static_cast<int>(m_fleet->jvms.size()) : 0;
    }
    int columnCount(const QModelIndex& parent) const override
    {
        return parent.isValid() ? 0 : static_cast<int>(m_header.size());
    }

    QVariant headerData(int section, Qt::Orientation orientation, int role) const override
    {
        if (orientation != Qt::Horizontal || section < 0 || section >= std::ssize(m_header))
            return {};
        if (role == Qt::TextAlignmentRole)
            return getAlignment(section);
        return role == Qt::DisplayRole ? toQString(m_header[static_cast<std::size_t>(section)]) : QVariant();
    }

    QVariant data(const QModelIndex& index, int role) const override
    {
        if (!index.isValid())
            return {};
        const FleetMember& jvm = m_fleet->jvms[static_cast<std::size_t>(index.row())];
        const GcMetric* metric = findMetric(index.column());
        const bool isDeviating
            = metric ? isMetricDeviating(jvm, *metric) : jvm.isOutlier() && index.column() <= statusColumn;
        switch (role) {
        case Qt::DisplayRole: return formatCell(jvm, index.column());
        case Qt::ToolTipRole:
            return metric ? QVariant()
                          : formatPlainToolTip(toQString(sanitizeText(jvm.getDiagnosis().verdict)));
        case Qt::UserRole:
            if (metric)
                return std::fmax(metric->getValue({jvm.analysis->statistics}), -1);
            return index.column() == statusColumn ? QVariant(index.row()) : formatCell(jvm, index.column());
        case Qt::TextAlignmentRole: return getAlignment(index.column());
        case Qt::BackgroundRole:
            return metric && isDeviating ? m_theme.getTint(PaletteColor::Red) : QVariant();
        case Qt::ForegroundRole:
            return index.column() == statusColumn ? getHealthColor(evaluateJvmHealth(jvm), QPalette())
                                                  : QVariant();
        case Qt::DecorationRole:
            return index.column() == statusColumn ? makeHealthIcon(evaluateJvmHealth(jvm)) : QVariant();
        case Qt::FontRole: {
            QFont font;
            font.setBold(true);
            return isDeviating ? font : QVariant();
        }
        default: return {};
        }
    }

private:
    static constexpr int statusColumn = 1;

    static bool isMetricDeviating(const FleetMember& jvm, const GcMetric& metric)
    {
        // The table has the counts of the two metrics that are compared as rates.
        const std::string_view id = metric.descriptor.id;
        const std::string_view rateId = id == "full" ? "full_per_hour"
            : id == "allocation_stalls"              ? "stalls_per_hour"
                                                     : id;
        return std::ranges::contains(jvm.deviatingMetricIds, rateId);
    }

    const GcMetric* findMetric(int column) const
    {
        const int index = column - statusColumn - 1;
        return index >= 0 && index < std::ssize(m_metrics) ? m_metrics[static_cast<std::size_t>(index)]
                                                           : nullptr;
    }

    QVariant getAlignment(int column) const
    {
        return static_cast<int>((findMetric(column) ? Qt::AlignRight : Qt::AlignLeft) | Qt::AlignVCenter);
    }

    QString formatCell(const FleetMember& jvm, int column) const
    {
        if (const GcMetric* metric = findMetric(column))
            return toQString(metric->descriptor.formatValue(metric->getValue({jvm.analysis->statistics})));
        if (column == statusColumn)
            return toQString(formatJvmStatus(jvm));
        const Finding* problem = jvm.findWorstProblem();
        return toQString(sanitizeText(column == 0 ? jvm.getName() : problem ? problem->title : ""));
    }

    std::shared_ptr<const Fleet> m_fleet;
    std::vector<const GcMetric*> m_metrics;
    std::vector<std::string> m_header;
    Theme m_theme{Appearance::Light};
};

namespace {

/// Sorts "pod-2" before "pod-10". QCollator has no numeric mode in the C locale.
class NaturalSortModel : public QSortFilterProxyModel {
public:
    using QSortFilterProxyModel::QSortFilterProxyModel;

protected:
    bool lessThan(const QModelIndex& left, const QModelIndex& right) const override
    {
        if (left.column() > 0)
            return QSortFilterProxyModel::lessThan(left, right);
        return strverscmp(left.data().toString().toUtf8().constData(),
                          right.data().toString().toUtf8().constData())
            < 0;
    }
};

} // namespace

FleetTable::FleetTable(QWidget* parent)
    : TableView(tr("JVMs"), parent)
    , m_model(new FleetTableModel(this))
    , m_sortedModel(new NaturalSortModel(this))
{
    setObjectName(QStringLiteral("fleetTable"));
    m_sortedModel->setSourceModel(m_model);
    m_sortedModel->setSortRole(Qt::UserRole);
    TableView::setModel(m_sortedModel);
    setSortingEnabled(true);
    setSelectionMode(ExtendedSelection);
    setHorizontalScrollMode(ScrollPerPixel);

    horizontalHeader()->setResizeContentsPrecision(40);
}

void FleetTable::showFleet(const std::shared_ptr<const Fleet>& fleet)
{
    std::set<std::string> selectedNames;
    for (const std::size_t jvmIndex : getSelectedJvms())
        selectedNames.insert(m_fleet->jvms[jvmIndex].getName());

    m_fleet = fleet;
    m_model->setFleet(fleet);
    fitColumns();
    for (int row = 0; row < m_sortedModel->rowCount(); ++row) {
        const QModelIndex index = m_sortedModel->index(row, 0);
        if (selectedNames.empty() ? row == 0
                                  : selectedNames.contains(fleet->jvms[getJvmIndex(index)].getName())) {
            setAutoScroll(false);
            selectionModel()->setCurrentIndex(index, QItemSelectionModel::Select | QItemSelectionModel::Rows);
            setAutoScroll(true);
        }
    }
}

/// The header's own size hint reserves space for a sort indicator in every column.
void FleetTable::fitColumns()
{
    constexpr int minFindingWidth = 170;
    const int findingColumn = m_sortedModel->columnCount() - 1;
    std::vector<int> widths;
    int freeWidth = viewport()->width();
    for (int column = 0; column < findingColumn; ++column) {
        const QString title = m_sortedModel->headerData(column, Qt::Horizontal).toString();
        widths.push_back(
            std::max(sizeHintForColumn(column) + 4, fontMetrics().horizontalAdvance(title) + 14));
        freeWidth -= widths.back();
    }
    // The status has the finding as its tooltip, so its column is the one to omit.
    const bool showsFinding = freeWidth >= minFindingWidth
        && std::ranges::any_of(m_fleet->jvms,
                               [](const FleetMember& jvm) { return jvm.findWorstProblem() != nullptr; });
    const int extraWidth
        = std::max(0,
                   showsFinding ? std::min(20, (freeWidth - minFindingWidth) / (2 * findingColumn))
                                : freeWidth / findingColumn);
    for (int column = 0; const int width : widths) {
        setColumnHidden(column, false);
        setColumnWidth(column++, width + extraWidth);
    }
    setColumnHidden(findingColumn, !showsFinding);
    setColumnWidth(findingColumn, std::max(freeWidth - extraWidth * findingColumn, 0));
}

void FleetTable::resizeEvent(QResizeEvent* event)
{
    TableView::resizeEvent(event);
    if (m_fleet && event->size().width() != event->oldSize().width())
        fitColumns();
}

void FleetTable::setAppearance(Appearance appearance)
{
    m_model->setTheme(Theme(appearance));
    viewport()->update();
}

std::size_t FleetTable::getJvmIndex(const QModelIndex& index) const
{
    return static_cast<std::size_t>(m_sortedModel->mapToSource(index).row());
}

std::vector<std::size_t> FleetTable::getSelectedJvms() const
{
    std::vector<std::size_t> jvmIndexes;
    for (const QModelIndex& index : selectionModel()->selectedRows())
        jvmIndexes.push_back(getJvmIndex(index));
    return jvmIndexes;
}

void FleetTable::keyPressEvent(QKeyEvent* event)
{
    if ((event->key() == Qt::Key_Return || event->key() == Qt::Key_Enter) && currentIndex().isValid())
        emit jvmActivated(getJvmIndex(currentIndex()));
    else
        TableView::keyPressEvent(event);
}

void FleetTable::mouseReleaseEvent(QMouseEvent* event)
{
    TableView::mouseReleaseEvent(event);
    // A drag, or a click with Ctrl or Shift, only selects.
    const QModelIndex index = indexAt(event->pos());
    if (index.isValid() && event->button() == Qt::LeftButton && event->modifiers() == Qt::NoModifier
        && getSelectedJvms() == std::vector{getJvmIndex(index)})
        emit jvmActivated(getJvmIndex(index));
}

} // namespace gclens
