#pragma once

#include <QIcon>
#include <QPointer>
#include <QWidget>

#include <functional>

class QAction;
class QLineEdit;
class QTreeWidget;

namespace gclens {

struct PaletteEntry {
    QString title;
    QString detail = {}; ///< For example, a shortcut.
    QIcon icon = {};
    std::function<void()> callback = {};
};

/// Returns the text of `action` without its mnemonic.
QString getActionTitle(const QAction& action);
/// Returns an entry for each enabled command in `actions` and in their menus.
QList<PaletteEntry> listMenuCommands(const QList<QAction*>& actions);
/// Returns the entries whose title contains all words of `query`. Those that start with it come first.
QList<PaletteEntry> filterEntries(QList<PaletteEntry> entries, const QString& query);

/// A search field above a list of matching entries, displayed over the top of its parent. It closes when it
/// loses the focus.
class CommandPalette : public QWidget {
    Q_OBJECT

public:
    using EntryProvider = std::function<QList<PaletteEntry>(const QString& query)>;

    explicit CommandPalette(QWidget* parent);

    void open(const QString& placeholder, EntryProvider provider);

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;

private:
    void updateEntries();
    void activateEntry(int index);
    void dismiss();

    QLineEdit* m_queryField;
    QTreeWidget* m_list;
    EntryProvider m_provider;
    QList<PaletteEntry> m_entries;
    QPointer<QWidget> m_previousFocus;
};

} // namespace gclens
