#include "core/io/decoders.h"

#include "core/errors.h"

#include <QStringDecoder>
#include <isa-l/igzip_lib.h>

#include <vector>

namespace gclens {
namespace {

constexpr std::size_t inputBufferBytes = std::size_t{64} * 1024;

class GzipStream final : public ByteStream {
public:
    explicit GzipStream(StreamPtr compressedStream)
        : m_compressedStream(std::move(compressedStream))
    {
        isal_inflate_init(&m_state);
        startMember();
    }

private:
    std::size_t readSome(std::span<char> buffer) override
    {
        m_state.next_out = reinterpret_cast<std::uint8_t*>(buffer.data());
        m_state.avail_out = static_cast<std::uint32_t>(buffer.size());
        while (m_state.avail_out == buffer.size()) {
            if (m_pendingError)
                throw CorruptInputError(m_pendingError);
            const bool isInputExhausted = m_state.avail_in == 0 && !refillInput();
            if (m_state.block_state == ISAL_BLOCK_FINISH) {
                // Concatenated members (`cat a.gz b.gz`) are valid gzip. NULs are padding.
                if (isInputExhausted)
                    return 0;
                for (; m_state.avail_in > 0 && *m_state.next_in == 0; --m_state.avail_in)
                    ++m_state.next_in;
                if (m_state.avail_in == 0)
                    continue;
                if (*m_state.next_in != 0x1f)
                    throw CorruptInputError("unexpected data after the end of the gzip stream");
                isal_inflate_reset(&m_state);
                startMember();
            }
            if (decodeInput() < 0)
                m_pendingError = "invalid gzip data";
            else if (isInputExhausted && m_state.avail_out == buffer.size()
                     && m_state.block_state != ISAL_BLOCK_FINISH)
                m_pendingError = "unexpected end of the gzip stream";
        }
        return buffer.size() - m_state.avail_out;
    }

    void startMember()
    {
        m_state.crc_flag = ISAL_GZIP_NO_HDR_VER;
        m_header = {};
        m_isHeaderComplete = false;
    }

    /// Returns a negative ISA-L status on error. isal_inflate() can parse the header itself, but does not
    /// keep its flags between calls, and so fails on a header that spans two reads.
    int decodeInput()
    {
        if (!m_isHeaderComplete) {
            if (const int status = isal_read_gzip_header(&m_state, &m_header); status != ISAL_DECOMP_OK)
                return status;
            m_isHeaderComplete = true;
        }
        return isal_inflate(&m_state);
    }

    bool refillInput()
    {
        m_state.next_in = reinterpret_cast<std::uint8_t*>(m_inputBuffer.data());
        m_state.avail_in = static_cast<std::uint32_t>(m_compressedStream->read(m_inputBuffer));
        return m_state.avail_in > 0;
    }

    StreamPtr m_compressedStream;
    std::vector<char> m_inputBuffer = std::vector<char>(inputBufferBytes);
    inflate_state m_state{};
    isal_gzip_header m_header{};
    bool m_isHeaderComplete = false;
    const char* m_pendingError = nullptr; // Thrown after the bytes that precede the error have been returned.
};

class TranscodingStream final : public ByteStream {
public:
    TranscodingStream(StreamPtr source, QStringConverter::Encoding encoding)
        : m_source(std::move(source))
        , m_decoder(encoding)
    {
    }

private:
    std::size_t readSome(std::span<char> buffer) override
    {
        while (m_remaining.empty()) {
            const auto size = static_cast<qsizetype>(m_source->read(m_inputBuffer));
            if (size == 0)
                return 0;
            m_utf8 = m_encoder.encode(QString(m_decoder.decode(QByteArrayView(m_inputBuffer.data(), size))));
            m_remaining = {m_utf8.constData(), static_cast<std::size_t>(m_utf8.size())};
        }
        const std::size_t size = m_remaining.copy(buffer.data(), buffer.size());
        m_remaining.remove_prefix(size);
        return size;
    }

    StreamPtr m_source;
    QStringDecoder m_decoder;
    QStringEncoder m_encoder{QStringConverter::Utf8};
    std::vector<char> m_inputBuffer = std::vector<char>(inputBufferBytes);
    QByteArray m_utf8;
    std::string_view m_remaining;
};

} // namespace

StreamPtr makeGzipStream(StreamPtr compressedStream)
{
    return std::make_unique<GzipStream>(std::move(compressedStream));
}

StreamPtr transcodeToUtf8(StreamPtr& stream)
{
    const auto encoding = QStringConverter::encodingForData(stream->peek(4));
    if (!encoding || encoding == QStringConverter::Utf8)
        return nullptr;
    return std::make_unique<TranscodingStream>(std::move(stream), *encoding);
}

} // namespace gclens
