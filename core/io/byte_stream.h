#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <string_view>

namespace gclens {

class ByteStream {
public:
    ByteStream() = default;
    ByteStream(const ByteStream&) = delete;
    ByteStream& operator=(const ByteStream&) = delete;
    virtual ~ByteStream() = default;

    /// Returns the number of bytes read, which is 0 only at the end of the stream. Throws CorruptInputError.
    std::size_t read(std::span<char> buffer);

    /// Returns up to `count` bytes without consuming them. Returns fewer only at the end of the stream.
    std::string_view peek(std::size_t count);

private:
    virtual std::size_t readSome(std::span<char> buffer) = 0;

    std::string m_peeked;
};

using StreamPtr = std::unique_ptr<ByteStream>;
using StreamFactory = std::function<StreamPtr(std::int64_t offset)>;

/// Calls `onRead` with the size of each read. `onRead` may throw to abort reading.
StreamPtr makeCountingStream(StreamPtr stream, std::function<void(std::int64_t)> onRead);
/// `text` must outlive the returned stream.
StreamPtr makeMemoryStream(std::string_view text);

} // namespace gclens
