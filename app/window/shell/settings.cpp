#include "app/window/shell/settings.h"

#include <QSettings>

namespace gclens::settings {

QList<QStringList> getRecentPaths()
{
    QSettings storedSettings;
    QList<QStringList> entries;
    const int count = storedSettings.beginReadArray("recent");
    for (int index = 0; index < count; ++index) {
        storedSettings.setArrayIndex(index);
        if (const QStringList paths = storedSettings.value("paths").toStringList(); !paths.isEmpty())
            entries.append(paths);
    }
    return entries;
}

void addRecentPaths(const QStringList& paths)
{
    constexpr qsizetype maxEntryCount = 10;
    QList<QStringList> entries = getRecentPaths();
    entries.removeAll(paths);
    entries.prepend(paths);
    QSettings storedSettings;
    storedSettings.beginWriteArray("recent");
    for (int index = 0; index < std::min(entries.size(), maxEntryCount); ++index) {
        storedSettings.setArrayIndex(index);
        storedSettings.setValue("paths", entries[index]);
    }
    storedSettings.endArray();
}

std::optional<Appearance> getAppearance()
{
    const QString name = QSettings().value("theme").toString();
    if (name == u"light")
        return Appearance::Light;
    return name == u"dark" ? std::optional(Appearance::Dark) : std::nullopt;
}

void setAppearance(std::optional<Appearance> appearance)
{
    const char* themeName = appearance == Appearance::Dark ? "dark" : "light";
    QSettings().setValue("theme", appearance ? themeName : "system");
}

QByteArray getSplitterState(const QString& splitterName)
{
    return QSettings().value("layout/" + splitterName).toByteArray();
}

void setSplitterState(const QString& splitterName, const QByteArray& state)
{
    QSettings().setValue("layout/" + splitterName, state);
}

std::optional<bool> isPaneOpen(const QString& paneName)
{
    const QVariant value = QSettings().value("panes/" + paneName);
    return value.isValid() ? std::optional(value.toBool()) : std::nullopt;
}

void setPaneOpen(const QString& paneName, bool isOpen)
{
    QSettings().setValue("panes/" + paneName, isOpen);
}

QByteArray getGeometry()
{
    return QSettings().value("geometry").toByteArray();
}

void setGeometry(const QByteArray& geometry)
{
    QSettings().setValue("geometry", geometry);
}

} // namespace gclens::settings
