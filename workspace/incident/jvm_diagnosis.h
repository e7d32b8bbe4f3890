#pragma once

#include "logparse/analysis/diagnosis.h"
#include "workspace/artifact.h"
#include "workspace/incident/dump_facts.h"

// One diagnosis from all artifacts of a JVM. docs/incidents.md describes the rules.
namespace gclens {

namespace live {
enum class CaptureKind : std::uint8_t;
}

/// An artifact other than the GC log, and what it shows by itself.
struct DiagnosedArtifact {
    std::shared_ptr<const Artifact> artifact;
    Diagnosis diagnosis;
    std::shared_ptr<const DumpFacts> dumpFacts = nullptr; ///< Set for a heap dump.
};

struct ChainLink {
    std::string text; ///< One or two sentences.
    Finding finding; ///< Has at least the evidence. Its id tells a page what to show.
    std::shared_ptr<const Artifact> origin = nullptr; ///< Null for the GC log.
    std::string basis = {}; ///< "33 of 38 old-object samples". May be empty.

    bool isFromArtifact() const { return origin != nullptr; }
    /// Returns "gc.log:120, 133", or "recording.jfr: " and the basis.
    std::string formatCitation() const;
};

/// The input that would supply the next link of a chain.
struct MissingLink {
    std::string purpose; ///< "To name the field that retains the memory"
    std::string command; ///< Or a JVM option, if there is no `captureKind`.
    std::optional<live::CaptureKind> captureKind = std::nullopt;
    std::string condition = {}; ///< "while it is frozen". May be empty.

    std::string formatSentence() const;
};

/// A problem, from its symptom to its cause.
struct CausalChain {
    std::string_view id; ///< "heap", "metaspace", "native-memory", "freeze" or "cpu".
    Severity severity = Severity::Note;
    std::vector<ChainLink> links = {}; ///< Never empty in a JvmDiagnosis.
    std::optional<MissingLink> missingLink = std::nullopt;
    std::string recommendation = {}; ///< If it is set, it replaces that of the root finding.

    std::string formatText() const;
};

/// Each problem is in `findings` once, even if several artifacts show it.
struct JvmDiagnosis : Diagnosis {
    ArtifactList origins; ///< Parallel to `findings`. An element is null for the GC log.
    std::vector<CausalChain> chains; ///< By descending severity.
    std::vector<std::string> conflicts; ///< Sentences on artifacts that contradict each other.
    /// As given, except that the GC log can reduce a finding of a heap dump to a note.
    std::vector<DiagnosedArtifact> artifacts;
    std::optional<MissingLink> missingLink; ///< Of the first problem.
    std::string conclusion; ///< `verdict` without the sentence on the missing link.

    /// Returns the links that `conclusion` states, in its order.
    std::vector<const ChainLink*> listStatedLinks() const;
};

/// Returns false if `log` adds nothing to the other artifacts: it is empty, or has only a heap printout.
bool isLogReported(const GcLog& log, bool hasOtherArtifacts);

/// `logDiagnosis` is that of `view`. With a recording it takes up to 100 ms.
JvmDiagnosis diagnoseJvm(const LogView& view, const GcDiagnosis& logDiagnosis,
                         std::vector<DiagnosedArtifact> artifacts);

} // namespace gclens
