// The MainWindow methods for the toolbar and the command palette.
#include "app/window/live/capture_controller.h"
#include "app/window/live/gc_logging_controller.h"
#include "app/window/live/live_controller.h"
#include "app/window/log/log_page.h"
#include "app/window/shell/load_indicator.h"
#include "app/window/shell/main_window.h"
#include "app/window/shell/source_view.h"
#include "app/window/widgets/flat_style.h"
#include "app/window/widgets/icons.h"
#include "app/window/widgets/styling.h"
#include "charts/chart_view.h"
#include "charts/gc/time_range_parser.h"

#include <QMenuBar>
#include <QPainter>
#include <QToolBar>
#include <QToolButton>

namespace gclens {
namespace {

/// Looks like a search field, and opens the command palette.
class SearchButton : public QToolButton {
public:
    QSize sizeHint() const override
    {
        return {fontMetrics().averageCharWidth() * 50, fontMetrics().height() + spacing::large};
    }

protected:
    void paintEvent(QPaintEvent* /*event*/) override
    {
        QPainter painter(this);
        drawRoundedPanel(painter, rect(), palette().base().color(),
                         (underMouse() ? palette().dark() : palette().mid()).color());
        icon().paint(&painter, spacing::medium, 0, 16, height());
        const QRect textRect = rect().adjusted(16 + 2 * spacing::medium, 0, -spacing::medium, 0);
        painter.setPen(palette().placeholderText().color());
        painter.drawText(textRect, Qt::AlignVCenter, MainWindow::tr("Time, JVM or command"));
        painter.drawText(textRect, Qt::AlignVCenter | Qt::AlignRight,
                         defaultAction()->shortcut().toString(QKeySequence::NativeText));
    }
};

/// A red badge while it is checked.
class LiveButton : public QToolButton {
protected:
    void paintEvent(QPaintEvent* event) override
    {
        if (!isChecked()) {
            QToolButton::paintEvent(event);
            return;
        }
        QPainter painter(this);
        drawRoundedPanel(painter, rect(), QColor::fromRgb(0xc62f12));
        painter.setPen(Qt::white);
        painter.setFont(scaleFont(font(), 1, true));
        painter.drawText(rect(), Qt::AlignCenter, text());
    }
};

QWidget* makeExpandingSpacer()
{
    auto* spacer = new QWidget;
    spacer->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Preferred);
    return spacer;
}

} // namespace

void MainWindow::addToolBarButtons()
{
    QToolBar* toolBar = addToolBar(tr("Toolbar"));
    toolBar->setMovable(false);
    // An empty `text` gives a button with only an icon.
    const auto addButton = [&](const char* name, QAction* action, IconShape shape, const QString& text,
                               QToolButton* button = new QToolButton) {
        action->setIcon(makeIcon(shape));
        action->setIconVisibleInMenu(!action->isCheckable());
        action->setIconText(text);
        if (!action->shortcut().isEmpty())
            action->setToolTip(tr("%1 (%2)").arg(getActionTitle(*action),
                                                 action->shortcut().toString(QKeySequence::NativeText)));
        button->setObjectName(QLatin1String(name));
        button->setDefaultAction(action);
        button->setAutoRaise(true);
        button->setPopupMode(QToolButton::InstantPopup);
        button->setToolButtonStyle(text.isEmpty() ? Qt::ToolButtonIconOnly : Qt::ToolButtonTextBesideIcon);
        return toolBar->addWidget(button);
    };
    const auto makeMenuAction
        = [this](const QString& toolTip, QMenu* menu, QList<QAction*>* actionGroup = nullptr) {
              auto* action = new QAction(toolTip, this);
              // QAction::setMenu() would make this action the menu's own, which is in the menu bar.
              connect(action, &QAction::triggered, menu, [action, menu] {
                  const auto* button = qobject_cast<QWidget*>(action->associatedObjects().front());
                  menu->popup(button->mapToGlobal(button->rect().bottomLeft()));
              });
              if (actionGroup)
                  actionGroup->append(action);
              return action;
          };
    addButton("open", m_actions.open, IconShape::Open, tr("Open"));
    addButton("attach", makeMenuAction(tr("Watch a running JVM"), m_liveController->getAttachMenu()),
              IconShape::Attach, tr("Attach ▾"));
    m_actions.capture
        = makeMenuAction(tr("Take thread dumps, a recording or a heap dump from the attached JVM"),
                         m_liveController->getCaptureController().getMenu());
    addButton("capture", m_actions.capture, IconShape::Capture, tr("Capture ▾"));
    m_actions.gcLoggingButton = addButton(
        "gc-logging", m_liveController->getGcLoggingController().getAction(), IconShape::File, tr("GC log"));
    addButton(
        "compare",
        makeMenuAction(tr("Compare two JVMs or ranges"), m_actions.compareMenu, &m_actions.requiringSource),
        IconShape::Compare, tr("Compare ▾"));
    addButton("report", m_actions.report, IconShape::Report, tr("Report"));
    toolBar->addSeparator();
    addButton("search-commands", m_actions.commandPalette, IconShape::Search, {}, new SearchButton);
    toolBar->addWidget(makeExpandingSpacer());
    m_actions.range = makeMenuAction(tr("Visible time range"), m_actions.rangeMenu, &m_actions.requiringPage);
    addButton("range", m_actions.range, IconShape::Clock, tr("Time range ▾"));
    addButton("follow", m_actions.follow, IconShape::Live, tr("Follow"), new LiveButton);
    toolBar->addSeparator();
    addButton("toggle-sidebar", m_actions.sidebar, IconShape::LeftPane, {});
    addButton("toggle-bottom-pane", m_actions.bottomPane, IconShape::BottomPane, {});
    addButton("toggle-side-pane", m_actions.sidePane, IconShape::RightPane, {});
}

