#pragma once

#include "app/window/heap/dump_loader.h"
#include "heapdump/inspection/retention_summary.h"

#include <QWidget>

namespace gclens {

/// Draws retained sizes as nested rectangles. A double click zooms in, and a right click or Backspace zooms
/// out.
class TreemapView : public QWidget {
    Q_OBJECT

public:
    explicit TreemapView(DumpPtr dump);

    /// Outlines the tile of `object`, if there is one.
    void highlightObject(heapdump::ObjectIndex object);
    /// Returns the tooltip of the innermost tile at `position`, as plain text.
    QString getTileText(QPoint position) const;

signals:
    void objectSelected(std::uint32_t object);

protected:
    bool event(QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseDoubleClickEvent(QMouseEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;

private:
    struct Tile {
        QRect rect;
        const heapdump::RetentionNode* node;
        QString title; ///< Of the node, after those of the ancestors that retain little else.
        bool hasChildren;
    };

    void loadSummary();
    void zoomOut();
    void layOutTiles();
    void addTile(const heapdump::RetentionNode& firstNode, const QRect& rect);
    QString getNodeTitle(const heapdump::RetentionNode& node) const;
    const Tile* findTile(QPoint position) const;

    DumpPtr m_dump;
    std::vector<heapdump::ObjectIndex> m_zoomStack{heapdump::noObject};
    heapdump::RetentionNode m_summary;
    std::vector<Tile> m_tiles; ///< Parents precede their children.
    heapdump::ObjectIndex m_highlightedObject = heapdump::noObject;
    QString m_message;
    TaskCanceller m_canceller;
};

} // namespace gclens
