#pragma once

#include "heapdump/heap_dump.h"

#include <QWidget>

namespace gclens {

/// Draws a path from a GC root as a chain of objects and fields. Its accessible description has the same
/// text.
class PathView : public QWidget {
    Q_OBJECT

public:
    explicit PathView(const char* objectName);

    void showPath(const heapdump::HeapDump& dump, const heapdump::RootPath& path);
    QSize sizeHint() const override;

signals:
    /// A click, or Enter.
    void objectActivated(std::uint32_t object);

protected:
    void paintEvent(QPaintEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;

private:
    /// A line of the drawing: an object, or a note.
    struct Line {
        QString className;
        QString field = {};
        QString size = {};
        heapdump::ObjectIndex object = heapdump::noObject;
        bool isOwner = false; ///< Its field is the one to change.
    };

    int getLineHeight() const;
    void drawLine(QPainter& painter, int index) const;
    void activateLine(int index);

    QList<Line> m_lines;
    int m_currentIndex = -1;
};

} // namespace gclens
