#pragma once

#include "workspace/incident/jvm_diagnosis.h"

#include <QWidget>

class QPushButton;

namespace gclens {

/// A button for each link of a verdict, and one for the capture that a running JVM can add. Hidden without
/// any.
class EvidenceBar : public QWidget {
    Q_OBJECT

public:
    EvidenceBar();

    /// `missingLink` is null unless the JVM is running.
    void showLinks(const JvmDiagnosis& diagnosis, const MissingLink* missingLink);

signals:
    void evidenceRequested(const gclens::Finding& finding, const gclens::Artifact* origin);
    void captureRequested(gclens::live::CaptureKind kind);

private:
    std::vector<ChainLink> m_links;
    QList<QPushButton*> m_linkButtons;
    QPushButton* m_captureButton;
    live::CaptureKind m_captureKind{};
};

} // namespace gclens
