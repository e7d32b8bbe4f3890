#pragma once

#include "app/report/artifact_digest.h"
#include "heapdump/diagnosis.h"

// The report model and the JSON of a heap dump.
namespace gclens {

/// The output of `gclens heap`. `difference` may be null.
Report buildHeapReport(const heapdump::HeapDump& dump, const heapdump::HeapDifference* difference);
std::string formatHeapJson(const heapdump::HeapDump& dump, const heapdump::HeapDifference* difference);

Report buildHistogramReport(const heapdump::HeapHistogram& histogram);
std::string formatHistogramJson(const heapdump::HeapHistogram& histogram);

/// Returns the classes that have instances, by descending shallow size.
std::vector<heapdump::ClassIndex> listClassesBySize(const heapdump::HeapHistogram& histogram);

/// The result lacks its `artifact`.
ArtifactDigest buildDumpDigest(const heapdump::HeapDump& dump, DumpContents contents);
std::string formatDumpDigestJson(const heapdump::HeapDump& dump, DumpContents contents);

struct HeapDumpArtifact;

struct ReadDumpResult {
    std::shared_ptr<const heapdump::HeapHistogram> histogram;
    std::shared_ptr<const heapdump::HeapDump> dump; ///< Null if only the histogram was requested.
};

/// Throws InputError and Cancelled.
ReadDumpResult readDump(const HeapDumpArtifact& artifact, bool isHistogramOnly, const DigestContext& context);

} // namespace gclens
