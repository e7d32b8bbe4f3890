#include "app/window/widgets/note_label.h"

#include "app/window/widgets/code_line.h"
#include "app/window/widgets/icons.h"
#include "app/window/widgets/styling.h"

#include <QBoxLayout>
#include <QMenu>
#include <QToolButton>

namespace gclens {
namespace {

/// Consecutive flags are one item.
QStringList listCodeItems(const QString& text)
{
    QStringList items;
    qsizetype previousEnd = -1;
    for (const QRegularExpressionMatch& match : findCodeInText(text)) {
        const QString code = match.captured(match.lastCapturedIndex());
        if (previousEnd > 0 && match.capturedStart() == previousEnd + 1 && text[previousEnd] == u' ')
            items.back() += u' ' + code;
        else
            items.append(code);
        previousEnd = match.capturedEnd();
    }
    items.removeDuplicates();
    return items;
}

} // namespace

NoteLabel::NoteLabel(const QString& labelName, QWidget* parent)
    : QWidget(parent)
    , m_label(makeParagraphLabel())
    , m_copyButton(makeIconButton(makeIcon(IconShape::Copy), tr("Copy")))
{
    m_label->setObjectName(labelName);
    m_copyButton->setObjectName(labelName + QStringLiteral("-copy"));
    m_copyButton->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
    QBoxLayout* rowLayout = makeBoxLayout(Qt::Horizontal, this);
    rowLayout->setSpacing(spacing::medium);
    rowLayout->addWidget(m_label, 1);
    rowLayout->addWidget(m_copyButton);
    m_copyButton->hide();
    connect(m_copyButton, &QToolButton::clicked, this, &NoteLabel::copyCode);
}

QString NoteLabel::getText() const
{
    return m_label->text().remove(wordJoiner);
}

void NoteLabel::setText(const QString& text)
{
    m_codeItems = listCodeItems(text);
    QString displayedText = text;
    for (const QString& code : std::as_const(m_codeItems))
        displayedText.replace(code, preventLineBreaks(code));
    m_label->setText(displayedText);
    // A selection would include the word joiners.
    m_label->setTextInteractionFlags(m_codeItems.isEmpty() ? Qt::TextSelectableByMouse
                                                           : Qt::NoTextInteraction);
    m_copyButton->setText(m_codeItems.size() > 1 ? tr("Copy ▾") : tr("Copy"));
    m_copyButton->setToolTip(formatPlainToolTip(m_codeItems.join(u'\n')));
    m_copyButton->setHidden(m_codeItems.isEmpty());
}

void NoteLabel::copyCode()
{
    if (m_codeItems.size() == 1) {
        copyToClipboard(this, m_codeItems.front());
        return;
    }
    auto* menu = new QMenu(this);
    menu->setAttribute(Qt::WA_DeleteOnClose);
    for (const QString& code : std::as_const(m_codeItems))
        menu->addAction(escapeMnemonics(code), this, [this, code] { copyToClipboard(this, code); });
    menu->popup(m_copyButton->mapToGlobal(m_copyButton->rect().bottomLeft()));
}

} // namespace gclens
