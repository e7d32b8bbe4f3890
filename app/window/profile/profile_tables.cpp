#include "app/window/profile/profile_tables.h"

#include "app/window/heap/tree_table.h"
#include "app/window/shell/stored_splitter.h"
#include "app/window/widgets/styling.h"
#include "app/window/widgets/tabbed_pane.h"
#include "core/java_names.h"

#include <QBoxLayout>
#include <QGuiApplication>

namespace gclens {
namespace {

std::vector<TreeColumn> makeMethodColumns(bool hasBaseline)
{
    std::vector<TreeColumn> columns{{ProfileTables::tr("Method"), TreeColumn::Kind::Text},
                                    {ProfileTables::tr("Self"), TreeColumn::Kind::Number, 9},
                                    {ProfileTables::tr("Self %"), TreeColumn::Kind::Number, 8},
                                    {ProfileTables::tr("Total"), TreeColumn::Kind::Number, 9},
                                    {ProfileTables::tr("Total %"), TreeColumn::Kind::Number, 8}};
    if (hasBaseline)
        columns.push_back({ProfileTables::tr("Self change")});
    return columns;
}

TreeTable* makeNamedTotalsTable(const char* objectName, const QString& nameTitle)
{
    return new TreeTable(objectName, nameTitle,
                         {{nameTitle, TreeColumn::Kind::Text},
                          {ProfileTables::tr("Total"), TreeColumn::Kind::Number, 9},
                          {ProfileTables::tr("Total %"), TreeColumn::Kind::Number, 8},
                          {ProfileTables::tr("Samples"), TreeColumn::Kind::Number, 9}});
}

TreeCell toProfileWeightCell(const jfr::Profile& profile, double weight)
{
    return {jfr::formatWeight(profile.kind, weight),
            profile.kind == jfr::ProfileKind::Lock ? weight / 1e9 : weight};
}

std::uint64_t computeProfileRowKey(std::string_view name)
{
    return std::hash<std::string_view>()(name);
}

/// The table signals the selection only of a row that has an object.
TreeRow makeProfileRow(std::string_view name, std::vector<TreeCell> cells)
{
    cells.insert(cells.begin(), {std::string(name)});
    return {.cells = std::move(cells), .key = computeProfileRowKey(name), .object = 0};
}

std::vector<TreeRow> buildNamedTotalsRows(const jfr::Profile& profile,
                                          const std::vector<jfr::NamedTotals>& items, double totalWeight,
                                          const std::vector<std::string>& checkedNames = {})
{
    std::vector<TreeRow> rows;
    for (const auto& [name, totals] : items) {
        rows.push_back(
            makeProfileRow(name,
                           {toProfileWeightCell(profile, totals.weight),
                            toRatioCell(totals.weight / totalWeight), toCell(Count(totals.sampleCount))}));
        rows.back().prefix = std::ranges::contains(checkedNames, name) ? "✓" : "";
    }
    return rows;
}

/// A profile can have 100,000 methods, which would block the GUI thread if they were listed at once.
RowSource makePagedRowSource(std::function<std::vector<TreeRow>()> buildRows)
{
    return [buildRows = std::move(buildRows)](const RowRequest& request) {
        std::vector<TreeRow> rows = buildRows();
        sortRows(rows, request);
        const std::size_t end = request.getEndOffset(rows.size());
        const std::size_t remainingCount = rows.size() - end;
        rows.resize(end);
        rows.erase(rows.begin(), rows.begin() + static_cast<std::ptrdiff_t>(std::min(request.offset, end)));
        return RowPage{std::move(rows), remainingCount};
    };
}

std::string getCurrentRowName(const TreeTable& table)
{
    return static_cast<const TreeModel*>(table.model())->getRow(table.currentIndex())->cells.front().text;
}

} // namespace

ProfileContent::ProfileContent(const jfr::RecordingSlices& slices,
                               const std::optional<jfr::RecordingSlices>& baselineSlices,
                               jfr::ProfileFilter profileFilter, jfr::CallDirection direction)
    : filter(std::move(profileFilter))
    , profile(jfr::computeProfile(slices, filter))
    , baseline(baselineSlices ? std::optional(jfr::computeProfile(*baselineSlices, filter)) : std::nullopt)
    , tree(profile, direction, baseline ? &*baseline : nullptr)
    , warnings(jfr::listProfileWarnings(profile, filter))
{
}

ProfileTables::ProfileTables()
    : m_methods(new TreeTable("profile-methods", tr("Methods"), makeMethodColumns(false)))
    , m_neighbours(makeNamedTotalsTable("profile-neighbours", tr("Method")))
    , m_classes(makeNamedTotalsTable("profile-classes", tr("Class")))
    , m_threads(makeNamedTotalsTable("profile-threads", tr("Thread")))
    , m_tabs(new TabbedPane("profile-details", tr("Profile details")))
{
    m_methods->setEmptyMessage(tr("No method matches."));
    m_neighbours->setEmptyMessage(tr("Select a method or a frame."));
    m_tabs->addTab(m_classes, tr("Classes"));
    m_tabs->addTab(m_threads, tr("Threads"));
    m_tabs->addTab(m_neighbours, tr("Callers and callees"));
    makeBoxLayout(Qt::Vertical, this)
        ->addWidget(new StoredSplitter("profile-tables", Qt::Horizontal, m_methods, m_tabs, {6100, 3900}));

    connect(m_methods, &TreeTable::objectSelected, this,
            [this] { emit methodSelected(getCurrentRowName(*m_methods)); });
    connect(m_neighbours, &TreeTable::objectActivated, this,
            [this] { emit methodSelected(getCurrentRowName(*m_neighbours)); });
    for (const auto& [table, list] :
         {std::pair(m_classes, &jfr::ProfileFilter::classes), {m_threads, &jfr::ProfileFilter::threads}}) {
        table->setRootIsDecorated(false);
        table->setSelectionMode(QAbstractItemView::SingleSelection);
        table->setToolTip(tr("Click a row to show only its samples, or Ctrl-click to add it."));
        // The focus alone makes the first row current, which must not filter.
        const auto selectName = [this, table, list] {
            if (!static_cast<const TreeModel*>(table->model())->isPlaceholder(table->currentIndex()))
                emit nameSelected(list, getCurrentRowName(*table),
                                  QGuiApplication::keyboardModifiers().testFlag(Qt::ControlModifier));
        };
        connect(table, &TreeTable::clicked, this, selectName);
        connect(table, &TreeTable::objectActivated, this, selectName);
    }
    m_methods->setRootIsDecorated(false);
}

void ProfileTables::showContent(ProfileContentPtr content)
{
    if (content->baseline.has_value() != (m_content && m_content->baseline))
        m_methods->setColumns(makeMethodColumns(content->baseline.has_value()));
    m_content = std::move(content);
    m_tabs->setTabVisible(m_tabs->indexOf(m_classes), m_content->profile.kind != jfr::ProfileKind::Cpu);
    const auto showTotals = [this](TreeTable& table, const std::vector<jfr::NamedTotals>& items,
                                   const std::vector<std::string>& checkedNames) {
        table.setSource(makePagedRowSource([owner = m_content, &items, &checkedNames] {
            double totalWeight = 0;
            for (const jfr::NamedTotals& item : items)
                totalWeight += item.totals.weight;
            return buildNamedTotalsRows(owner->profile, items, totalWeight, checkedNames);
        }));
    };
    showTotals(*m_classes, m_content->profile.classes, m_content->filter.classes);
    showTotals(*m_threads, m_content->profile.threads, m_content->filter.threads);
    reloadMethods();
    reloadNeighbours();
}

void ProfileTables::setSearchText(const QString& text)
{
    m_searchText = text;
    if (m_content)
        reloadMethods();
}

void ProfileTables::selectMethod(const std::string& method)
{
    m_selectedMethod = method;
    m_methods->revealRow({computeProfileRowKey(method)});
    if (method.empty())
        m_methods->clearSelection();
    else
        m_tabs->setCurrentWidget(m_neighbours);
    reloadNeighbours();
}

void ProfileTables::clearFilterSelection()
{
    m_classes->removeRows();
    m_threads->removeRows();
}

void ProfileTables::reloadMethods()
{
    m_methods->setSource(makePagedRowSource([content = m_content, searchText = m_searchText] {
        const jfr::Profile& profile = content->profile;
        const jfr::Profile* baseline = content->baseline ? &*content->baseline : nullptr;
        std::vector<TreeRow> rows;
        for (const jfr::MethodTotals& method : jfr::computeMethodTotals(profile, baseline)) {
            if (!searchText.isEmpty() && !toQString(method.name).contains(searchText, Qt::CaseInsensitive))
                continue;
            rows.push_back(makeProfileRow(method.name,
                                          {toProfileWeightCell(profile, method.self.weight),
                                           toRatioCell(profile.computeRatio(method.self.weight)),
                                           toProfileWeightCell(profile, method.total.weight),
                                           toRatioCell(profile.computeRatio(method.total.weight))}));
            if (baseline) {
                const double change = profile.computeRatio(method.self.weight)
                    - baseline->computeRatio(method.baselineSelfWeight);
                rows.back().cells.push_back({jfr::formatRatioChange(change), change});
            }
        }
        return rows;
    }));
}

void ProfileTables::reloadNeighbours()
{
    m_neighbours->setSource(makeRowSource([content = m_content, method = m_selectedMethod] {
        std::vector<TreeRow> rows;
        if (method.empty())
            return rows;
        const jfr::Profile& profile = content->profile;
        const jfr::MethodNeighbours neighbours = jfr::findNeighbours(profile, method);
        for (const auto& [title, items] :
             {std::pair(tr("Callers of"), &neighbours.callers), {tr("Callees of"), &neighbours.callees}}) {
            if (!items->empty())
                rows.push_back({.cells = {{std::string(removePackage(method))}, {}, {}, {}},
                                .prefix = title.toStdString(),
                                .key = rows.size(),
                                .getChildren
                                = makeRowSource(buildNamedTotalsRows(profile, *items, profile.totals.weight)),
                                .isInitiallyExpanded = true});
        }
        return rows;
    }));
}

} // namespace gclens
