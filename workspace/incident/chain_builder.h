#pragma once

#include "jfr/diagnosis/dominant_methods.h"
#include "jvmreports/threads/analysis.h"
#include "workspace/incident/process_evidence.h"

#include <span>

namespace gclens {

/// A finding that a chain accounts for. It is identified by its id, as a run can have a diagnosis of its own.
struct CoveredFinding {
    const DiagnosedArtifact* origin = nullptr;
    std::string_view id;
    Severity severity = Severity::Note;
};

/// The kind of memory that an OutOfMemoryError names.
enum class ExhaustedMemory : std::uint8_t { Unknown, Heap, Metaspace, Native };

/// Collects the links of one chain. A finding belongs to at most one chain.
class ChainBuilder {
public:
    ChainBuilder(std::string_view id, const ProcessEvidence& evidence,
                 std::span<const CoveredFinding> earlierFindings)
        : process(evidence)
        , chain{id}
        , m_earlierFindings(earlierFindings)
    {
    }

    /// Returns the first finding with `id` that no chain accounts for yet.
    SourcedFinding findProblem(std::string_view id, Severity minSeverity = Severity::Warning) const;
    SourcedFinding findLogProblem(std::string_view id) const;
    std::vector<SourcedFinding> listErrors(ExhaustedMemory memory) const;
    /// Returns the finding if the JVM's own threads are the hot ones.
    SourcedFinding findHotGcThreads() const;

    /// Makes `source`, its root cause and all consequences of that part of the chain. The first call gives
    /// the root. `source` may be empty.
    void coverFinding(SourcedFinding source);
    /// Covers the finding `id` of every artifact.
    void coverDuplicates(std::string_view id);
    void addLink(SourcedFinding source, std::string text);
    /// For a fact that is no finding. `findingId` tells a page what to show.
    void addFact(const DiagnosedArtifact& origin, std::string_view findingId, std::string text,
                 std::string basis);
    void addLogFact(std::vector<EventIndex> rows, std::string text);
    /// Adds a sentence on the Full GCs and the stalls from `firstRow` on, if the log has them as consequences
    /// of `root`.
    void addConsequences(SourcedFinding root, EventIndex firstRow);
    /// Only the first request counts.
    void requestCapture(live::CaptureKind kind, std::string purpose, std::string condition = {});
    void requestGcLog(std::string purpose);

    /// Returns " at 03:08" for the first of `errors` that has a time, or an empty string.
    std::string formatErrorTime(std::span<const SourcedFinding> errors) const;
    /// Returns "The heap ran out at 03:08.", unless no error names its memory pool.
    std::string describeErrors(std::string_view poolName, std::span<const SourcedFinding> errors) const;
    /// Returns "leaked 1.9 MB/s from 02:40 or earlier".
    std::string describeLeak(const Finding& finding, MemoryPool pool) const;

    const ProcessEvidence& process;
    CausalChain chain;
    std::vector<CoveredFinding> coveredFindings;

private:
    bool isCovered(SourcedFinding source) const;

    std::span<const CoveredFinding> m_earlierFindings;
};

/// Returns the first event that a finding of the GC log cites.
EventIndex findFirstEvent(SourcedFinding source);
/// `source` must be a finding of thread dumps.
const threads::ThreadAnalysis& getThreadAnalysis(SourcedFinding source);
/// Returns the latest recording in `origin`.
const jfr::RecordingPtr& getRecording(const DiagnosedArtifact& origin);

// The rules, each in a file of its own. One that does not apply adds no link.
void buildMetaspaceChain(ChainBuilder& builder);
void buildHeapChain(ChainBuilder& builder);
void buildNativeMemoryChain(ChainBuilder& builder);
void buildLockChain(ChainBuilder& builder);
void buildSafepointChain(ChainBuilder& builder);
void buildGcOverheadChain(ChainBuilder& builder);
void buildHotThreadChain(ChainBuilder& builder);

/// Adds the method in which the recording shows the thread `threadName`. Returns that method.
std::optional<jfr::DominantMethod> addThreadProfileLink(ChainBuilder& builder, std::string_view threadName);
/// Adds the class loaders of the latest dump and what holds them, or requests a dump.
void addClassLoaderLink(ChainBuilder& builder);

} // namespace gclens
