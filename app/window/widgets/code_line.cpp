#include "app/window/widgets/code_line.h"

#include "app/window/widgets/flat_style.h"
#include "app/window/widgets/icons.h"
#include "app/window/widgets/styling.h"

#include <QBoxLayout>
#include <QClipboard>
#include <QGuiApplication>
#include <QPainter>
#include <QStatusTipEvent>
#include <QTimer>
#include <QToolButton>

namespace gclens {

void copyToClipboard(QWidget* source, const QString& text)
{
    QGuiApplication::clipboard()->setText(text);
    QStatusTipEvent tip(CodeLine::tr("Copied %1").arg(text));
    QCoreApplication::sendEvent(source, &tip);
}

QRegularExpressionMatchIterator findCodeInText(const QString& text)
{
    static const QRegularExpression pattern(QStringLiteral(
        R"re("((?:jcmd|jmap|jstack|jstat|jinfo|gclens) [^"]+)"|(?<![\w-])(-(?:X|D[a-z]|verbose:)[^\s()";]*[\w*]))re"));
    return pattern.globalMatch(text);
}

QToolButton* makeIconButton(const QIcon& icon, const QString& name)
{
    auto* button = new QToolButton;
    button->setIcon(icon);
    button->setAutoRaise(true);
    button->setToolTip(name);
    button->setAccessibleName(name);
    return button;
}

QString preventLineBreaks(const QString& code)
{
    QString result;
    for (const QChar character : code) {
        result += character;
        if (QStringView(u"-:/,").contains(character))
            result += wordJoiner;
    }
    return result;
}

CodeLine::CodeLine(const QString& code, QWidget* parent)
    : QWidget(parent)
    , m_label(makeParagraphLabel())
{
    m_label->setFont(getMonospaceFont());
    m_label->setTextInteractionFlags(Qt::NoTextInteraction); // A selection would include the word joiners.
    m_label->setContentsMargins(spacing::medium, spacing::small, spacing::small, spacing::small);
    QToolButton* button = makeIconButton(makeIcon(IconShape::Copy), tr("Copy"));
    connect(button, &QToolButton::clicked, this, [this, button] {
        copyToClipboard(this, m_code);
        button->setIcon(makeIcon(IconShape::Check));
        QTimer::singleShot(std::chrono::seconds(2), button,
                           [button] { button->setIcon(makeIcon(IconShape::Copy)); });
    });
    QBoxLayout* rowLayout = makeBoxLayout(Qt::Horizontal, this);
    rowLayout->setContentsMargins(1, 1, 1, 1);
    rowLayout->addWidget(m_label, 1);
    rowLayout->addWidget(button, 0, Qt::AlignTop);
    setCode(code);
}

void CodeLine::setCode(const QString& code)
{
    m_code = code;
    m_label->setText(preventLineBreaks(code));
}

void CodeLine::paintEvent(QPaintEvent* /*event*/)
{
    QPainter painter(this);
    drawRoundedPanel(painter, rect(), palette().window().color(), palette().mid().color());
}

} // namespace gclens
