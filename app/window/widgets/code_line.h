#pragma once

#include <QRegularExpression>
#include <QWidget>

class QLabel;
class QToolButton;

namespace gclens {

/// Copies `text` to the clipboard, and confirms it in the status bar of the window that contains `source`.
void copyToClipboard(QWidget* source, const QString& text);

/// Matches each quoted command in `text`, and each JVM option without the punctuation that follows it. The
/// last capture group of a match is the code.
QRegularExpressionMatchIterator findCodeInText(const QString& text);

/// Creates a button without text, whose tooltip and accessible name are `name`.
QToolButton* makeIconButton(const QIcon& icon, const QString& name);

/// A command or JVM flags in a monospace font, with a button that copies them.
class CodeLine : public QWidget {
    Q_OBJECT

public:
    explicit CodeLine(const QString& code = {}, QWidget* parent = nullptr);

    const QString& getCode() const { return m_code; }
    void setCode(const QString& code);

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    QString m_code;
    QLabel* m_label;
};

/// Inserts word joiners, so that lines break only at the spaces of `code`, and not within a flag.
QString preventLineBreaks(const QString& code);
constexpr QChar wordJoiner(0x2060);

} // namespace gclens
