#pragma once

#include "core/io/byte_stream.h"

namespace gclens {

/// Decompresses gzip and verifies its checksums. Uses ISA-L, because libarchive 3.6 accepts an invalid CRC.
StreamPtr makeGzipStream(StreamPtr compressedStream);

/// Transcodes text with a UTF-16 or UTF-32 byte order mark to UTF-8. If there is no such mark, returns null
/// and does not consume `stream`.
StreamPtr transcodeToUtf8(StreamPtr& stream);

} // namespace gclens
