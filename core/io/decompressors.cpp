#include "core/io/decompressors.h"

#include "core/errors.h"

#include <bzlib.h>
#include <fmt/core.h>
#include <lzma.h>
#include <zstd.h>

#include <algorithm>
#include <limits>
#include <vector>

namespace gclens {
namespace {

enum class CodecStatus : std::uint8_t { InProgress, StreamEnded, InvalidData };

// A codec's decompressChunk() removes the bytes that it reads from `input` and those that it writes from
// `output`. startStream() is called before each of the concatenated streams.

class Bzip2Codec {
public:
    static constexpr std::string_view name = "bzip2";

    Bzip2Codec() = default;
    Bzip2Codec(const Bzip2Codec&) = delete;
    Bzip2Codec& operator=(const Bzip2Codec&) = delete;
    ~Bzip2Codec() { BZ2_bzDecompressEnd(&m_state); }

    void startStream()
    {
        BZ2_bzDecompressEnd(&m_state);
        if (BZ2_bzDecompressInit(&m_state, 0, 0) != BZ_OK)
            throw std::bad_alloc();
    }

    CodecStatus decompressChunk(std::span<char>& input, std::span<char>& output)
    {
        m_state.next_in = input.data();
        m_state.avail_in = static_cast<unsigned>(input.size());
        m_state.next_out = output.data();
        m_state.avail_out = static_cast<unsigned>(output.size());
        const int status = BZ2_bzDecompress(&m_state);
        input = input.last(m_state.avail_in);
        output = output.last(m_state.avail_out);
        if (status == BZ_STREAM_END)
            return CodecStatus::StreamEnded;
        return status == BZ_OK ? CodecStatus::InProgress : CodecStatus::InvalidData;
    }

private:
    bz_stream m_state{};
};

class XzCodec {
public:
    static constexpr std::string_view name = "xz";

    XzCodec() = default;
    XzCodec(const XzCodec&) = delete;
    XzCodec& operator=(const XzCodec&) = delete;
    ~XzCodec() { lzma_end(&m_state); }

    void startStream()
    {
        if (lzma_stream_decoder(&m_state, std::numeric_limits<std::uint64_t>::max(), 0) != LZMA_OK)
            throw std::bad_alloc();
    }

    CodecStatus decompressChunk(std::span<char>& input, std::span<char>& output)
    {
        m_state.next_in = reinterpret_cast<const std::uint8_t*>(input.data());
        m_state.avail_in = input.size();
        m_state.next_out = reinterpret_cast<std::uint8_t*>(output.data());
        m_state.avail_out = output.size();
        const lzma_ret status = lzma_code(&m_state, LZMA_RUN);
        input = input.last(m_state.avail_in);
        output = output.last(m_state.avail_out);
        if (status == LZMA_STREAM_END)
            return CodecStatus::StreamEnded;
        return status == LZMA_OK || status == LZMA_BUF_ERROR ? CodecStatus::InProgress
                                                             : CodecStatus::InvalidData;
    }

private:
    lzma_stream m_state{};
};

class ZstdCodec {
public:
    static constexpr std::string_view name = "zstd";

    void startStream()
    {
        if (!m_context)
            throw std::bad_alloc();
        // The default limit rejects the output of "zstd --long=28" and above.
        ZSTD_DCtx_setParameter(m_context.get(), ZSTD_d_windowLogMax,
                               ZSTD_dParam_getBounds(ZSTD_d_windowLogMax).upperBound);
    }

    CodecStatus decompressChunk(std::span<char>& input, std::span<char>& output)
    {
        // ZSTD_decompressStream() does not report its output on an error, so it gets no more input than the
        // next block.
        ZSTD_inBuffer inputBuffer{input.data(), std::min(input.size(), m_nextInputSize), 0};
        ZSTD_outBuffer outputBuffer{output.data(), output.size(), 0};
        const std::size_t result = ZSTD_decompressStream(m_context.get(), &outputBuffer, &inputBuffer);
        if (ZSTD_isError(result) != 0)
            return CodecStatus::InvalidData;
        input = input.subspan(inputBuffer.pos);
        output = output.subspan(outputBuffer.pos);
        m_nextInputSize = std::max<std::size_t>(result, 1);
        return result == 0 ? CodecStatus::StreamEnded : CodecStatus::InProgress;
    }

private:
    std::unique_ptr<ZSTD_DCtx, std::size_t (*)(ZSTD_DCtx*)> m_context{ZSTD_createDCtx(), ZSTD_freeDCtx};
    std::size_t m_nextInputSize = 1;
};

template <typename Codec>
class DecompressingStream final : public ByteStream {
public:
    explicit DecompressingStream(StreamPtr compressedStream)
        : m_compressedStream(std::move(compressedStream))
    {
    }

private:
    std::size_t readSome(std::span<char> buffer) override
    {
        std::span<char> output = buffer;
        while (output.size() == buffer.size()) {
            if (m_status == CodecStatus::InvalidData)
                throw CorruptInputError(fmt::format("invalid {} data", Codec::name));
            if (m_input.empty())
                m_input = std::span(m_inputBuffer).first(m_compressedStream->read(m_inputBuffer));
            const bool isInputExhausted = m_input.empty();
            if (m_status == CodecStatus::StreamEnded) {
                if (isInputExhausted)
                    return 0;
                m_input = {std::ranges::find_if(m_input, [](char c) { return c != 0; }), m_input.end()};
                if (m_input.empty())
                    continue; // NULs between streams are padding.
                m_codec.startStream();
            }
            m_status = m_codec.decompressChunk(m_input, output);
            if (isInputExhausted && output.size() == buffer.size() && m_status == CodecStatus::InProgress)
                throw CorruptInputError(fmt::format("unexpected end of the {} stream", Codec::name));
        }
        return buffer.size() - output.size();
    }

    StreamPtr m_compressedStream;
    std::vector<char> m_inputBuffer = std::vector<char>(std::size_t{64} * 1024);
    std::span<char> m_input;
    Codec m_codec;
    CodecStatus m_status = CodecStatus::StreamEnded;
};

} // namespace

StreamPtr makeBzip2Stream(StreamPtr compressedStream)
{
    return std::make_unique<DecompressingStream<Bzip2Codec>>(std::move(compressedStream));
}

StreamPtr makeXzStream(StreamPtr compressedStream)
{
    return std::make_unique<DecompressingStream<XzCodec>>(std::move(compressedStream));
}

StreamPtr makeZstdStream(StreamPtr compressedStream)
{
    return std::make_unique<DecompressingStream<ZstdCodec>>(std::move(compressedStream));
}

} // namespace gclens
