#pragma once

#include <QTabWidget>

namespace gclens {

/// A tab widget without a frame, whose tab bar is underlined across its full width.
class TabbedPane : public QTabWidget {
    Q_OBJECT

public:
    TabbedPane(const char* objectName, const QString& accessibleName);

    /// Adds a button at the end of the tab bar that emits closeRequested().
    void addCloseButton();

signals:
    void closeRequested();

protected:
    void paintEvent(QPaintEvent* event) override;
};

} // namespace gclens
