#pragma once

#include "app/report/artifact_digest.h"
#include "app/window/shell/background.h"
#include "app/window/shell/document.h"

#include <QObject>

namespace gclens {

class DumpLoader;

/// Analyses the artifacts of one JVM off the GUI thread, and combines their findings with those of its log.
class JvmFindings : public QObject {
    Q_OBJECT

public:
    JvmFindings(DocumentPtr document, QObject* parent);
    ~JvmFindings() override;
    Q_DISABLE_COPY_MOVE(JvmFindings)

    const DocumentPtr& getDocument() const { return m_document; }
    /// Analyses only the artifacts that the previous document did not have.
    void setDocument(DocumentPtr document);

    /// Its verdict names the artifacts that are still being analysed.
    const JvmDiagnosis& getDiagnosis() const { return m_diagnosis; }
    /// Returns the digests that are ready.
    const std::vector<ArtifactDigest>& getDigests() const { return m_digests; }
    /// Returns the warnings about the input, except those that the Heap page shows.
    QStringList listWarnings() const;
    /// Only the last dump is analysed unasked, as each takes much memory.
    QList<DumpLoader*> listDumpLoaders() const;

signals:
    void diagnosisChanged();

private:
    struct Entry {
        std::shared_ptr<const Artifact> artifact;
        DumpLoader* dumpLoader = nullptr;
        std::optional<ArtifactDigest> digest = std::nullopt;
        QString error = {};
    };

    void startAnalysis(Entry& entry);
    void updateDiagnosis();
    void setDiagnosis(JvmDiagnosis diagnosis);

    DocumentPtr m_document;
    std::vector<Entry> m_entries;
    std::vector<ArtifactDigest> m_digests;
    JvmDiagnosis m_diagnosis;
    LatestResultTask<JvmDiagnosis> m_diagnosisTask;
    std::stop_source m_stopSource;
};

} // namespace gclens
