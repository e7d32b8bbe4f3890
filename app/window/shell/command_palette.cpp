#include "app/window/shell/command_palette.h"

#include "app/window/widgets/flat_style.h"
#include "app/window/widgets/icons.h"
#include "app/window/widgets/styling.h"

#include <QApplication>
#include <QBoxLayout>
#include <QHeaderView>
#include <QKeyEvent>
#include <QLineEdit>
#include <QMenu>
#include <QPainter>
#include <QRegularExpression>
#include <QTreeWidget>

namespace gclens {
namespace {

constexpr int paletteShadowWidth = 10;

void appendMenuCommands(QList<PaletteEntry>& entries, const QList<QAction*>& actions, const QString& prefix,
                        int depth)
{
    for (QAction* action : actions) {
        if (action->isSeparator() || !action->isEnabled())
            continue;
        const QString title = prefix + getActionTitle(*action);
        if (QMenu* menu = action->menu()) {
            emit menu->aboutToShow(); // Some menus are filled on demand.
            appendMenuCommands(entries, menu->actions(),
                               depth == 0 ? QString() : title + QStringLiteral(": "), depth + 1);
        } else {
            entries.append({title, action->shortcut().toString(QKeySequence::NativeText), action->icon(),
                            [guardedAction = QPointer(action)] {
                                if (guardedAction)
                                    guardedAction->trigger();
                            }});
        }
    }
}

} // namespace

QString getActionTitle(const QAction& action)
{
    static const QRegularExpression mnemonic(QStringLiteral("&(.)"));
    return action.text().replace(mnemonic, QStringLiteral("\\1"));
}

QList<PaletteEntry> listMenuCommands(const QList<QAction*>& actions)
{
    QList<PaletteEntry> entries;
    appendMenuCommands(entries, actions, {}, 0);
    return entries;
}

QList<PaletteEntry> filterEntries(QList<PaletteEntry> entries, const QString& query)
{
    const QStringList words = query.split(u' ', Qt::SkipEmptyParts);
    entries.removeIf([&](const PaletteEntry& entry) {
        return !std::ranges::all_of(
            words, [&](const QString& word) { return entry.title.contains(word, Qt::CaseInsensitive); });
    });
    std::ranges::stable_partition(entries, [&](const PaletteEntry& entry) {
        return entry.title.startsWith(query.trimmed(), Qt::CaseInsensitive);
    });
    return entries;
}

CommandPalette::CommandPalette(QWidget* parent)
    : QWidget(parent)
    , m_queryField(new QLineEdit)
    , m_list(new QTreeWidget)
{
    m_queryField->setObjectName(QStringLiteral("palette-query"));
    m_queryField->setFont(scaleFont(font(), fontScale::heading));
    m_queryField->setTextMargins(0, spacing::small, 0, spacing::small);
    m_queryField->addAction(makeIcon(IconShape::Search), QLineEdit::LeadingPosition);
    m_queryField->installEventFilter(this);
    m_list->setObjectName(QStringLiteral("palette-entries"));
    m_list->setAccessibleName(tr("Matches"));
    m_list->setColumnCount(2);
    m_list->setHeaderHidden(true);
    m_list->setRootIsDecorated(false);
    m_list->setUniformRowHeights(true);
    m_list->setFrameShape(QFrame::NoFrame);
    m_list->setFocusPolicy(Qt::NoFocus);
    m_list->header()->setStretchLastSection(false);
    m_list->header()->setSectionResizeMode(0, QHeaderView::Stretch);
    m_list->header()->setSectionResizeMode(1, QHeaderView::ResizeToContents);
    setFocusProxy(m_queryField);
    setFocusPolicy(Qt::ClickFocus); // A click in the list must not move the focus out of the palette.

    QBoxLayout* columnLayout = makeBoxLayout(Qt::Vertical, this);
    columnLayout->setContentsMargins(QMargins() + paletteShadowWidth + spacing::medium);
    columnLayout->setSpacing(spacing::medium);
    columnLayout->addWidget(m_queryField);
    columnLayout->addWidget(m_list);
    hide();

    connect(m_queryField, &QLineEdit::textEdited, this, &CommandPalette::updateEntries);
    connect(m_list, &QTreeWidget::clicked, this,
            [this](const QModelIndex& index) { activateEntry(index.row()); });
}

void CommandPalette::open(const QString& placeholder, EntryProvider provider)
{
    if (isHidden())
        m_previousFocus = window()->focusWidget();
    m_provider = std::move(provider);
    m_queryField->clear();
    m_queryField->setPlaceholderText(placeholder);
    m_queryField->setAccessibleName(placeholder);
    updateEntries();
    show();
    raise();
    m_queryField->setFocus();
}

void CommandPalette::updateEntries()
{
    constexpr qsizetype maxEntryCount = 100;
    constexpr int maxVisibleRowCount = 12;
    const int rowHeight = fontMetrics().height() + spacing::large;
    m_entries = m_provider(m_queryField->text()).mid(0, maxEntryCount);
    if (m_entries.isEmpty())
        m_entries.append({tr("No match")});
    QPixmap blankIcon(16, 16);
    blankIcon.fill(Qt::transparent);
    m_list->clear();
    for (const PaletteEntry& entry : std::as_const(m_entries)) {
        auto* item = new QTreeWidgetItem(m_list, {entry.title, entry.detail});
        item->setIcon(0, entry.icon.isNull() ? QIcon(blankIcon) : entry.icon);
        item->setSizeHint(0, {0, rowHeight});
        item->setForeground(1, palette().placeholderText());
        item->setTextAlignment(1, Qt::AlignRight | Qt::AlignVCenter);
    }
    if (m_entries.front().callback)
        m_list->setCurrentItem(m_list->topLevelItem(0));
    m_list->setFixedHeight(std::min(m_list->topLevelItemCount(), maxVisibleRowCount) * rowHeight);
    const int paletteWidth = std::min(parentWidget()->width(), fontMetrics().averageCharWidth() * 100);
    layout()->invalidate();
    setGeometry((parentWidget()->width() - paletteWidth) / 2, spacing::large, paletteWidth,
                sizeHint().height());
}

void CommandPalette::activateEntry(int index)
{
    if (const std::function<void()> callback = m_entries.value(index).callback) {
        dismiss();
        callback();
    }
}

void CommandPalette::dismiss()
{
    if (m_previousFocus)
        m_previousFocus->setFocus();
    hide();
}

bool CommandPalette::eventFilter(QObject* /*watched*/, QEvent* event)
{
    if (event->type() == QEvent::FocusOut) {
        const Qt::FocusReason reason = static_cast<QFocusEvent*>(event)->reason();
        if (reason != Qt::PopupFocusReason && reason != Qt::ActiveWindowFocusReason)
            hide();
    }
    if (event->type() != QEvent::KeyPress)
        return false;
    switch (static_cast<QKeyEvent*>(event)->key()) {
    case Qt::Key_Escape: dismiss(); return true;
    case Qt::Key_Return:
    case Qt::Key_Enter: activateEntry(m_list->currentIndex().row()); return true;
    case Qt::Key_Up:
    case Qt::Key_Down:
    case Qt::Key_PageUp:
    case Qt::Key_PageDown: QApplication::sendEvent(m_list, event); return true;
    default: return false;
    }
}

void CommandPalette::paintEvent(QPaintEvent* /*event*/)
{
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(Qt::NoPen);
    for (int inset = 0; inset < paletteShadowWidth; ++inset) {
        painter.setBrush(QColor(0, 0, 0, 2 + inset));
        painter.drawRoundedRect(rect().adjusted(inset, inset + 3, -inset, -inset), 14 - inset, 14 - inset);
    }
    drawRoundedPanel(painter, rect().marginsRemoved(QMargins() + paletteShadowWidth),
                     palette().base().color(), palette().dark().color());
}

} // namespace gclens
