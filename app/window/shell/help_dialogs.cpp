#include "app/window/shell/help_dialogs.h"

#include "app/window/shell/command_palette.h"
#include "app/window/shell/main_window.h"
#include "app/window/welcome/logging_help.h"
#include "app/window/widgets/report_text_view.h"
#include "app/window/widgets/styling.h"

#include <QBoxLayout>
#include <QDialog>
#include <QDialogButtonBox>
#include <QMenu>

namespace gclens {
namespace {

void openHelpDialog(const QString& title, QWidget* content, QSize size, QWidget* parent)
{
    auto* dialog = new QDialog(parent);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setWindowTitle(title);
    setBackground(dialog, QPalette::Base);
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Close);
    QObject::connect(buttons, &QDialogButtonBox::rejected, dialog, &QDialog::reject);
    auto* columnLayout = new QVBoxLayout(dialog);
    columnLayout->addWidget(content, 1);
    columnLayout->addWidget(buttons);
    dialog->resize(size.boundedTo(parent->size()));
    dialog->open();
}

void appendShortcutRows(TextTable& table, const QMenu& menu)
{
    for (const QAction* action : menu.actions()) {
        if (action->menu())
            appendShortcutRows(table, *action->menu());
        else if (!action->shortcut().isEmpty())
            table.rows.push_back({{getActionTitle(*action).toStdString()},
                                  {action->shortcut().toString(QKeySequence::NativeText).toStdString()}});
    }
}

TextTable buildTimelineShortcutTable()
{
    const std::pair<QString, QString> gestures[] = {
        {MainWindow::tr("Zoom"), MainWindow::tr("Wheel, + and -")},
        {MainWindow::tr("Pan"), MainWindow::tr("Drag, Left and Right")},
        {MainWindow::tr("Select a range"), MainWindow::tr("Shift-drag, right-drag")},
        {MainWindow::tr("Show all"), MainWindow::tr("Double-click, Home")},
        {MainWindow::tr("Select an event"), MainWindow::tr("Click")},
        {MainWindow::tr("Show or hide a series"), MainWindow::tr("Click its legend entry")},
        {MainWindow::tr("Move the crosshair; select its event"),
         MainWindow::tr("Shift+Left and Shift+Right; Enter")},
        {MainWindow::tr("Zoom to the selected event"), MainWindow::tr("Z")},
        {MainWindow::tr("Previous or next track"), MainWindow::tr("Up and Down")},
        {MainWindow::tr("Add or remove a track"), MainWindow::tr("Insert or A; Delete")},
        {MainWindow::tr("Move a track"), MainWindow::tr("Drag its header, Ctrl+Up and Ctrl+Down")},
        {MainWindow::tr("Resize a track"), MainWindow::tr("Drag its bottom edge, Shift+Up and Shift+Down")},
        {MainWindow::tr("Collapse a track; track menu"), MainWindow::tr("Space; T")},
    };
    TextTable table;
    for (const auto& [title, gesture] : gestures)
        table.rows.push_back({{title.toStdString()}, {gesture.toStdString()}});
    return table;
}

} // namespace

void showShortcutsDialog(const QList<QAction*>& menuActions, QWidget* parent)
{
    std::vector<ReportBlock> blocks;
    const auto addSection = [&](const QString& title, TextTable table) {
        blocks.emplace_back(
            ReportParagraph{.text = title.toStdString(), .style = ReportParagraph::Style::Headline});
        blocks.emplace_back(std::move(table));
    };
    addSection(MainWindow::tr("Timeline"), buildTimelineShortcutTable());
    for (const QAction* menuAction : menuActions) {
        TextTable table;
        appendShortcutRows(table, *menuAction->menu());
        addSection(getActionTitle(*menuAction), std::move(table));
    }
    auto* view = new ReportTextView(MainWindow::tr("Keyboard shortcuts"));
    view->setObjectName(QStringLiteral("shortcuts"));
    view->showBlocks(std::move(blocks));
    openHelpDialog(view->accessibleName(), view, {520, 680}, parent);
}

void showLoggingDialog(QWidget* parent)
{
    openHelpDialog(MainWindow::tr("Enable GC logging"), makeLoggingHelp(), {760, 280}, parent);
}

void showAboutDialog(QWidget* parent)
{
    auto* content = new QWidget;
    auto* logo = new QLabel;
    logo->setPixmap(QIcon(QStringLiteral(":/gclens.svg")).pixmap(64));
    QLabel* title = makePlainLabel(QStringLiteral("gclens " GCLENS_VERSION), fontScale::display, true);
    title->setObjectName(QStringLiteral("version"));
    auto* grid = new QGridLayout(content);
    grid->setHorizontalSpacing(2 * spacing::large);
    grid->addWidget(logo, 0, 0, 2, 1, Qt::AlignTop);
    grid->addWidget(title, 0, 1);
    grid->addWidget(
        makeParagraphLabel(
            MainWindow::tr(
                "An analyser for JVM garbage collection logs. It works offline.\n\nBuilt with Qt %1 and "
                "QCustomPlot, whose licence (GPL-3.0-or-later) applies to this binary.")
                .arg(QLatin1String(qVersion()))),
        1, 1, Qt::AlignTop);
    grid->setColumnStretch(1, 1);
    grid->setRowStretch(1, 1);
    openHelpDialog(MainWindow::tr("About gclens"), content, {500, 210}, parent);
}

} // namespace gclens
