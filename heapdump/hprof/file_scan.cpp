#include "heapdump/hprof/file_scan.h"

#include "core/parallel.h"

#include <fmt/core.h>

#include <algorithm>
#include <thread>

namespace gclens::heapdump {
namespace {

constexpr std::size_t recordHeaderSize = 9;

/// Returns the offset of the record that follows a segment.
using SegmentHandler = std::function<std::uint64_t(const Segment&)>;

/// Reads the top-level records up to the end of the first heap dump.
void walkRecords(const DumpFile& file, const FileHeader& header, const LoadContext& context, FileScan& scan,
                 const SegmentHandler& handleSegment)
{
    RecordCursor cursor(file, header.idSize, RecordCursor::sequentialReadBytes);
    cursor.setOffset(header.size);
    try {
        for (;; context.advance()) {
            const char* bytes = cursor.readBytes(recordHeaderSize);
            const auto tag = static_cast<std::uint8_t>(bytes[0]);
            const Segment body{cursor.getOffset(), loadBigEndian<std::uint32_t>(bytes + 5)};
            if (tag == heapDumpEndTag && body.length != 0) // A corrupt length has led here.
                cursor.throwCorrupt(fmt::format("expected an end record of length 0, found {}", body.length));
            if (tag == heapDumpEndTag)
                return;
            if (isHeapDumpTag(tag)) {
                cursor.skipBytes(handleSegment(body) - body.offset);
                if (tag == heapDumpTag) // A dump in a single record has no end record.
                    return;
                const bool isLarge = body.length > RecordCursor::randomReadBytes;
                cursor.setReadAheadLimit(cursor.getOffset()
                                         + (isLarge ? RecordCursor::randomReadBytes : file.getSize()));
            } else {
                cursor.skipBytes(body.length);
                cursor.setOffset(body.offset);
                scan.metadata.readRecord(tag, body.length, cursor);
                cursor.setOffset(body.offset + body.length);
            }
        }
    } catch (const EndOfFileError&) {
        scan.isTruncated = true;
    }
}

/// Returns nullopt if a declared segment length is wrong, which invalidates all later offsets.
std::optional<FileScan> scanInParallel(const DumpFile& file, const FileHeader& header,
                                       const LoadContext& context)
try {
    FileScan scan;
    std::vector<Segment> segments;
    walkRecords(file, header, context, scan, [&](const Segment& segment) {
        segments.push_back(segment);
        return segment.offset + segment.length;
    });
    std::vector<std::unique_ptr<SegmentScanner>> scanners(getWorkerCount(file));
    std::atomic<std::size_t> nextIndex = 0;
    std::atomic<bool> hasWrongLength = false;
    parallelFor(scanners.size(), scanners.size() > 1, [&](std::size_t worker) {
        scanners[worker] = std::make_unique<SegmentScanner>(file, header.idSize, context);
        for (std::size_t index = nextIndex++; index < segments.size() && !hasWrongLength;
             index = nextIndex++) {
            const Segment& segment = segments[index];
            if (scanners[worker]->scanSegment(segment)
                != std::min(segment.offset + segment.length, file.getSize()))
                hasWrongLength = true;
        }
    });
    if (hasWrongLength)
        return std::nullopt;
    for (const auto& scanner : std::span(scanners).subspan(1))
        scanners.front()->mergeScanner(std::move(*scanner));
    scan.contents = scanners.front()->takeContents();
    return scan;
} catch (const InputError&) {
    return std::nullopt; // If a wrong length is not the cause, the sequential scan repeats the error.
}

FileScan scanSequentially(const DumpFile& file, const FileHeader& header, const LoadContext& context)
{
    FileScan scan;
    SegmentScanner scanner(file, header.idSize, context);
    walkRecords(file, header, context, scan, std::bind_front(&SegmentScanner::scanSegment, &scanner));
    scan.contents = scanner.takeContents();
    return scan;
}

bool hasEndRecord(const DumpFile& file)
{
    std::string tail(recordHeaderSize, '\0');
    file.read(file.getSize() - tail.size(), tail);
    return tail == static_cast<char>(heapDumpEndTag) + std::string(recordHeaderSize - 1, '\0');
}

} // namespace

FileScan scanFile(const DumpFile& file, const FileHeader& header, const LoadContext& context)
{
    context.startStage(LoadStage::Histogram, static_cast<std::int64_t>(file.getSize()));
    std::optional<FileScan> scan = scanInParallel(file, header, context);
    if (!scan) {
        context.startStage(LoadStage::Histogram, static_cast<std::int64_t>(file.getSize()));
        scan = scanSequentially(file, header, context);
    }
    scan->isTruncated |= scan->contents.reachedEndOfFile;
    // Truncation can leave an array's bytes that resemble the end record, but then its segment is cut too.
    if (scan->isTruncated && hasEndRecord(file) && !scan->contents.isSegmentCut)
        throw InputError(file.getName()
                         + " is corrupt: a record length exceeds the size of the complete file.");
    return *std::move(scan);
}

std::size_t getWorkerCount(const DumpFile& file)
{
    constexpr std::size_t maxWorkerCount = 8; // Beyond this, the passes are limited by memory bandwidth.
    constexpr std::uint64_t minWorkerBytes = std::uint64_t{1} << 20U;
    return std::clamp<std::size_t>(
        std::min<std::uint64_t>(std::thread::hardware_concurrency(), file.getSize() / minWorkerBytes), 1,
        maxWorkerCount);
}

} // namespace gclens::heapdump
