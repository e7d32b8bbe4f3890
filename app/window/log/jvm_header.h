#pragma once

#include "app/window/widgets/labels.h"

class QToolButton;

namespace gclens {

class EvidenceBar;
class JvmFindings;

/// Shows the name of a JVM, its JDK, collector, heap and CPUs, and its verdict.
class JvmHeader : public QWidget {
    Q_OBJECT

public:
    explicit JvmHeader(const JvmFindings& findings);

    EvidenceBar& getEvidenceBar() const { return *m_evidenceBar; }

signals:
    void findingsRequested();

private:
    void showFindings(const JvmFindings& findings);

    StatusLabel* m_nameLabel;
    StatusLabel* m_descriptionLabel;
    StatusBanner* m_verdict;
    QToolButton* m_findingsButton;
    EvidenceBar* m_evidenceBar;
};

} // namespace gclens
