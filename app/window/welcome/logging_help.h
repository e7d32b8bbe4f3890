#pragma once

#include <QWidget>

namespace gclens {

/// Creates tabs that show, for each family of JVMs, the flags for a rotated GC log and how to enable logging
/// without a restart.
QWidget* makeLoggingHelp();

/// Creates the replacement for a page whose input has no GC events. `reason` is one sentence.
QWidget* makeMissingLogPage(const QString& reason);

/// Creates the replacement for a page whose artifact is missing. Each step is a sentence, and a command or a
/// flag that may be null.
QWidget* makeMissingArtifactPage(const QString& title, const QList<std::pair<QString, const char*>>& steps);

/// Returns a scroll area that centres `content`, which is at most `maxWidth` pixels wide.
QWidget* makeCenteredPage(QWidget* content, int maxWidth);

} // namespace gclens
