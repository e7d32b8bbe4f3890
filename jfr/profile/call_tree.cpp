#include "jfr/profile/call_tree.h"

#include "core/formatting.h"

#include <fmt/core.h>

#include <numeric>

#include <ranges>

namespace gclens::jfr {

class CallTree::Builder {
public:
    explicit Builder(CallTree& tree)
        : m_tree(tree)
    {
        m_tree.m_names = {"all", "[no stack trace]", "[truncated]"};
        m_tree.m_nodes.emplace_back();
    }

    void addProfile(const Profile& profile, bool isBaseline)
    {
        const Symbols& symbols = *profile.symbols;
        std::vector<std::uint32_t> nameIndexes(symbols.getStringCount());
        std::vector<std::uint32_t> path;
        for (const auto& [stack, totals] : profile.stacks) {
            path.clear();
            for (const FrameId frame : symbols.getFrames(stack)) {
                const StringId method = symbols.getFrame(frame).method;
                std::uint32_t& nameIndex = nameIndexes[std::to_underlying(method)];
                nameIndex = nameIndex != 0 ? nameIndex : internName(symbols.getString(method));
                path.push_back(nameIndex);
            }
            if (path.empty() || symbols.isTruncated(stack))
                path.push_back(path.empty() ? missingStackNameIndex : truncatedNameIndex);
            if (m_tree.m_direction == CallDirection::TopDown)
                std::ranges::reverse(path);
            NodeIndex node = rootIndex;
            for (const std::uint32_t nameIndex : path)
                node = findOrAddChild(node, nameIndex);
            if (isBaseline)
                m_tree.m_nodes[node].baselineWeight += totals.weight;
            else
                m_tree.m_nodes[node].totals.add(totals);
        }
    }

    /// Adds the weights to the ancestors, and lists the children.
    void finishTree()
    {
        std::vector<Node>& nodes = m_tree.m_nodes;
        std::vector<std::uint32_t>& offsets = m_tree.m_childOffsets;
        offsets.resize(nodes.size() + 1);
        for (std::size_t index = nodes.size() - 1; index > rootIndex; --index) {
            Node& parent = nodes[nodes[index].parent];
            parent.totals.add(nodes[index].totals);
            parent.baselineWeight += nodes[index].baselineWeight;
            ++offsets[nodes[index].parent];
        }
        std::inclusive_scan(offsets.begin(), offsets.end(), offsets.begin());
        m_tree.m_children.resize(nodes.size() - 1);
        for (NodeIndex index = rootIndex + 1; index < nodes.size(); ++index)
            m_tree.m_children[--offsets[nodes[index].parent]] = index;
        for (std::size_t index = 0; index < nodes.size(); ++index) {
            std::ranges::sort(m_tree.m_children.begin() + offsets[index],
                              m_tree.m_children.begin() + offsets[index + 1], {},
                              [this](NodeIndex child) { return m_tree.getName(child); });
        }
    }

private:
    static constexpr std::uint32_t missingStackNameIndex = 1;
    static constexpr std::uint32_t truncatedNameIndex = 2;

    std::uint32_t internName(std::string_view name)
    {
        const auto [entry, isNew]
            = m_nameIndexes.try_emplace(name, static_cast<std::uint32_t>(m_tree.m_names.size()));
        if (isNew)
            m_tree.m_names.push_back(name);
        return entry->second;
    }

    NodeIndex findOrAddChild(NodeIndex parent, std::uint32_t nameIndex)
    {
        // Most nodes have one child, which was added right after them, and so needs no entry in the index.
        std::vector<Node>& nodes = m_tree.m_nodes;
        const NodeIndex next = parent + 1;
        if (next < nodes.size()) {
            if (nodes[next].parent == parent && nodes[next].nameIndex == nameIndex)
                return next;
            const auto [index, isNew] = m_edges.insertKey({std::uint64_t{parent} << 32U | nameIndex});
            if (!isNew)
                return m_edgeTargets[index];
            m_edgeTargets.push_back(static_cast<NodeIndex>(nodes.size()));
        }
        nodes.push_back({parent, nameIndex});
        return static_cast<NodeIndex>(nodes.size() - 1);
    }

