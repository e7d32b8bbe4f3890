#include "app/window/heap/dump_loader.h"

#include "app/report/heap_report.h"
#include "app/window/shell/background.h"
#include "app/window/widgets/styling.h"

#include <QFileInfo>

namespace gclens {
namespace {

/// Freeing a large dump, or closing its temporary file, would block the GUI thread.
template <typename Object>
std::shared_ptr<const Object> deleteOffGuiThread(std::shared_ptr<const Object> object)
{
    const auto owner = makeSharedWithAsyncDelete<std::shared_ptr<const Object>>(std::move(object));
    return {owner, owner->get()};
}

} // namespace

DumpLoader::DumpLoader(std::shared_ptr<const HeapDumpArtifact> artifact, QObject* parent)
    : QObject(parent)
    , m_artifact(std::move(artifact))
{
}

QString DumpLoader::getFileName() const
{
    return QFileInfo(toQString(m_artifact->getName())).fileName();
}

bool DumpLoader::isLaterThan(const heapdump::HeapHistogram& other) const
{
    return m_histogram && m_histogram->dumpTime.getTimeSinceEpoch() > other.dumpTime.getTimeSinceEpoch();
}

void DumpLoader::startLoad(Stage lastStage)
{
    m_lastStage = std::max(m_lastStage, lastStage);
    if (m_isLoading || m_dump || (m_histogram && m_lastStage == Stage::Histogram))
        return;
    m_isLoading = true;
    m_isCancelled = false;
    m_error.clear();
    m_progress = std::make_shared<heapdump::LoadProgress>(); // A cancelled load can still write to its own.
    if (m_histogram)
        analyseDump();
    else
        readHistogram();
    emit stateChanged();
}

void DumpLoader::cancelLoad()
{
    m_canceller.cancelTask();
    m_isCancelled = true;
    finishLoad({});
}

void DumpLoader::readHistogram()
{
    const auto readFile = [artifact = m_artifact, progress = m_progress, stop = m_canceller.renewToken()] {
        const heapdump::LoadContext context{stop, progress.get()};
        return deleteOffGuiThread(heapdump::readHistogram(artifact->openFile(context), context));
    };
    runFallibleTask(this, m_canceller.getToken(), readFile,
                    [this](const std::expected<HistogramPtr, QString>& result) {
                        m_histogram = result.value_or(nullptr);
                        if (!result || m_lastStage == Stage::Histogram) {
                            finishLoad(result.error_or(QString()));
                            return;
                        }
                        analyseDump();
                        emit stateChanged();
                    });
}

void DumpLoader::analyseDump()
{
    using Analysis = std::pair<DumpPtr, ArtifactDigest>;
    const auto analyse = [histogram = m_histogram, progress = m_progress, stop = m_canceller.renewToken()] {
        const DumpPtr dump = deleteOffGuiThread(heapdump::analyseDump(histogram, {stop, progress.get()}));
        return Analysis(dump, buildDumpDigest(*dump, DumpContents::Omitted));
    };
    runFallibleTask(this, m_canceller.getToken(), analyse,
                    [this](const std::expected<Analysis, QString>& result) {
                        if (result)
                            std::tie(m_dump, m_digest) = *result;
                        m_digest.artifact = m_artifact;
                        finishLoad(result.error_or(QString()));
                    });
}

void DumpLoader::finishLoad(const QString& error)
{
    m_isLoading = false;
    m_error = error;
    emit stateChanged();
}

} // namespace gclens
