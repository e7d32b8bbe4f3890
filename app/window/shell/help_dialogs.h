#pragma once

#include <QWidget>

// Each function opens a dialog that is deleted when it is closed.
namespace gclens {

/// Lists the shortcuts of the commands in `menuActions`, and the mouse and keys of the timeline.
void showShortcutsDialog(const QList<QAction*>& menuActions, QWidget* parent);
void showLoggingDialog(QWidget* parent);
void showAboutDialog(QWidget* parent);

} // namespace gclens
