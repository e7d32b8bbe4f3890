#include "app/window/heap/histogram_series_view.h"

#include "app/window/heap/class_table.h"
#include "app/window/heap/tree_table.h"
#include "app/window/shell/stored_splitter.h"
#include "app/window/widgets/styling.h"
#include "charts/chart_view.h"
#include "logparse/analysis/class_growth.h"

#include <QBoxLayout>

#include <map>

namespace gclens {
namespace {

std::vector<TreeColumn> makeSeriesColumns(std::size_t histogramCount)
{
    const auto tr = [](const char* text) { return HistogramSeriesView::tr(text); };
    std::vector<TreeColumn> columns{
        {tr("Class"), TreeColumn::Kind::Text}, {tr("Instances")}, {tr("Shallow")}};
    if (histogramCount == 1)
        return columns;
    columns.insert(columns.end(), {{tr("Δ instances")}, {tr("Δ shallow")}});
    for (std::size_t number = 1; number <= histogramCount; ++number)
        columns.push_back({tr("Instances %1").arg(number)});
    return columns;
}

TreeRow makeSeriesRow(const ClassChange& change)
{
    TreeRow row{{{change.name}, toCell(Count(change.instanceCount)), toCell(change.size)}};
    if (change.samples.size() == 1)
        return row;
    row.cells.insert(row.cells.end(), {toDeltaCell(change.instanceGrowth), toDeltaCell(change.growth)});
    for (const ClassChange::Sample& sample : change.samples)
        row.cells.push_back(toCell(sample.instanceCount));
    return row;
}

std::vector<TreeRow> buildSeriesRows(const DocumentPtr& document, const ClassSelection& selection)
{
    const std::vector<ClassChange> changes = computeClassChanges(document->log.histograms);
    std::vector<TreeRow> rows;
    std::map<std::string, std::vector<const ClassChange*>> changesByPackage;
    for (const ClassChange& change : changes) {
        if (!selection.matchesName(change.name))
            continue;
        if (selection.grouping == ClassSelection::Grouping::None)
            rows.push_back(makeSeriesRow(change));
        else
            changesByPackage[getPackageLabel(change.name)].push_back(&change);
    }
    for (const auto& [package, members] : changesByPackage) {
        std::vector<TreeRow> memberRows;
        for (const ClassChange* member : members)
            memberRows.push_back(makeSeriesRow(*member));
        rows.push_back(makeSeriesRow(sumClassChanges(package, members)));
        rows.back().getChildren = makeRowSource(std::move(memberRows));
    }
    if (!changesByPackage.empty())
        sortRows(rows, {.sortColumn = document->log.histograms.size() > 1 ? 4 : 2, .isDescending = true});
    return rows;
}

} // namespace

HistogramSeriesView::HistogramSeriesView(const DocumentPtr& document, Appearance appearance)
    : m_classes(new ClassTable("classes", {}, ClassSelection::Grouping::Package))
    , m_chart(new ChartView(getChartData(document), {.kind = ChartKind::Classes, .appearance = appearance}))
{
    m_chart->setObjectName(QStringLiteral("class-chart"));
    m_chart->setAccessibleName(tr("Largest classes"));
    makeBoxLayout(Qt::Vertical, this)
        ->addWidget(new StoredSplitter("class-series", Qt::Vertical, m_classes, m_chart, {5500, 4500}));
    setFocusProxy(m_classes);
    setDocument(document);
}

void HistogramSeriesView::setDocument(const DocumentPtr& document)
{
    const std::vector<ClassHistogram>& histograms = document->log.histograms;
    const std::pair key(histograms.back().location, histograms.back().entries.size());
    if (std::exchange(m_lastHistogramKey, key) == key)
        return;
    if (std::exchange(m_histogramCount, histograms.size()) != histograms.size())
        m_classes->getTable().setColumns(makeSeriesColumns(histograms.size()));
    m_classes->setRowBuilder(std::bind_front(buildSeriesRows, document));
    m_chart->setChartData(getChartData(document));
}

} // namespace gclens
