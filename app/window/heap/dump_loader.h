#pragma once

#include "app/report/artifact_digest.h"
#include "app/window/heap/fallible_task.h"

#include "heapdump/heap_dump.h"
#include "workspace/importers/heap_dump_importer.h"

#include <QObject>

namespace gclens {

using DumpPtr = std::shared_ptr<const heapdump::HeapDump>;
using HistogramPtr = std::shared_ptr<const heapdump::HeapHistogram>;

/// Reads one heap dump off the GUI thread, in two stages, and holds the results.
class DumpLoader : public QObject {
    Q_OBJECT

public:
    enum class Stage : std::uint8_t { Histogram, Analysis };

    DumpLoader(std::shared_ptr<const HeapDumpArtifact> artifact, QObject* parent);

    const Artifact& getArtifact() const { return *m_artifact; }
    QString getFileName() const;
    /// Null until its stage has finished, as is getDump().
    const HistogramPtr& getHistogram() const { return m_histogram; }
    const DumpPtr& getDump() const { return m_dump; }
    /// Valid if getDump() is not null. It omits string contents.
    const ArtifactDigest& getDigest() const { return m_digest; }
    /// Empty unless the last load failed.
    const QString& getError() const { return m_error; }
    /// Returns false until the histogram has been read.
    bool isLaterThan(const heapdump::HeapHistogram& other) const;
    bool isLoading() const { return m_isLoading; }
    bool isCancelled() const { return m_isCancelled; }
    const heapdump::LoadProgress& getProgress() const { return *m_progress; }

    /// Runs the stages up to `lastStage` that have not finished.
    void startLoad(Stage lastStage);
    void cancelLoad();

signals:
    void stateChanged();

private:
    void readHistogram();
    void analyseDump();
    void finishLoad(const QString& error);

    std::shared_ptr<const HeapDumpArtifact> m_artifact;
    std::shared_ptr<heapdump::LoadProgress> m_progress = std::make_shared<heapdump::LoadProgress>();
    HistogramPtr m_histogram;
    DumpPtr m_dump;
    ArtifactDigest m_digest;
    QString m_error;
    Stage m_lastStage = Stage::Histogram;
    bool m_isLoading = false;
    bool m_isCancelled = false;
    TaskCanceller m_canceller;
};

} // namespace gclens
