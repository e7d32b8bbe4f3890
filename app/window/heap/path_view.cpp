#include "app/window/heap/path_view.h"

#include "app/window/heap/tree_delegate.h"
#include "app/window/widgets/code_line.h"
#include "app/window/widgets/flat_style.h"
#include "app/window/widgets/styling.h"
#include "core/formatting.h"
#include "heapdump/inspection/object_inspector.h"

#include <QKeyEvent>
#include <QPainter>

namespace gclens {

PathView::PathView(const char* objectName)
{
    setObjectName(QLatin1String(objectName));
    setAccessibleName(tr("Path from GC root"));
    setFocusPolicy(Qt::StrongFocus);
    setCursor(Qt::PointingHandCursor);
    setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
}

void PathView::showPath(const heapdump::HeapDump& dump, const heapdump::RootPath& path)
{
    const auto toText = [](const std::string& text) { return toQString(sanitizeText(text)).simplified(); };
    m_currentIndex = -1;
    m_lines
        = {{path.steps.empty() ? tr("No strong path from a GC root")
                : path.root    ? tr("GC root: %1").arg(toText(heapdump::describeRoot(dump.graph, *path.root)))
                               : tr("GC root: a class that is never unloaded")}};
    for (const heapdump::PathStep& step : path.steps) {
        if (step.omittedCount > 0)
            m_lines.append({toQString(formatCount(step.omittedCount, "more object"))});
        const bool isNamedField
            = !step.field.empty() && !step.field.starts_with('[') && !step.field.starts_with('<');
        m_lines.append(
            {toText(step.className),
             toText((isNamedField ? "." : "") + step.field) + (step.isStatic ? tr("  static") : QString()),
             toQString(formatBytes(Bytes(dump.dominators.getRetainedSize(step.object)))), step.object,
             &step == path.findOwningField()});
        if (!isNamedField && !step.field.empty())
            m_lines.back().field.prepend(u' ');
    }
    QStringList texts;
    for (const Line& line : std::as_const(m_lines))
        texts.append(line.className + line.field);
    setAccessibleDescription(texts.join(u'\n'));
    updateGeometry();
    update();
}

int PathView::getLineHeight() const
{
    return fontMetrics().height() + spacing::medium + 2;
}

QSize PathView::sizeHint() const
{
    return {0, static_cast<int>(m_lines.size()) * getLineHeight()};
}

void PathView::paintEvent(QPaintEvent* /*event*/)
{
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    for (int index = 0; index < m_lines.size(); ++index)
        drawLine(painter, index);
}

void PathView::drawLine(QPainter& painter, int index) const
{
    const Line& line = m_lines[index];
    const bool isLast = index + 1 == m_lines.size();
    const QRect lineRect(0, index * getLineHeight(), width(), getLineHeight());
    const QColor accent = palette().link().color();
    const QColor muted = palette().placeholderText().color();
    const bool isCurrent = index == m_currentIndex && hasFocus();
    if (line.isOwner || isCurrent)
        drawRoundedPanel(painter, lineRect, line.isOwner ? palette().highlight().color() : Qt::transparent,
                         isCurrent ? accent : Qt::transparent);

    const QPointF center(14, QRectF(lineRect).center().y());
    const double halfHeight = getLineHeight() / 2.0;
    painter.setPen(
        QPen(muted, 1.25, index > 0 && line.object == heapdump::noObject ? Qt::DotLine : Qt::SolidLine));
    painter.drawLine(center - QPointF(0, index > 0 ? halfHeight : 0),
                     center + QPointF(0, isLast ? 0 : halfHeight));
    painter.setPen(QPen(index == 0 ? muted : accent, 1.5));
    painter.setBrush(index == 0 ? QBrush(muted) : isLast ? palette().link() : palette().base());
    if (index == 0) {
        painter.drawRect(QRectF(center - QPointF(3.5, 3.5), QSizeF(7, 7)));
    } else if (line.object != heapdump::noObject) {
        painter.drawEllipse(center, 4, 4);
        painter.setPen(Qt::NoPen);
        painter.setBrush(muted);
        painter.drawPolygon(
            QList{center + QPointF(-3.5, -10), center + QPointF(3.5, -10), center + QPointF(0, -5)});
    }

    QRect textRect = lineRect.adjusted(30, 0, -spacing::medium, 0);
    painter.setFont(font());
    painter.setPen(muted);
    painter.drawText(textRect, Qt::AlignRight | Qt::AlignVCenter, line.size);
    textRect.setRight(textRect.right() - fontMetrics().horizontalAdvance(line.size) - spacing::medium);
    painter.setFont(scaleFont(font(), 1, line.isOwner || (isLast && index > 0)));
    const QFontMetrics metrics = painter.fontMetrics();
    const qsizetype nameOffset = line.object == heapdump::noObject ? 0 : findSimpleNameOffset(line.className);
    if (metrics.horizontalAdvance(line.className + line.field) <= textRect.width())
        drawTextPart(painter, textRect, line.className.left(nameOffset), muted);
    // The field is never the part that is cut.
    const int nameWidth
        = std::max(textRect.width() / 3, textRect.width() - metrics.horizontalAdvance(line.field));
    drawTextPart(painter, textRect,
                 metrics.elidedText(line.className.mid(nameOffset), Qt::ElideMiddle, nameWidth),
                 line.object == heapdump::noObject ? muted : palette().text().color());
    drawTextPart(painter, textRect, line.field, accent);
}

void PathView::activateLine(int index)
{
    if (index < 0 || index >= m_lines.size() || m_lines[index].object == heapdump::noObject)
        return;
    m_currentIndex = index;
    update();
    emit objectActivated(m_lines[index].object);
}

void PathView::mousePressEvent(QMouseEvent* event)
{
    if (event->button() == Qt::LeftButton)
        activateLine(event->position().toPoint().y() / getLineHeight());
}

void PathView::keyPressEvent(QKeyEvent* event)
{
    if (event->matches(QKeySequence::Copy)) {
        copyToClipboard(this, accessibleDescription());
    } else if (event->key() == Qt::Key_Up || event->key() == Qt::Key_Down) {
        m_currentIndex = std::min(std::max(m_currentIndex + (event->key() == Qt::Key_Up ? -1 : 1), 1),
                                  static_cast<int>(m_lines.size()) - 1);
        update();
    } else if (event->key() == Qt::Key_Return || event->key() == Qt::Key_Enter) {
        activateLine(m_currentIndex);
    } else {
        QWidget::keyPressEvent(event);
    }
}

} // namespace gclens
