#include "app/window/log/jvm_header.h"

#include "app/report/gc_report.h"
#include "app/report/verdict_report.h"
#include "app/window/log/evidence_bar.h"
#include "app/window/log/jvm_findings.h"
#include "app/window/widgets/styling.h"
#include "core/formatting.h"

#include <QBoxLayout>
#include <QToolButton>

namespace gclens {
namespace {

/// Returns "JDK 21 G1 · 4 GB max heap · 4 CPUs · 2 h 14 min", without the values that the log lacks,
/// and then the kinds of the other artifacts.
QString formatJvmDescription(const Document& document)
{
    const Statistics& statistics = document.statistics;
    QStringList parts{document.getInstance().hasGcLog() ? toQString(describeJvm(statistics)) : QString()};
    if (statistics.maxHeap.hasValue())
        parts.append(JvmHeader::tr("%1 max heap").arg(toQString(formatBytes(statistics.maxHeap))));
    if (!document.view.getRuns().empty()) {
        const JvmInfo& jvm = document.view.getRuns().back()->jvm;
        if (jvm.cpuCount.hasValue())
            parts.append(toQString(formatCount(jvm.cpuCount, "CPU")));
        if (jvm.physicalMemory.hasValue())
            parts.append(JvmHeader::tr("%1 memory").arg(toQString(formatBytes(jvm.physicalMemory))));
    }
    if (statistics.runCount > 1)
        parts.append(toQString(formatCount(statistics.runCount, "run")));
    if (document.hasEvents())
        parts.append(toQString(formatLogDuration(statistics)));
    for (const auto& artifact : document.getInstance().artifacts) {
        if (const ArtifactReporter* reporter = findReporter(*artifact))
            parts.append(toQString(reporter->label));
    }
    parts.removeDuplicates();
    parts.removeAll(QString());
    return parts.join(u"  ·  ");
}

} // namespace

JvmHeader::JvmHeader(const JvmFindings& findings)
    : m_nameLabel(new StatusLabel(fontScale::title, true))
    , m_descriptionLabel(new StatusLabel)
    , m_verdict(new StatusBanner("verdict"))
    , m_findingsButton(new QToolButton)
    , m_evidenceBar(new EvidenceBar)
{
    m_nameLabel->setObjectName(QStringLiteral("jvm-name"));
    m_nameLabel->setMaximumWidth(fontMetrics().averageCharWidth() * 80);
    m_descriptionLabel->setObjectName(QStringLiteral("jvm-description"));
    m_descriptionLabel->setForegroundRole(QPalette::PlaceholderText);
    m_findingsButton->setObjectName(QStringLiteral("show-findings"));
    m_findingsButton->setAutoRaise(true);
    m_findingsButton->setFont(scaleFont(font(), 1, true));
    m_verdict->addButton(m_findingsButton);
    connect(m_findingsButton, &QToolButton::clicked, this, &JvmHeader::findingsRequested);

    QBoxLayout* titleLayout = makeBoxLayout(Qt::Horizontal);
    titleLayout->setSpacing(spacing::large);
    titleLayout->addWidget(m_nameLabel);
    titleLayout->addWidget(m_descriptionLabel, 1);
    QBoxLayout* columnLayout = makeBoxLayout(Qt::Vertical, this);
    columnLayout->setContentsMargins(spacing::large, spacing::medium, spacing::large, 0);
    columnLayout->setSpacing(6);
    columnLayout->addLayout(titleLayout);
    columnLayout->addWidget(m_verdict);
    columnLayout->addWidget(m_evidenceBar);
    connect(&findings, &JvmFindings::diagnosisChanged, this, [this, &findings] { showFindings(findings); });
    showFindings(findings);
}

void JvmHeader::showFindings(const JvmFindings& findings)
{
    const Document& document = *findings.getDocument();
    const JvmDiagnosis& diagnosis = findings.getDiagnosis();
    const std::size_t findingCount = diagnosis.findings.size();
    m_nameLabel->setText(document.name);
    m_descriptionLabel->setText(formatJvmDescription(document));
    const std::optional<MissingLink>& missingLink = diagnosis.missingLink;
    const bool canCapture = missingLink && missingLink->captureKind && document.hasArtifact("running-jvm");
    m_verdict->showStatus(
        evaluateHealth(diagnosis),
        toQString(addLinkNumbers(canCapture ? diagnosis.conclusion : diagnosis.verdict, diagnosis)));
    m_evidenceBar->showLinks(diagnosis, canCapture ? &*missingLink : nullptr);
    m_findingsButton->setText(toQString(formatCount(findingCount, "finding")) + QStringLiteral(" ›"));
    m_findingsButton->setVisible(findingCount > 0);
}

} // namespace gclens
