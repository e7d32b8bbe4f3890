#pragma once

#include "charts/chart_options.h"

#include <QStringList>

// Persistent window settings. Later releases must remain able to read the stored keys and values.
namespace gclens::settings {

/// Most recent first. Each entry lists the paths that were opened together.
QList<QStringList> getRecentPaths();
void addRecentPaths(const QStringList& paths);

/// std::nullopt selects the system theme.
std::optional<Appearance> getAppearance();
void setAppearance(std::optional<Appearance> appearance);

/// Returns the saved state of the splitter with the object name `splitterName`.
QByteArray getSplitterState(const QString& splitterName);
void setSplitterState(const QString& splitterName, const QByteArray& state);

/// Returns std::nullopt if the user has never opened or closed the pane.
std::optional<bool> isPaneOpen(const QString& paneName);
void setPaneOpen(const QString& paneName, bool isOpen);

QByteArray getGeometry();
void setGeometry(const QByteArray& geometry);

} // namespace gclens::settings
