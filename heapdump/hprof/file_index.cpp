#include "heapdump/hprof/file_index.h"

#include "core/parallel.h"

namespace gclens::heapdump {

void forEachChunk(const HeapHistogram& histogram, std::size_t workerCount, const LoadContext& context,
                  const std::function<void(const Chunk&, RecordCursor&)>& visitChunk)
{
    const std::vector<Chunk>& chunks = histogram.fileIndex->chunks;
    std::atomic<std::size_t> nextIndex = 0;
    parallelFor(workerCount, workerCount > 1, [&](std::size_t) {
        RecordCursor cursor(histogram.file, histogram.idSize, RecordCursor::sequentialReadBytes);
        for (std::size_t index = nextIndex++; index < chunks.size(); index = nextIndex++) {
            const Chunk& chunk = chunks[index];
            cursor.setOffset(chunk.offset);
            cursor.setReadAheadLimit(chunk.endOffset);
            visitChunk(chunk, cursor);
            context.advance(chunk.objectCount);
        }
    });
}

} // namespace gclens::heapdump
