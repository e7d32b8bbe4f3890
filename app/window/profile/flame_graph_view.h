#pragma once

#include "jfr/profile/call_tree.h"

#include <QAbstractScrollArea>

namespace gclens {

/// A flame graph with its root at the top. A click or Enter zooms to a frame, the arrow keys move between
/// frames, and Escape zooms out.
class FlameGraphView : public QAbstractScrollArea {
    Q_OBJECT

public:
    using TreePtr = std::shared_ptr<const jfr::CallTree>;

    FlameGraphView();

    /// Stays zoomed to the same stack, as far as `tree` has it.
    void setTree(TreePtr tree, const QString& emptyMessage);
    /// Dims the frames whose Node::nameIndex is false in `isNameMatched`. An empty vector dims none.
    void setMatches(std::vector<bool> isNameMatched);
    /// Outlines all frames of `method`.
    void setSelectedMethod(std::string method);

    jfr::CallTree::NodeIndex getFocusNode() const { return m_focusNode; }
    /// Returns the rectangle, in the viewport, of the first frame of `method`, or a null rectangle.
    QRect findFrameRect(std::string_view method) const;

signals:
    void methodSelected(const std::string& method);
    /// The frame under the mouse or the keyboard focus has changed. accessibleDescription() describes it.
    void frameDescribed();

protected:
    void paintEvent(QPaintEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;
    bool viewportEvent(QEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    void contextMenuEvent(QContextMenuEvent* event) override;

private:
    using Box = jfr::CallTree::Box;

    int getRowHeight() const { return fontMetrics().height() + 4; }
    QRect computeRect(const Box& box) const;
    std::span<const Box> findRows(int firstDepth, int lastDepth) const;
    /// `x` is a ratio of the width. If `allowsNeighbour`, the result is the nearest box of that depth.
    const Box* findBox(int depth, double x, bool allowsNeighbour = false) const;
    const Box* findBoxAt(QPoint position) const;
    void updateBoxes();
    void setCurrentBox(const Box* box);
    void zoomToNode(jfr::CallTree::NodeIndex node);

    TreePtr m_tree;
    QString m_emptyMessage;
    jfr::CallTree::NodeIndex m_focusNode = jfr::CallTree::rootIndex;
    std::vector<Box> m_boxes;
    const Box* m_currentBox = nullptr; ///< In `m_boxes`.
    std::vector<bool> m_isNameMatched;
    std::string m_selectedMethod;
};

} // namespace gclens
