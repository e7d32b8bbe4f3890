#pragma once

#include "core/io/byte_stream.h"

// These streams return all bytes that precede an error, and then throw CorruptInputError. libarchive's
// filters discard their output buffer instead. Each accepts concatenated streams.
namespace gclens {

StreamPtr makeBzip2Stream(StreamPtr compressedStream);
StreamPtr makeXzStream(StreamPtr compressedStream);
StreamPtr makeZstdStream(StreamPtr compressedStream);

} // namespace gclens
