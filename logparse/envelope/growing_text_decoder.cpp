#include "logparse/envelope/growing_text_decoder.h"

#include "core/errors.h"
#include "core/io/block_reader.h"
#include "core/io/sources.h"

#include <utility>

namespace gclens::envelope {

GrowingTextDecoder::Text GrowingTextDecoder::decodeNewText(const Text& content, const std::string& name)
{
    const std::int64_t offset = std::exchange(m_consumedByteCount, content.size);
    if (offset == 0 && content.size > 0)
        m_decoder = EnvelopeDecoder::detectEnvelope(readText(*content.open(0), EnvelopeDecoder::sampleBytes));
    if (!m_decoder)
        return content;
    const StreamPtr stream = content.open(offset);
    std::vector<char> buffer(EnvelopeDecoder::sampleBytes);
    try {
        while (const std::size_t size = stream->read(buffer))
            m_spool.append(*makeMemoryStream(m_decoder->decodeChunk({buffer.data(), size})), {});
    } catch (const CorruptInputError& error) {
        throw InputError(formatReadError(name, error.what()));
    }
    return {m_spool.makeStreamFactory(0, m_spool.size()), m_spool.size()};
}

} // namespace gclens::envelope
