#include "logparse/envelope/envelope_stream.h"

#include "core/errors.h"
#include "core/io/file_stream.h"
#include "core/parallel.h"
#include "logparse/envelope/envelope_decoder.h"

#include <algorithm>
#include <ranges>
#include <utility>

namespace gclens::envelope {
namespace {

class DecodingStream final : public ByteStream {
public:
    explicit DecodingStream(std::shared_ptr<ByteStream> source)
        : m_source(std::move(source))

    {
    }

    bool hasEnvelope()
    {
        if (m_buffer.empty())
            readSample();
        return m_decoder != nullptr;
    }

private:
    std::size_t readSome(std::span<char> buffer) override
    {
        const bool isPlainText = !hasEnvelope();
        while (m_output.empty()) {
            if (m_isAtEnd && m_pendingError)
                std::rethrow_exception(m_pendingError);
            if (m_isAtEnd)
                return 0;
            if (isPlainText)
                return m_source->read(buffer);
            decodeNextChunk();
        }
        const std::size_t size = m_output.copy(buffer.data(), buffer.size());
        m_output.remove_prefix(size);
        return size;
    }

    void readSample()
    {
        m_buffer.resize(EnvelopeDecoder::sampleBytes);
        std::size_t size = 0;
        while (size < m_buffer.size() && !m_hasSourceEnded) {
            const std::size_t chunkSize = readSource(std::span(m_buffer).subspan(size));
            // logrotate's copytruncate leaves a run of NULs of any length at the start of a file.
            const bool isHole = size == 0
                && std::all_of(m_buffer.data(), m_buffer.data() + chunkSize, [](char c) { return c == 0; });
            size += isHole ? 0 : chunkSize;
        }
        const std::string_view sample(m_buffer.data(), size);
        m_decoder = EnvelopeDecoder::detectEnvelope(sample);
        m_output = m_decoder ? m_decoder->decodeChunk(sample) : sample;
        m_isAtEnd = m_hasSourceEnded && !m_decoder;
    }

    void decodeNextChunk()
    {
        const std::size_t size = m_hasSourceEnded ? 0 : readSource(m_buffer);
        m_isAtEnd = size == 0;
        m_output = m_isAtEnd ? m_decoder->finishInput() : m_decoder->decodeChunk({m_buffer.data(), size});
    }

    /// Defers a read error until the text that precedes it has been returned.
    std::size_t readSource(std::span<char> buffer)
    {
        std::size_t size = 0;
        try {
            size = m_source->read(buffer);
        } catch (const CorruptInputError&) {
            m_pendingError = std::current_exception();
        }
        m_hasSourceEnded = size == 0;
        return size;
    }

    std::shared_ptr<ByteStream> m_source;
    std::unique_ptr<EnvelopeDecoder> m_decoder;
    std::vector<char> m_buffer;
    std::string_view m_output;
    std::exception_ptr m_pendingError;
    bool m_hasSourceEnded = false;
    bool m_isAtEnd = false;
};

/// Returns 1 for each source that has an envelope, or that can be opened only once. The envelope of that is
/// detected as it is read.
std::vector<std::uint8_t> findEncodedSources(const std::vector<TextSource>& sources)
{
    std::vector<std::uint8_t> isEncoded(sources.size());
    parallelFor(sources.size(), sources.size() > 1, [&](std::size_t index) {
        const TextSource& source = sources[index];
        isEncoded[index] = source.open && (!source.size || DecodingStream(source.open(0)).hasEnvelope());
    });
    return isEncoded;
}

} // namespace

StreamPtr makeDecodingStream(ByteStream& content)
{
    return std::make_unique<DecodingStream>(std::shared_ptr<ByteStream>(&content, [](ByteStream*) { }));
}

void decodeSources(SourceList& sourceList, SourceAccess sourceAccess, Progress& progress,
                   const std::stop_token& stop)
{
    std::vector<TextSource>& sources = sourceList.sources;
    const std::vector<std::uint8_t> needsDecoding = findEncodedSources(sources);
    const bool isStreamed = sources.size() == 1 && sourceAccess == SourceAccess::Streaming;
    Spool spool;
    for (auto [source, isEncoded] : std::views::zip(sources, needsDecoding)) {
        if (isEncoded == 0)
            continue;
        source.open = [open = std::move(source.open)](std::int64_t) {
            return std::make_unique<DecodingStream>(open(0));
        };
        if (isStreamed || !source.size)
            source.size.reset();
        else
            spoolSource(source, *source.open(0), spool, sourceList, progress, stop);
    }
}

} // namespace gclens::envelope
