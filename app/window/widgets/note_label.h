#pragma once

#include <QWidget>

class QLabel;
class QToolButton;

namespace gclens {

/// Wrapped plain text. If it contains commands or JVM flags, a button beside it copies them.
class NoteLabel : public QWidget {
    Q_OBJECT

public:
    /// `labelName` is the object name of the label.
    explicit NoteLabel(const QString& labelName, QWidget* parent = nullptr);

    QString getText() const;
    void setText(const QString& text);

private:
    void copyCode();

    QLabel* m_label;
    QToolButton* m_copyButton;
    QStringList m_codeItems;
};

} // namespace gclens
