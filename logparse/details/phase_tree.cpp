#include "logparse/details/phase_tree.h"

#include "logparse/analysis/event_explanation.h"
#include "logparse/analysis/pause_statistics.h"

#include <unordered_map>

namespace gclens {
namespace {

PhaseNode& findOrAddChild(PhaseNode& parent, std::string_view name)
{
    constexpr std::size_t maxChildCount = 200; // Only malformed input has more names.
    if (const auto child = std::ranges::find(
            parent.children, name, [](const PhaseNode& node) -> std::string_view { return node.group.name; });
        child != parent.children.end())
        return *child;
    if (parent.children.size() == maxChildCount)
        parent.children.push_back({{.name = "Further phases"}});
    else if (parent.children.size() < maxChildCount)
        parent.children.push_back({{.name = std::string(name)}});
    return parent.children.back();
}

void addPhases(PhaseNode& root, EventIndex row, std::span<const EventPhase> phases)
{
    std::vector<PhaseNode*> path{&root};
    for (const EventPhase& phase : phases) {
        path.resize(std::min(path.size(), static_cast<std::size_t>(phase.depth) + 1));
        PhaseNode& node = findOrAddChild(*path.back(), phase.name);
        path.push_back(&node);
        node.group.addEvent(row, phase.duration);
        if (phase.workerMax.hasValue()) {
            ++node.parallelCount;
            addIfPresent(node.workerMinTotal, phase.workerMin);
            addIfPresent(node.workerAverageTotal, phase.duration);
            addIfPresent(node.workerMaxTotal, phase.workerMax);
        }
    }
}

void sortChildren(PhaseNode& node)
{
    std::ranges::stable_sort(node.children, std::greater(),
                             [](const PhaseNode& child) { return child.group.totalDuration.getCount(); });
}

/// A node without events of its own only groups its children.
void finishTotals(PhaseNode& node)
{
    for (PhaseNode& child : node.children) {
        finishTotals(child);
        if (node.group.count == 0)
            node.group.totalDuration += child.group.totalDuration;
    }
    sortChildren(node);
}

void setRatios(PhaseNode& node, Duration rootDuration)
{
    node.ratioOfRoot = node.group.totalDuration / rootDuration;
    for (PhaseNode& child : node.children)
        setRatios(child, rootDuration);
}

void addPauseTrees(const LogView& view, const LogDetails& details, PhaseNode& forest)
{
    const GcLog& log = view.getLog();
    for (const EventIndex row : view.getPauses()) {
        if (const std::vector<EventPhase> phases = getEventPhases(log, details, row); !phases.empty()) {
            PhaseNode& root = findOrAddChild(
                forest, getEventKindTitle(log.events.getKind(row), log.findRun(row).jvm.collector));
            root.group.addEvent(row, log.events.getDuration(row));
            addPhases(root, row, phases);
        }
    }
}

/// The pauses and phases of ZGC are listed under their cycle, and those of a major one by generation.
void addZgcTrees(const LogView& view, const LogView::ViewSegment& segment, const LogDetails& details,
                 PhaseNode& forest)
{
    const GcLog& log = view.getLog();
    const EventTable& events = log.events;
    std::unordered_map<std::int64_t, std::string_view> cycleNames;
    for (const EventIndex row : LogView::getSubrange(view.getEventsOfKind(EventKind::Cycle), segment)) {
        cycleNames[events.getGcId(row).getCount()] = log.getEventName(row);
        if (events.getDuration(row).hasValue())
            findOrAddChild(forest, log.getEventName(row)).group.addEvent(row, events.getDuration(row));
    }
    for (const EventIndexSpan rows : {view.getPauses(), view.getEventsOfKind(EventKind::Concurrent)}) {
        for (const EventIndex row : LogView::getSubrange(rows, segment)) {
            const auto cycle = cycleNames.find(events.getGcId(row).getCount());
            PhaseNode* parent = &findOrAddChild(
                forest, cycle == cycleNames.end() ? "Cycles that are partly in the range" : cycle->second);
            if (parent->group.name == "Major Collection" && !details.records.empty()) {
                bool isOld = false;
                details.forEachEntry<OldGenerationEntry>(events.getLocation(row),
                                                         [&](const auto&) { isOld = true; });
                parent = &findOrAddChild(*parent, isOld ? "Old Generation" : "Young Generation");
            }
            findOrAddChild(*parent, getEventTitle(log, row)).group.addEvent(row, events.getDuration(row));
        }
    }
}

void addConcurrentTree(const LogView& view, const LogView::ViewSegment& segment, PhaseNode& forest)
{
    for (const EventIndex row : LogView::getSubrange(view.getEventsOfKind(EventKind::Concurrent), segment)) {
        const std::string_view name = getEventTitle(view.getLog(), row);
        PhaseNode* parent = &findOrAddChild(forest, "Concurrent phases");
        if (segment.run->jvm.collector == Collector::G1
            && (name == "Concurrent Mark From Roots" || name == "Concurrent Preclean"))
            parent = &findOrAddChild(*parent, "Concurrent Mark");
        findOrAddChild(*parent, name).group.addEvent(row, view.getEvents().getDuration(row));
    }
}

} // namespace

std::vector<PhaseNode> computePhaseTrees(const LogView& view, const LogDetails& details)
{
    PhaseNode pauses;
    PhaseNode cycles;
    addPauseTrees(view, details, pauses);
    for (const LogView::ViewSegment& segment : view.getSegments()) {
        if (segment.run->jvm.collector == Collector::Zgc)
            addZgcTrees(view, segment, details, cycles);
        else
            addConcurrentTree(view, segment, cycles);
    }
    finishTotals(pauses);
    finishTotals(cycles);
    std::vector<PhaseNode> trees = std::move(pauses.children);
    trees.append_range(cycles.children);
    std::erase_if(trees, [](const PhaseNode& root) { return root.children.empty(); });
    for (PhaseNode& root : trees)
        setRatios(root, root.group.totalDuration);
    return trees;
}

std::optional<DominantPhase> findDominantPhase(const LogView& view, const LogDetails& details)
{
    constexpr std::size_t pauseCountPerSample = 20;
    const GcLog& log = view.getLog();
    std::vector<EventIndex> rows;
    DominantPhase result;
    for (const EventIndex row : view.getPauses()) {
        const std::vector<EventPhase> phases = getEventPhases(log, details, row);
        result.hasSubphases |= std::ranges::any_of(phases, &EventPhase::depth);
        if (!phases.empty())
            rows.push_back(row);
    }
    if (rows.empty())
        return std::nullopt;

    result.pauseCount = (rows.size() + pauseCountPerSample - 1) / pauseCountPerSample;
    PhaseNode root;
    Duration timeOutsidePhases = 0s;
    for (const EventIndex row : findLongestEventIndices(log.events, rows, result.pauseCount)) {
        root.group.addEvent(row, log.events.getDuration(row));
        const std::vector<EventPhase> phases = getEventPhases(log, details, row);
        addPhases(root, row, phases);
        timeOutsidePhases += computeTimeOutsidePhases(log, row, phases);
    }
    finishTotals(root);
    // Descend while one child has at least half of its parent's time.
    const PhaseNode* node = &root.children.front();
    while (!node->children.empty()
           && node->children.front().group.totalDuration >= node->group.totalDuration * 0.5) {
        result.parentName = node->group.name;
        node = &node->children.front();
    }
    result.name = node->group.name;
    result.ratioOfPauses = node->group.totalDuration / root.group.totalDuration;
    result.ratioOutsidePhases = timeOutsidePhases / root.group.totalDuration;
    result.workerImbalance = node->getWorkerImbalance();
    return result;
}

} // namespace gclens