    CallTree& m_tree;
    std::unordered_map<std::string_view, std::uint32_t> m_nameIndexes;
    DenseIndex<1> m_edges;
    std::vector<NodeIndex> m_edgeTargets;
};

CallTree::CallTree(const Profile& profile, CallDirection direction, const Profile* baseline)
    : m_kind(profile.kind)
    , m_direction(direction)
    , m_symbols(profile.symbols)
    , m_baselineSymbols(baseline ? baseline->symbols : nullptr)
{
    Builder builder(*this);
    builder.addProfile(profile, false);
    if (baseline)
        builder.addProfile(*baseline, true);
    builder.finishTree();
}

std::string CallTree::describeWeight(NodeIndex node) const
{
    const Totals& totals = m_nodes[node].totals;
    std::string text = fmt::format(
        "{}{}, {}", m_kind == ProfileKind::Cpu ? "" : formatWeight(m_kind, totals.weight) + ", ",
        formatCount(totals.sampleCount, "sample"), formatPercent(computeRatio(node)));
    if (hasBaseline())
        text += fmt::format(" ({} from {} in the baseline)",
                            formatRatioChange(computeRatio(node) - computeBaselineRatio(node)),
                            formatPercent(computeBaselineRatio(node)));
    return text;
}

std::vector<std::string> CallTree::getPath(NodeIndex node) const
{
    std::vector<std::string> path;
    for (; node != rootIndex; node = m_nodes[node].parent)
        path.emplace_back(getName(node));
    std::ranges::reverse(path);
    return path;
}

CallTree::NodeIndex CallTree::findNode(std::span<const std::string> path) const
{
    NodeIndex node = rootIndex;
    for (const std::string& name : path) {
        const std::span<const NodeIndex> children = getChildren(node);
        const auto child
            = std::ranges::find(children, name, [this](NodeIndex index) { return getName(index); });
        if (child == children.end() || m_nodes[*child].totals.weight <= 0)
            break;
        node = *child;
    }
    return node;
}

std::vector<CallTree::Box> CallTree::layOutBoxes(NodeIndex focus, double minWidth) const
{
    const double focusWeight = m_nodes[focus].totals.weight;
    if (focusWeight <= 0)
        return {};
    std::vector<Box> boxes{{focus, 0, {0, 1}}};
    while (boxes.back().node != rootIndex)
        boxes.push_back({m_nodes[boxes.back().node].parent, 0, {0, 1}});
    std::ranges::reverse(boxes);
    for (int depth = 0; Box& box : boxes)
        box.depth = depth++;
    for (std::size_t index = boxes.size() - 1; index < boxes.size(); ++index) {
        const Box parent = boxes[index];
        double position = parent.extent.from;
        for (const NodeIndex child : getChildren(parent.node)) {
            const double width = m_nodes[child].totals.weight / focusWeight;
            if (width >= minWidth)
                boxes.push_back({child, parent.depth + 1, {position, position + width}});
            position += width;
        }
    }
    return boxes;
}

CallTree::Matches CallTree::findMatches(std::string_view text) const
{
    const auto toLower = [](char c) { return c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c; };
    Matches matches{std::vector<bool>(m_names.size())};
    if (text.empty())
        return matches;
    for (std::size_t index = 1; index < m_names.size(); ++index)
        matches.isNameMatched[index]
            = std::ranges::contains_subrange(m_names[index], text, {}, toLower, toLower);
    std::vector<bool> isInMatchedSubtree(m_nodes.size());
    for (std::size_t index = rootIndex + 1; index < m_nodes.size(); ++index) {
        const Node& node = m_nodes[index];
        isInMatchedSubtree[index] = isInMatchedSubtree[node.parent] || matches.isNameMatched[node.nameIndex];
        if (isInMatchedSubtree[index] && !isInMatchedSubtree[node.parent])
            matches.weight += node.totals.weight;
    }
    return matches;
}

std::string CallTree::formatCollapsedStacks() const
{
    // The format has no escape for its separators.
    std::vector<std::string> names;
    for (const std::string_view name : m_names) {
        std::ranges::replace_if(
            names.emplace_back(sanitizeText(name)), [](char c) { return c == ';' || c == '\n'; }, '_');
    }
    std::string text;
    std::string path;
    std::vector<std::pair<NodeIndex, std::size_t>> pendingNodes{
        {rootIndex, 0}}; // With the length of the parent's path.
    while (!pendingNodes.empty()) {
        const auto [index, parentLength] = pendingNodes.back();
        pendingNodes.pop_back();
        const Node& node = m_nodes[index];
        path.resize(parentLength);
        if (index != rootIndex)
            path += (path.empty() ? "" : ";") + names[node.nameIndex];
        double selfWeight = node.totals.weight;
        double baselineSelfWeight = node.baselineWeight;
        const std::span<const NodeIndex> children = getChildren(index);
        for (const NodeIndex child : std::views::reverse(children)) {
            selfWeight -= m_nodes[child].totals.weight;
            baselineSelfWeight -= m_nodes[child].baselineWeight;
            pendingNodes.emplace_back(child, path.size());
        }
        if (hasBaseline() && (selfWeight > 0 || baselineSelfWeight > 0))
            text += fmt::format("{} {:.0f} {:.0f}\n", path, baselineSelfWeight, selfWeight);
        else if (selfWeight > 0)
            text += fmt::format("{} {:.0f}\n", path, selfWeight);
    }
    return text;
}

} // namespace gclens::jfr
