#include "core/io/byte_stream.h"

#include <array>

namespace gclens {
namespace {

class CountingStream final : public ByteStream {
public:
    CountingStream(StreamPtr stream, std::function<void(std::int64_t)> onRead)
        : m_stream(std::move(stream))
        , m_onRead(std::move(onRead))
    {
    }

private:
    std::size_t readSome(std::span<char> buffer) override
    {
        const std::size_t size = m_stream->read(buffer);
        m_onRead(static_cast<std::int64_t>(size));
        return size;
    }

    StreamPtr m_stream;
    std::function<void(std::int64_t)> m_onRead;
};

class MemoryStream final : public ByteStream {
public:
    explicit MemoryStream(std::string_view text)
        : m_remaining(text)
    {
    }

private:
    std::size_t readSome(std::span<char> buffer) override
    {
        const std::size_t size = m_remaining.copy(buffer.data(), buffer.size());
        m_remaining.remove_prefix(size);
        return size;
    }

    std::string_view m_remaining;
};

} // namespace

std::size_t ByteStream::read(std::span<char> buffer)
{
    if (m_peeked.empty())
        return readSome(buffer);
    const std::size_t size = m_peeked.copy(buffer.data(), buffer.size());
    m_peeked.erase(0, size);
    return size;
}

std::string_view ByteStream::peek(std::size_t count)
{
    std::array<char, 512> buffer{};
    while (m_peeked.size() < count) {
        const std::size_t size = readSome(buffer);
        if (size == 0)
            break;
        m_peeked.append(buffer.data(), size);
    }
    return std::string_view(m_peeked).substr(0, count);
}

StreamPtr makeCountingStream(StreamPtr stream, std::function<void(std::int64_t)> onRead)
{
    return std::make_unique<CountingStream>(std::move(stream), std::move(onRead));
}

StreamPtr makeMemoryStream(std::string_view text)
{
    return std::make_unique<MemoryStream>(text);
}

} // namespace gclens
