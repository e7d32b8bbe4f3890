#include "app/window/heap/merged_paths_view.h"

#include "app/window/heap/object_rows.h"
#include "app/window/heap/tree_table.h"
#include "app/window/widgets/labels.h"
#include "app/window/widgets/styling.h"
#include "core/formatting.h"
#include "heapdump/inspection/merged_paths.h"
#include "heapdump/inspection/object_lists.h"

#include <QBoxLayout>

namespace gclens {
namespace {

using MergedPathsPtr = std::shared_ptr<const heapdump::MergedPaths>;

std::vector<TreeColumn> makeMergedPathColumns()
{
    return {{MergedPathsView::tr("Path from GC root"), TreeColumn::Kind::Text},
            {MergedPathsView::tr("Objects")},
            {MergedPathsView::tr("Shallow")},
            {MergedPathsView::tr("Of selection"), TreeColumn::Kind::Bar}};
}

std::vector<TreeRow> buildMergedPathRows(const DumpPtr& dump, const MergedPathsPtr& paths,
                                         std::uint32_t parentIndex)
{
    constexpr double minExpandedRatio = 0.2;
    heapdump::ObjectInspector inspector(dump->graph);
    std::vector<TreeRow> rows;
    for (const std::uint32_t nodeIndex : paths->nodes[parentIndex].children) {
        const heapdump::MergedPathNode& node = paths->nodes[nodeIndex];
        const double ratio = Bytes(node.selectedBytes) / Bytes(paths->nodes.front().selectedBytes);
        TreeRow row{.cells = {{heapdump::getObjectLabel(dump->graph, node.object)},
                              toCell(Count(node.selectedCount)),
                              toSizeCell(node.selectedBytes),
                              toRatioCell(ratio)},
                    .prefix = node.label,
                    .detail = node.objectCount > 1 ? "× " + formatCount(node.objectCount)
                                                   : inspector.summarizeObject(node.object),
                    .key = nodeIndex,
                    .isInitiallyExpanded = ratio >= minExpandedRatio,
                    .object = node.object};
        if (node.isCut)
            row.detail += " (the paths continue)";
        if (!node.children.empty())
            row.getChildren = makeRowSource(std::bind_front(buildMergedPathRows, dump, paths, nodeIndex));
        rows.push_back(std::move(row));
    }
    return rows;
}

} // namespace

MergedPathsView::MergedPathsView(DumpPtr dump)
    : m_dump(std::move(dump))
    , m_summary(new StatusLabel)
    , m_table(new TreeTable("heap-paths", tr("Paths to GC roots"), makeMergedPathColumns()))
{
    m_summary->setObjectName(QStringLiteral("heap-paths-summary"));
    m_summary->setContentsMargins(QMargins() + spacing::medium);
    m_summary->hide();
    m_table->setEmptyMessage(tr("Select objects or classes in any table, and choose \"Paths to GC roots\"."));
    QBoxLayout* columnLayout = makeBoxLayout(Qt::Vertical, this);
    columnLayout->addWidget(m_summary);
    columnLayout->addWidget(m_table, 1);
    setFocusProxy(m_table);
}

void MergedPathsView::showPaths(const ObjectSelection& selection, const QString& description)
{
    m_summary->setText(tr("Finding the paths to %1…").arg(description));
    m_summary->show();
    m_table->removeRows();
    m_table->setEmptyMessage({});
    const auto mergePaths = [dump = m_dump, selection, stop = m_canceller.renewToken()] {
        std::vector<ObjectIndex> objects = heapdump::findInstances(dump->graph, selection.classes);
        objects.append_range(selection.objects);
        return std::make_shared<const heapdump::MergedPaths>(
            heapdump::mergeRootPaths(*dump, objects, {stop}));
    };
    runFallibleTask(
        this, m_canceller.getToken(), mergePaths,
        [=, this](const std::expected<MergedPathsPtr, QString>& paths) {
            if (!paths) {
                m_summary->setText(paths.error());
                return;
            }
            QString text = tr("%1: strong paths to %2.")
                               .arg(description,
                                    toQString(formatCount((*paths)->nodes.front().selectedCount, "object")));
            if ((*paths)->unreachableCount > 0)
                text += tr(" Weakly reachable or unreachable: %1.")
                            .arg(toQString(formatCount((*paths)->unreachableCount)));
            m_summary->setText(text);
            m_table->setSource(makeRowSource(std::bind_front(buildMergedPathRows, m_dump, *paths, 0)));
        });
}

} // namespace gclens
