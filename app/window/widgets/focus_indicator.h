#pragma once

#include <QPointer>
#include <QWidget>

namespace gclens {

/// Outlines the focus widget, in any window of the application, from a Tab key press until the next click.
/// Unlike a style's focus rectangle, it also works for charts and other custom widgets.
class FocusIndicator : public QObject {
    Q_OBJECT

public:
    explicit FocusIndicator(QObject* parent);

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    void updateRing();

    QPointer<QWidget> m_ring; ///< A child of the focus widget's window.
    bool m_isKeyboardNavigation = false;
};

} // namespace gclens