void MainWindow::updateActions()
{
    const SourceView* source = getCurrentSource();
    const LogPage* page = getCurrentPage();
    const bool lacksLog = page && !page->getDocument()->getInstance().hasGcLog();
    const auto isAvailable = [&](QAction* action) {
        return !m_loadIndicator->isLoading() && (!lacksLog || m_actions.independentOfLog.contains(action));
    };
    for (QAction* action : std::as_const(m_actions.requiringPage))
        action->setEnabled(page && isAvailable(action));
    for (QAction* action : std::as_const(m_actions.requiringSource))
        action->setEnabled(source && isAvailable(action));
    m_liveController->updateActions();
    m_actions.capture->setEnabled(m_liveController->findCurrentJvm() != nullptr);
    m_actions.gcLoggingButton->setVisible(m_actions.capture->isEnabled());
    m_actions.sidebar->setEnabled(m_views->count() > 0);
    m_actions.wallClock->setChecked(page && page->getDocument()->charts.getAxis().hasDates()
                                    && page->getTimeline().getOptions().wallClock);
    m_actions.follow->setChecked(source && source->isFollowing());
    m_actions.follow->setIconText(m_actions.follow->isChecked() ? tr("● LIVE") : tr("Follow"));
    m_actions.sidePane->setChecked(page && page->getPanes().isPaneOpen(Pane::Side));
    m_actions.bottomPane->setChecked(page && page->getPanes().isPaneOpen(Pane::Bottom));
    m_actions.range->setIconText(
        tr("%1 ▾").arg(page ? page->getNavigator().formatRange() : tr("Time range")));
}

void MainWindow::openCommandPalette()
{
    QList<PaletteEntry> entries;
    const auto addSourceEntry = [&](const SidebarEntry& entry) {
        entries.append({entry.title, entry.kind == SidebarEntry::Kind::Jvm ? tr("JVM") : tr("Group"),
                        makeEntryIcon(entry),
                        [this, view = entry.view, jvmName = entry.jvmName] { showView(view, jvmName); }});
    };
    for (SourceView* source : m_views->findChildren<SourceView*>(Qt::FindDirectChildrenOnly)) {
        const SidebarEntry entry = source->getSidebarEntry();
        addSourceEntry(entry);
        if (entry.kind == SidebarEntry::Kind::Group)
            std::ranges::for_each(entry.children, addSourceEntry);
    }
    entries += listMenuCommands(menuBar()->actions());
    m_commandPalette->open(
        tr("Type a time (07:47), a JVM or a command"), [this, entries](const QString& query) {
            QList<PaletteEntry> matches = filterEntries(entries, query);
            // Commands and JVM names can contain digits too, so a time error is shown only instead of no
            // match.
            if (getCurrentPage() && !query.isEmpty() && query.front().isDigit()) {
                if (PaletteEntry time = makeTimeEntry(query); time.callback || matches.isEmpty())
                    matches.prepend(std::move(time));
            }
            return matches;
        });
}

void MainWindow::openTimePalette()
{
    const TimeAxis& axis = getCurrentPage()->getDocument()->charts.getAxis();
    const QString hint = axis.usesEventNumbers() ? tr("Event numbers: 100, or 100 to 200")
        : axis.hasDates() ? tr("For example: 07:47, 2027-01-03 07:47, 07:42 to 07:52, 35h to 40h")
                          : tr("Uptime, for example: 90s, 35h to 40h");
    m_commandPalette->open(tr("Go to a time or a range"), [this, hint](const QString& query) {
        return QList{query.isEmpty() || !getCurrentPage() ? PaletteEntry{hint} : makeTimeEntry(query)};
    });
}

PaletteEntry MainWindow::makeTimeEntry(const QString& query) const
{
    try {
        parseTimeRange(getCurrentPage()->getDocument()->charts.getAxis(), query.toStdString());
    } catch (const SelectionError& error) {
        return {toQString(error.what()), {}, makeHealthIcon(Health::Unrated)};
    }
    return {tr("Go to %1").arg(query), tr("Selects the longest pause"), makeIcon(IconShape::Clock),
            [page = QPointer(getCurrentPage()), query] {
                if (page)
                    page->goToTime(query);
            }};
}

} // namespace gclens
