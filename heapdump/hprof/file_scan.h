#pragma once

#include "heapdump/hprof/metadata.h"
#include "heapdump/hprof/segment_scanner.h"

namespace gclens::heapdump {

constexpr std::size_t maxClassCount = 4'000'000;

constexpr std::uint8_t heapDumpTag = 0x0c;
constexpr std::uint8_t heapDumpSegmentTag = 0x1c;
constexpr std::uint8_t heapDumpEndTag = 0x2c;

/// These top-level tags are not tags of sub-records, so they always end a segment.
constexpr bool isHeapDumpTag(std::uint8_t tag)
{
    return tag == heapDumpTag || tag == heapDumpSegmentTag || tag == heapDumpEndTag;
}

/// The result of the first pass over the file.
struct FileScan {
    Metadata metadata;
    SegmentContents contents;
    bool isTruncated = false;
};

/// Throws InputError and Cancelled.
FileScan scanFile(const DumpFile& file, const FileHeader& header, const LoadContext& context);

/// The number of threads for a pass over `file`.
std::size_t getWorkerCount(const DumpFile& file);

} // namespace gclens::heapdump
