#pragma once

#include "core/io/sources.h"

namespace gclens::envelope {

/// Returns the text of `content` without its envelope, or unchanged if it has none. `content` must outlive
/// the result.
StreamPtr makeDecodingStream(ByteStream& content);

/// Replaces each source that has an envelope with its decoded text. Like a compressed file, that text is
/// spooled unless it is the only source and `sourceAccess` is Streaming. Throws InputError and Cancelled.
void decodeSources(SourceList& sourceList, SourceAccess sourceAccess, Progress& progress,
                   const std::stop_token& stop);

} // namespace gclens::envelope
