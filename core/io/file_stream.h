#pragma once

#include "core/io/byte_stream.h"

#include <stop_token>

class QFile;

namespace gclens {

struct SharedFile;

/// Unlike QFile::open(), accepts a `path` that is not UTF-8 or starts with a colon. Sets errno on failure.
bool openForReading(QFile& file, const std::string& path);

/// Opens `path` at `offset`; "-" is standard input. Throws InputError.
StreamPtr openFileStream(const std::string& path, std::int64_t offset = 0);

/// An unlinked temporary file that makes text from a pipe or an archive seekable.
class Spool {
public:
    std::int64_t size() const { return m_size; }

    /// Appends the content of `stream`. If an exception is thrown, the bytes already copied are kept.
    void append(ByteStream& stream, const std::stop_token& stop);

    /// Returns a factory for streams over the `size` bytes at `start`; its offset is relative to `start`. The
    /// factory may be called from any thread and may outlive the spool.
    StreamFactory makeStreamFactory(std::int64_t start, std::int64_t size) const;

private:
    std::shared_ptr<SharedFile> m_file;
    std::int64_t m_size = 0;
};

} // namespace gclens
