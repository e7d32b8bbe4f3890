#pragma once

#include "jfr/profile/profile.h"

namespace gclens::jfr {

enum class CallDirection : std::uint8_t {
    TopDown, ///< The children of a node are its callees.
    BottomUp, ///< The root's children are the top frames, and the children of a node are its callers.
};

/// The stacks of a profile, merged by method. Immutable.
class CallTree {
public:
    using NodeIndex = std::uint32_t;
    static constexpr NodeIndex rootIndex = 0;

    struct Node {
        NodeIndex parent = rootIndex; ///< Less than the node's own index.
        std::uint32_t nameIndex = 0;
        Totals totals = {};
        double baselineWeight = 0;
    };

    /// The rectangle of a node in a flame graph.
    struct Box {
        NodeIndex node = rootIndex;
        int depth = 0;
        Interval extent; ///< From 0 to 1.
    };

    /// With a `baseline`, the tree also has the stacks that only it contains, with a weight of 0.
    CallTree(const Profile& profile, CallDirection direction, const Profile* baseline = nullptr);

    ProfileKind getKind() const { return m_kind; }
    CallDirection getDirection() const { return m_direction; }
    bool hasBaseline() const { return m_baselineSymbols != nullptr; }
    const std::vector<Node>& getNodes() const { return m_nodes; }
    const std::vector<std::string_view>& getNames() const { return m_names; }
    std::string_view getName(NodeIndex node) const { return m_names[m_nodes[node].nameIndex]; }
    /// In the order of their names.
    std::span<const NodeIndex> getChildren(NodeIndex node) const
    {
        return std::span(m_children)
            .subspan(m_childOffsets[node], m_childOffsets[node + 1] - m_childOffsets[node]);
    }

    /// The ratio of a node to its whole profile makes ranges of different lengths comparable. It is NaN if
    /// that profile is empty.
    double computeRatio(NodeIndex node) const
    {
        return m_nodes[node].totals.weight / m_nodes[rootIndex].totals.weight;
    }
    double computeBaselineRatio(NodeIndex node) const
    {
        return m_nodes[node].baselineWeight / m_nodes[rootIndex].baselineWeight;
    }
    /// Returns "1.2 GB, 31.5 %, 410 samples", and the change from the baseline.
    std::string describeWeight(NodeIndex node) const;

    /// Returns the names from the root, which is excluded, to `node`.
    std::vector<std::string> getPath(NodeIndex node) const;
    /// Returns the deepest node on `path`.
    NodeIndex findNode(std::span<const std::string> path) const;

    /// Lays out the ancestors of `focus` and itself at full width, and its descendants of at least
    /// `minWidth`. The result is sorted by depth, then by position.
    std::vector<Box> layOutBoxes(NodeIndex focus, double minWidth) const;

    struct Matches {
        std::vector<bool> isNameMatched; ///< By Node::nameIndex.
        double weight = 0; ///< Of the samples that have a matching frame.
    };
    /// Finds the methods that contain `text`, ignoring the case of ASCII letters. An empty `text` matches
    /// none.
    Matches findMatches(std::string_view text) const;

    /// Returns a line for each stack: "outer;inner WEIGHT", or with a baseline "outer;inner BASELINE WEIGHT".
    std::string formatCollapsedStacks() const;

private:
    class Builder;

    ProfileKind m_kind;
    CallDirection m_direction;
    std::shared_ptr<const Symbols> m_symbols;
    std::shared_ptr<const Symbols> m_baselineSymbols;
    std::vector<std::string_view> m_names;
    std::vector<Node> m_nodes;
    std::vector<NodeIndex> m_children;
    std::vector<std::uint32_t> m_childOffsets; ///< By node, with one more for the end.
};

} // namespace gclens::jfr
