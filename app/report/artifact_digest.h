#pragma once

#include "core/diagnosis/report.h"
#include "workspace/incident/jvm_diagnosis.h"

#include <functional>
#include <span>
#include <stop_token>

// How an artifact that is not a GC log appears in `summary`, `report`, `check` and the window's verdict.
namespace gclens {

enum class Appearance : std::uint8_t;

/// Whether an output may show the contents of a heap dump's strings, which can be passwords or personal data.
enum class DumpContents : std::uint8_t { Omitted, Included };

/// What is shown of one artifact. It is small, so only one heap dump at a time has to be in memory.
struct ArtifactDigest {
    std::string description; ///< It follows the file name: "heap dump, 404,522 objects, 19.0 MB".
    Diagnosis diagnosis; ///< Its findings are by descending severity, and it has a verdict.
    std::vector<ReportSection> sections = {}; ///< They follow the findings.
    std::string json = "{}"; ///< An object.
    std::vector<std::string> warnings = {}; ///< About the input, without the file name.
    bool isComplete = true; ///< If false, it cannot pass `check`.
    /// If it is set, `report` shows the result before `sections`. It is called on any thread, with a
    /// QApplication.
    std::function<ReportImage(Appearance)> renderChart = {};
    std::shared_ptr<const Artifact> artifact = nullptr; ///< Set by buildDigest().
    std::shared_ptr<const DumpFacts> dumpFacts = nullptr;
};

using DigestSpan = std::span<const ArtifactDigest>;

struct DigestContext {
    const JvmInstance& jvm;
    DumpContents contents = DumpContents::Omitted;
    std::stop_token stop = {};
    /// Runs a task that can take seconds, and may display the result of `formatProgress` in the meantime.
    std::function<void(const std::function<void()>& task, const std::function<std::string()>& formatProgress)>
        runWithProgress = [](const auto& task, const auto&) { task(); };
};

/// One kind of artifact. Each is listed in artifact_registry.cpp.
struct ArtifactReporter {
    std::string_view kind; ///< Artifact::getKind().
    std::string_view label; ///< In lower case, without an article: "heap dump".
    std::string_view format; ///< The JSON summary's `format`, if there is no GC log.
    std::string_view jsonField = {}; ///< If it is set, this field of the summary has the last digest's JSON.
    std::string_view jsonArrayField = {}; ///< If it is set, this field has that of each digest.
    std::vector<std::string_view> (*listFindingIds)() = nullptr; ///< For `check --fail-on`.
    /// Callable from any thread. Throws InputError and Cancelled.
    ArtifactDigest (*buildDigest)(const Artifact& artifact, const DigestContext& context) = nullptr;
};

std::span<const ArtifactReporter* const> getArtifactReporters();
/// Returns null for a GC log.
const ArtifactReporter* findReporter(const Artifact& artifact);
/// `artifact` must have a reporter. Throws InputError and Cancelled.
ArtifactDigest buildDigest(const std::shared_ptr<const Artifact>& artifact, const DigestContext& context);

std::vector<DiagnosedArtifact> listDiagnosedArtifacts(DigestSpan digests);

/// Adds the tables of each of `digests`.
void addArtifactSections(Report& report, DigestSpan digests);
/// Omits evidence that has no line, and the directories of the rest.
ReportSection buildFindingSection(const Diagnosis& diagnosis);

} // namespace gclens
