#include "app/window/log/evidence_bar.h"

#include "app/window/widgets/styling.h"
#include "live/capture.h"
#include "logparse/model/source_path.h"

#include <QBoxLayout>
#include <QPushButton>

namespace gclens {

EvidenceBar::EvidenceBar()
    : m_captureButton(new QPushButton)
{
    m_captureButton->setObjectName(QStringLiteral("capture-missing-link"));
    connect(m_captureButton, &QPushButton::clicked, this, [this] { emit captureRequested(m_captureKind); });
    QBoxLayout* rowLayout = makeBoxLayout(Qt::Horizontal, this);
    rowLayout->setSpacing(spacing::small);
    rowLayout->addWidget(m_captureButton);
    rowLayout->addStretch();
    setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed); // Long file names must not widen the window.
}

void EvidenceBar::showLinks(const JvmDiagnosis& diagnosis, const MissingLink* missingLink)
{
    m_links.clear();
    for (const ChainLink* link : diagnosis.listStatedLinks())
        m_links.push_back(*link);
    // The buttons are reused, so that one keeps the focus while a followed log grows.
    for (qsizetype index = m_linkButtons.size(); index < std::ssize(m_links); ++index) {
        auto* button = new QPushButton;
        button->setObjectName(QStringLiteral("evidence-%1").arg(index + 1));
        connect(button, &QPushButton::clicked, this, [this, index] {
            const ChainLink link
                = m_links[static_cast<std::size_t>(index)]; // A receiver can replace `m_links`.
            emit evidenceRequested(link.finding, link.origin.get());
        });
        static_cast<QBoxLayout*>(layout())->insertWidget(static_cast<int>(index), button);
        m_linkButtons.append(button);
    }
    for (std::size_t index = 0; QPushButton* button : std::as_const(m_linkButtons)) {
        button->setVisible(index < m_links.size());
        if (index >= m_links.size())
            continue;
        const ChainLink& link = m_links[index++];
        const std::vector<Evidence>& evidence = link.finding.evidence;
        const QString fileName
            = evidence.empty() ? QString() : toQString(getSourceFileName(evidence.front().sourceName));
        button->setText(QStringLiteral("[%1] %2").arg(index).arg(
            escapeMnemonics(fontMetrics().elidedText(fileName, Qt::ElideMiddle, 180))));
        button->setToolTip(formatPlainToolTip(toQString(link.text + '\n' + link.formatCitation())));
        button->setAccessibleDescription(toQString(link.text));
    }
    m_captureButton->setVisible(missingLink != nullptr);
    if (missingLink) {
        m_captureKind = missingLink->captureKind.value_or(m_captureKind);
        m_captureButton->setText(tr("%1: capture the %2")
                                     .arg(toQString(missingLink->purpose),
                                          toQString(live::getDescriptor(m_captureKind).description)));
    }
    setHidden(m_links.empty() && !missingLink);
}

} // namespace gclens
