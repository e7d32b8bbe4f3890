#include "app/window/threads/state_views.h"

#include "app/window/heap/tree_delegate.h"
#include "app/window/heap/tree_model.h"
#include "app/window/widgets/styling.h"
#include "charts/theme.h"
#include "core/formatting.h"

#include <QMouseEvent>
#include <QPainter>

namespace gclens {
namespace {

constexpr int stateStripMargin = 6;

/// The initial tells the state without its colour.
void drawStateCell(QPainter& painter, const QRect& rect, threads::ThreadState state, const QPalette& palette)
{
    constexpr int minLetterWidth = 12;
    const QColor color = getThreadStateColor(state, palette);
    painter.fillRect(rect, color);
    if (rect.width() < minLetterWidth || state == threads::ThreadState::Unknown)
        return;
    painter.setPen(qGray(color.rgb()) > 135 ? QColor(0x1f2328) : QColor(Qt::white));
    painter.drawText(rect, Qt::AlignCenter | Qt::TextDontClip, toQString(toString(state).substr(0, 1)));
}

} // namespace

QColor getThreadStateColor(threads::ThreadState state, const QPalette& palette)
{
    // Most threads wait, so those states are the least prominent.
    const Theme theme(getAppearance(palette));
    switch (state) {
    case threads::ThreadState::Runnable: return theme.getColor(PaletteColor::Green);
    case threads::ThreadState::Blocked: return theme.getColor(PaletteColor::Red);
    case threads::ThreadState::Waiting: return theme.getTint(PaletteColor::Blue, 0.35F);
    case threads::ThreadState::TimedWaiting: return theme.getTint(PaletteColor::Orange, 0.4F);
    default: return theme.getTint(PaletteColor::Grey, 0.35F);
    }
}

ThreadStateLegend::ThreadStateLegend()
{
    setObjectName(QStringLiteral("thread-states"));
    setAccessibleName(tr("Thread states"));
    setFixedHeight(fontMetrics().height() + spacing::medium);
}

QString ThreadStateLegend::formatEntry(threads::ThreadState state) const
{
    const std::size_t count = m_counts[std::to_underlying(state)];
    return count == 0 ? QString() : toQString(formatCount(count)) + u' ' + toQString(getStateLabel(state));
}

void ThreadStateLegend::showCounts(const threads::StateCounts& counts)
{
    m_counts = counts;
    QStringList entries;
    for (const threads::ThreadState state : threads::displayedStates)
        entries.append(formatEntry(state));
    entries.removeAll(QString());
    setAccessibleDescription(entries.join(QStringLiteral(", ")));
    setToolTip(formatPlainToolTip(accessibleDescription()));
    update();
}

void ThreadStateLegend::paintEvent(QPaintEvent* /*event*/)
{
    QPainter painter(this);
    const int cellSize = fontMetrics().height();
    QRect freeRect = rect();
    for (const threads::ThreadState state : threads::displayedStates) {
        if (m_counts[std::to_underlying(state)] == 0)
            continue;
        painter.setFont(scaleFont(font(), 0.8, true));
        drawStateCell(painter, {freeRect.left(), (height() - cellSize) / 2, cellSize, cellSize}, state,
                      palette());
        painter.setFont(font());
        freeRect.setLeft(freeRect.left() + cellSize + spacing::small + 1);
        drawTextPart(painter, freeRect, formatEntry(state), palette().text().color());
        freeRect.setLeft(freeRect.left() + spacing::large + spacing::small);
    }
}

ThreadStateDelegate::ThreadStateDelegate(const ThreadQuery& query, QObject* parent)
    : QStyledItemDelegate(parent)
    , m_query(query)
{
}

double ThreadStateDelegate::computeCellWidth(const QRect& rect) const
{
    constexpr double maxCellWidth = 24;
    return std::min(maxCellWidth,
                    std::max(1, rect.width() - 2 * stateStripMargin)
                        / static_cast<double>(m_query.analysis->series.dumps.size()));
}

void ThreadStateDelegate::paint(QPainter* painter, const QStyleOptionViewItem& option,
                                const QModelIndex& index) const
{
    option.widget->style()->drawPrimitive(QStyle::PE_PanelItemViewItem, &option, painter, option.widget);
    const std::optional<std::uint32_t> historyIndex
        = static_cast<const TreeModel&>(*index.model()).getRow(index)->object;
    if (!historyIndex)
        return;
    const threads::ThreadHistory& history = m_query.analysis->histories[*historyIndex];
    const std::size_t dumpCount = m_query.analysis->series.dumps.size();
    const double cellWidth = computeCellWidth(option.rect);
    const auto getLeft = [&](std::size_t dumpIndex) {
        return option.rect.left() + stateStripMargin
            + static_cast<int>(static_cast<double>(dumpIndex) * cellWidth);
    };
    painter->save();
    painter->setFont(scaleFont(option.font, 0.8, true));
    // With more dumps than pixels, a pixel shows the first of its dumps.
    const auto step = static_cast<std::size_t>(std::ceil(1 / cellWidth));
    for (std::size_t dumpIndex = 0; dumpIndex < dumpCount; dumpIndex += step) {
        const int width = getLeft(dumpIndex + step) - getLeft(dumpIndex) - (cellWidth >= 6 ? 2 : 0);
        if (const threads::Thread* thread = history.findThread(dumpIndex))
            drawStateCell(*painter,
                          {getLeft(dumpIndex), option.rect.top() + 3, width, option.rect.height() - 6},
                          thread->state, option.palette);
    }
    if (dumpCount > 1)
        painter->fillRect(getLeft(m_query.dumpIndex), option.rect.bottom() - 2,
                          std::max(2, static_cast<int>(cellWidth) - 2), 2, option.palette.link());
    painter->restore();
}

bool ThreadStateDelegate::editorEvent(QEvent* event, QAbstractItemModel* /*model*/,
                                      const QStyleOptionViewItem& option, const QModelIndex& /*index*/)
{
    if (event->type() == QEvent::MouseButtonRelease) {
        const double offset
            = static_cast<QMouseEvent*>(event)->position().x() - option.rect.left() - stateStripMargin;
        if (const double dumpIndex = offset / computeCellWidth(option.rect);
            dumpIndex >= 0 && dumpIndex < static_cast<double>(m_query.analysis->series.dumps.size()))
            emit dumpClicked(static_cast<int>(dumpIndex));
    }
    return false;
}

} // namespace gclens
