#pragma once

#include "core/io/file_stream.h"
#include "logparse/envelope/envelope_decoder.h"

namespace gclens::envelope {

/// Removes the envelope from a file that is being followed. The syntax is detected from the lines that are
/// available at the first call with any text.
class GrowingTextDecoder {
public:
    struct Text {
        StreamFactory open;
        std::int64_t size = 0;
    };

    /// `content` extends the content of the previous call. Returns all of its text that can be decoded so
    /// far. Throws InputError.
    Text decodeNewText(const Text& content, const std::string& name);

private:
    std::unique_ptr<EnvelopeDecoder> m_decoder;
    Spool m_spool;
    std::int64_t m_consumedByteCount = 0;
};

} // namespace gclens::envelope
