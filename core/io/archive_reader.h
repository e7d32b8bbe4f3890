#pragma once

#include "core/io/byte_stream.h"

#include <functional>

namespace gclens {

using MemberCallback = std::function<void(const std::string& name, StreamPtr)>;

struct SeekableInput {
    StreamFactory open;
    std::int64_t size = 0;
};

/// Calls `callback` for each regular file in a zip or tar archive. A member's stream is valid only during
/// that call. Throws CorruptInputError.
void forEachMember(StreamPtr archive, const MemberCallback& callback);

/// Like forEachMember(), but uses the central directory if it is intact. Without it, libarchive cannot find
/// the end of some members whose size follows their data.
void forEachZipMember(const SeekableInput& zip, const MemberCallback& callback);

} // namespace gclens
