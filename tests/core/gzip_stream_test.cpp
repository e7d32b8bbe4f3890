#include "core/errors.h"
#include "core/io/decoders.h"

#include <gmock/gmock.h>

namespace gclens {
namespace {

using namespace std::string_literals;

/// Returns at most `maxReadBytes` bytes a read.
class ShortReadStream final : public ByteStream {
public:
    ShortReadStream(std::string_view bytes, std::size_t maxReadBytes)
        : m_remaining(bytes)
        , m_maxReadBytes(maxReadBytes)
    {
    }

private:
    std::size_t readSome(std::span<char> buffer) override
    {
        const std::size_t size = m_remaining.copy(buffer.data(), std::min(buffer.size(), m_maxReadBytes));
        m_remaining.remove_prefix(size);
        return size;
    }

    std::string_view m_remaining;
    std::size_t m_maxReadBytes;
};

/// The text "abc", with an extra field, as bgzip writes, and a file name.
std::string makeGzipMember()
{
    return "\x1f\x8b\x08\x0c\0\0\0\0\0\x03"s // Fixed header with FEXTRA and FNAME.
        + "\x06\0BC\x02\0\x10\x10"s + "gc.log\0"s + "\x4b\x4c\x4a\x06\0"s // Deflate data.
        + "\xc2\x41\x24\x35\x03\0\0\0"s; // CRC-32 and size.
}

TEST(GzipStream, DecodesHeaderThatSpansReads)
{
    const std::string compressed = makeGzipMember() + makeGzipMember();
    for (std::size_t maxReadBytes = 1; maxReadBytes <= compressed.size(); ++maxReadBytes) {
        const StreamPtr stream = makeGzipStream(std::make_unique<ShortReadStream>(compressed, maxReadBytes));
        EXPECT_EQ(stream->peek(100), "abcabc") << "maxReadBytes " << maxReadBytes;
    }
}

TEST(GzipStream, ThrowsOnTruncationOrChecksumMismatch)
{
    std::string compressed = makeGzipMember();
    for (std::size_t size = 1; size < compressed.size(); ++size)
        EXPECT_THROW(makeGzipStream(makeMemoryStream({compressed.data(), size}))->peek(100),
                     CorruptInputError)
            << "size " << size;
    ++compressed[compressed.size() - 6];
    EXPECT_THROW(makeGzipStream(makeMemoryStream(compressed))->peek(100), CorruptInputError);
}

} // namespace
} // namespace gclens
