#include "app/window/shell/sources_sidebar.h"

#include "app/window/widgets/flat_style.h"
#include "app/window/widgets/icons.h"
#include "app/window/widgets/styling.h"

#include <QMouseEvent>
#include <QPainter>
#include <QScopedValueRollback>
#include <QScrollBar>

namespace gclens {
namespace {

using EntryKind = SidebarEntry::Kind;

constexpr int sidebarIconSize = 16;
constexpr int closeButtonWidth = 26;

} // namespace

QIcon makeEntryIcon(const SidebarEntry& entry)
{
    switch (entry.kind) {
    case EntryKind::Group: return makeIcon(IconShape::Group);
    case EntryKind::Jvm: return makeHealthIcon(entry.health);
    case EntryKind::Comparison: return makeIcon(IconShape::Compare);
    case EntryKind::File: return makeIcon(IconShape::File);
    case EntryKind::Recent: return makeIcon(IconShape::Clock);
    case EntryKind::RunningJvm: return makeIcon(IconShape::Process);
    case EntryKind::Section: break;
    }
    return {};
}

SourcesSidebar::SourcesSidebar(QWidget* parent)
    : QTreeWidget(parent)
{
    setObjectName(QStringLiteral("source-list"));
    setAccessibleName(tr("Sources"));
    setHeaderHidden(true);
    setFrameShape(NoFrame);
    setIndentation(16);
    setUniformRowHeights(true);
    setMinimumWidth(140);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    setContextMenuPolicy(Qt::CustomContextMenu);
    viewport()->setBackgroundRole(QPalette::Window);
    viewport()->setAttribute(Qt::WA_Hover);

    connect(selectionModel(), &QItemSelectionModel::currentChanged, this, [this](const QModelIndex& index) {
        if (!m_isUpdating && index.isValid() && getEntry(index).view)
            emit sourceSelected(getEntry(index).view, QString(getEntry(index).jvmName));
    });
    for (const auto signal : {&QTreeWidget::clicked, &QTreeWidget::activated}) {
        connect(this, signal, this, [this](const QModelIndex& index) {
            if (index.isValid() && getEntry(index).kind == EntryKind::Recent)
                emit recentActivated(QStringList(getEntry(index).recentPaths));
            else if (index.isValid() && getEntry(index).kind == EntryKind::RunningJvm)
                emit attachRequested(getEntry(index).pid);
        });
    }
    for (const auto signal : {&QTreeWidget::expanded, &QTreeWidget::collapsed}) {
        connect(this, signal, this, [this](const QModelIndex& index) {
            if (!m_isUpdating)
                m_expansionOverrides[{getEntry(index).view, getEntry(index).jvmName}] = isExpanded(index);
        });
    }
}

void SourcesSidebar::setEntries(std::vector<SidebarEntry> openEntries,
                                std::vector<SidebarEntry> runningEntries,
                                std::vector<SidebarEntry> recentEntries)
{
    std::vector<SidebarEntry> entries{{.title = tr("Open")}};
    entries.append_range(std::move(openEntries));
    if (!runningEntries.empty())
        entries.push_back({.title = tr("Running JVMs")});
    entries.append_range(std::move(runningEntries));
    if (!recentEntries.empty())
        entries.push_back({.title = tr("Recent")});
    entries.append_range(std::move(recentEntries));
    if (entries == m_entries)
        return;
    const QScopedValueRollback isUpdating(m_isUpdating, true);
    const int scrollPosition = verticalScrollBar()->value();
    clear();
    m_items.clear();
    m_entries = std::move(entries);
    std::erase_if(m_expansionOverrides, [this](const auto& keyAndValue) {
        return !std::ranges::contains(m_entries, keyAndValue.first.first, &SidebarEntry::view);
    });
    for (const SidebarEntry& entry : m_entries)
        addItem(invisibleRootItem(), entry);
    doItemsLayout();
    verticalScrollBar()->setValue(scrollPosition);
}

void SourcesSidebar::addItem(QTreeWidgetItem* parentItem, const SidebarEntry& entry)
{
    auto* item = new QTreeWidgetItem({entry.title});
    item->setData(0, Qt::UserRole, static_cast<int>(m_items.size()));
    item->setToolTip(0, formatPlainToolTip(entry.toolTip));
    item->setSizeHint(0, {0, fontMetrics().height() + spacing::large});
    if (entry.kind == EntryKind::Section)
        item->setFlags(Qt::NoItemFlags);
    m_items.emplace_back(item, &entry);
    parentItem->addChild(item);
    for (const SidebarEntry& child : entry.children)
        addItem(item, child);
    const auto expansion = m_expansionOverrides.find({entry.view, entry.jvmName});
    if (!entry.children.empty()
        && (expansion == m_expansionOverrides.end()
                ? entry.kind == EntryKind::Group || (entry.isLive && entry.children.size() > 1)
                : expansion->second))
        item->setExpanded(true);
}

void SourcesSidebar::selectEntry(const QWidget* view, const QString& jvmName)
{
    const auto matches
        = [&](const SidebarEntry& entry) { return entry.view == view && entry.jvmName == jvmName; };
    if (currentIndex().isValid() && matches(getEntry(currentIndex())))
        return;
    const QScopedValueRollback isUpdating(m_isUpdating, true);
    const auto item = std::ranges::find_if(
        m_items, [&](const auto& itemAndEntry) { return matches(*itemAndEntry.second); });
    setCurrentItem(item == m_items.end() ? nullptr : item->first);
}

const SidebarEntry& SourcesSidebar::getEntry(const QModelIndex& index) const
{
    return *m_items[index.data(Qt::UserRole).toUInt()].second;
}

bool SourcesSidebar::isClosable(const QModelIndex& index) const
{
    return index.isValid() && !index.parent().isValid() && getEntry(index).view;
}

void SourcesSidebar::drawRow(QPainter* painter, const QStyleOptionViewItem& option,
                             const QModelIndex& index) const
{
    const SidebarEntry& entry = getEntry(index);
    const QRect rowRect(spacing::small, option.rect.top(), viewport()->width() - 2 * spacing::small,
                        option.rect.height());
    const bool isSelected = selectionModel()->isSelected(index);
    const bool isHovered = entry.kind != EntryKind::Section && viewport()->underMouse()
        && rowRect.contains(viewport()->mapFromGlobal(QCursor::pos()));
    if (isSelected || isHovered)
        drawRoundedPanel(*painter, rowRect,
                         isSelected
                             ? palette().highlight().color()
                             : blendColors(palette().window().color(), palette().text().color(), 0.06F));
    painter->save();
    QRect textRect = rowRect;
    textRect.setLeft(visualRect(index).left() + spacing::small);
    if (!entry.children.empty()) {
        QStyleOption arrow;
        arrow.palette = palette();
        arrow.rect
            = {textRect.left() - indentation() + 2, rowRect.top(), indentation() - 2, rowRect.height()};
        style()->drawPrimitive(isExpanded(index) ? QStyle::PE_IndicatorArrowDown
                                                 : QStyle::PE_IndicatorArrowRight,
                               &arrow, painter);
    }
    if (entry.kind == EntryKind::Section) {
        textRect.setLeft(spacing::large);
        painter->setFont(scaleFont(font(), fontScale::caption, true));
    } else {
        makeEntryIcon(entry).paint(painter, textRect.left(), rowRect.top(), sidebarIconSize,
                                   rowRect.height());
        textRect.setLeft(textRect.left() + sidebarIconSize + 6);
    }
    if (isClosable(index) && (isSelected || isHovered)) {
        textRect.setRight(viewport()->width() - closeButtonWidth);
        makeIcon(IconShape::Close).paint(painter, textRect.right() + 3, rowRect.top(), 14, rowRect.height());
    }
    if (entry.isLive) {
        painter->setPen(getHealthColor(Health::Critical, palette()));
        painter->drawText(textRect, Qt::AlignRight | Qt::AlignVCenter, QStringLiteral("●"));
        textRect.setRight(textRect.right() - sidebarIconSize);
    }
    const bool isMuted = !entry.view || entry.kind == EntryKind::File;
    painter->setPen(palette().color(isMuted ? QPalette::PlaceholderText : QPalette::Text));
    painter->drawText(textRect, Qt::AlignVCenter | Qt::TextSingleLine,
                      painter->fontMetrics().elidedText(entry.title, Qt::ElideMiddle, textRect.width()));
    painter->restore();
}

void SourcesSidebar::mousePressEvent(QMouseEvent* event)
{
    const QModelIndex index = indexAt(event->pos());
    const bool isOnCloseButton
        = event->button() == Qt::LeftButton && event->pos().x() > viewport()->width() - closeButtonWidth;
    if (isClosable(index) && (isOnCloseButton || event->button() == Qt::MiddleButton))
        emit closeRequested(getEntry(index).view);
    else
        QTreeWidget::mousePressEvent(event);
}

} // namespace gclens
