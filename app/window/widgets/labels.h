#pragma once

#include "app/window/widgets/note_label.h"
#include "logparse/analysis/health.h"

#include <QLabel>

namespace gclens {

/// One line of plain text that is elided if it does not fit, and then has a tooltip. It can have a status
/// colour and icon.
class StatusLabel : public QLabel {
    Q_OBJECT

public:
    explicit StatusLabel(double scale = 1, bool bold = false);

    Health getHealth() const { return m_health; }
    /// A warning or a critical status also gets an icon after the text.
    void setHealth(Health health);
    /// Includes the icon.
    int getTextWidth() const;
    QSize minimumSizeHint() const override;

protected:
    bool event(QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;

private:
    Health m_health = Health::Unrated;
};

/// A wrapped sentence on a background in its status colour, after the status icon.
class StatusBanner : public QWidget {
    Q_OBJECT

public:
    /// `labelName` is the object name of the label.
    explicit StatusBanner(const char* labelName, QWidget* parent = nullptr);

    Health getHealth() const { return m_health; }
    QString getText() const { return m_label->getText(); }
    void showStatus(Health health, const QString& text);
    void addButton(QWidget* button);

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    Health m_health = Health::Unrated;
    NoteLabel* m_label;
};

} // namespace gclens
