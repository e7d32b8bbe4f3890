#include "app/window/log/jvm_findings.h"

#include "app/window/heap/dump_loader.h"
#include "app/window/widgets/styling.h"
#include "logparse/model/source_path.h"

namespace gclens {

JvmFindings::JvmFindings(DocumentPtr document, QObject* parent)
    : QObject(parent)
    , m_diagnosisTask(this, std::bind_front(&JvmFindings::setDiagnosis, this))
{
    setDocument(std::move(document));
}

JvmFindings::~JvmFindings()
{
    m_stopSource.request_stop();
}

void JvmFindings::setDocument(DocumentPtr document)
{
    m_document = std::move(document);
    const ArtifactList& artifacts = m_document->getInstance().artifacts;
    // The Heap page keeps showing a dump.
    std::erase_if(m_entries, [&](const Entry& entry) {
        return !entry.dumpLoader && !std::ranges::contains(artifacts, entry.artifact);
    });
    DumpLoader* lastNewLoader = nullptr;
    for (const auto& artifact : artifacts) {
        if (!findReporter(*artifact) || std::ranges::contains(m_entries, artifact, &Entry::artifact))
            continue;
        startAnalysis(m_entries.emplace_back(artifact));
        lastNewLoader = m_entries.back().dumpLoader ? m_entries.back().dumpLoader : lastNewLoader;
    }
    if (lastNewLoader)
        lastNewLoader->startLoad(DumpLoader::Stage::Analysis);
    updateDiagnosis();
}

void JvmFindings::startAnalysis(Entry& entry)
{
    if (auto dump = std::dynamic_pointer_cast<const HeapDumpArtifact>(entry.artifact)) {
        entry.dumpLoader = new DumpLoader(std::move(dump), this);
        connect(entry.dumpLoader, &DumpLoader::stateChanged, this, &JvmFindings::updateDiagnosis);
        return;
    }
    const std::stop_token stop = m_stopSource.get_token();
    runFallibleTask(
        this, stop,
        [document = m_document, artifact = entry.artifact, stop] {
            return buildDigest(artifact, {.jvm = document->getInstance(), .stop = stop});
        },
        [this, artifact = entry.artifact](std::expected<ArtifactDigest, QString> result) {
            const auto finished = std::ranges::find(m_entries, artifact, &Entry::artifact);
            if (finished == m_entries.end())
                return;
            if (result)
                finished->digest = *std::move(result);
            else
                finished->error = result.error();
            updateDiagnosis();
        });
}

QStringList JvmFindings::listWarnings() const
{
    QStringList warnings;
    for (const Entry& entry : m_entries) {
        if (!entry.digest)
            continue;
        for (const std::string& warning : entry.digest->warnings)
            warnings.append(toQString(entry.artifact->formatFileNames() + ": " + warning));
    }
    for (const std::string& conflict : m_diagnosis.conflicts)
        warnings.append(toQString(conflict));
    return warnings;
}

QList<DumpLoader*> JvmFindings::listDumpLoaders() const
{
    QList<DumpLoader*> loaders;
    for (const Entry& entry : m_entries) {
        if (entry.dumpLoader)
            loaders.append(entry.dumpLoader);
    }
    return loaders;
}

void JvmFindings::updateDiagnosis()
{
    m_digests.clear();
    QStringList pendingNames;
    QStringList omissions;
    for (const auto& [artifact, loader, digest, error] : m_entries) {
        const QString name = toQString(getSourceFileName(artifact->getSourceNames().front()));
        const QString failure = loader ? loader->getError() : error;
        if (digest)
            m_digests.push_back(*digest);
        else if (loader && loader->getDump())
            m_digests.push_back(loader->getDigest());
        else if (!failure.isEmpty())
            omissions.append(tr("%1 (%2)").arg(name, failure.endsWith(u'.') ? failure.chopped(1) : failure));
        else if (!loader || loader->isLoading())
            pendingNames.append(name);
        else
            omissions.append(tr("%1 (analyse it on the Heap page)").arg(name));
    }

    const QString progress
        = pendingNames.isEmpty() ? QString() : tr("Analysing %1…").arg(pendingNames.join(u", "));
    const auto diagnoseDocument = [document = m_document, artifacts = listDiagnosedArtifacts(m_digests),
                                   omissions, progress] {
        JvmDiagnosis diagnosis = !artifacts.empty() || document->isLogReported()
            ? diagnoseJvm(document->view, document->diagnosis, artifacts)
            : JvmDiagnosis();
        for (const QString& omission : omissions)
            diagnosis.skippedChecks.push_back(omission.toStdString());
        // The JVM must not appear healthy while an artifact is missing from the verdict.
        const bool hasProblem = !artifacts.empty() && !diagnosis.findings.empty()
            && diagnosis.findings.front().severity > Severity::Note;
        const QString status = !progress.isEmpty() || omissions.isEmpty() || hasProblem
            ? progress
            : tr("Not analysed: %1.").arg(omissions.front());
        if (!status.isEmpty()) {
            // The artifact that is being analysed may be the missing link.
            diagnosis.missingLink.reset();
            diagnosis.conclusion = (status + u' ' + toQString(diagnosis.conclusion)).trimmed().toStdString();
            diagnosis.verdict = diagnosis.conclusion;
        }
        return diagnosis;
    };
    // The verdict of a log alone is cheap, and belongs in the first frame.
    if (m_digests.empty())
        setDiagnosis(diagnoseDocument());
    else
        m_diagnosisTask.start(diagnoseDocument);
}

void JvmFindings::setDiagnosis(JvmDiagnosis diagnosis)
{
    m_diagnosis = std::move(diagnosis);
    emit diagnosisChanged();
}

} // namespace gclens
