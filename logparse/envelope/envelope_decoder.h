#pragma once

#include <memory>
#include <string>
#include <string_view>

namespace gclens::envelope {

class SyntaxDecoder;

/// Converts a log platform's export, or a paste that was altered in transit, to the lines that the JVM wrote.
/// See MessageWriter for the output. The result does not depend on how the input is split into chunks.
class EnvelopeDecoder {
public:
    static constexpr std::size_t sampleBytes = std::size_t{64} * 1024;

    /// Returns null if `sample`, the first sampleBytes of a source, is plain text.
    static std::unique_ptr<EnvelopeDecoder> detectEnvelope(std::string_view sample);

    explicit EnvelopeDecoder(std::unique_ptr<SyntaxDecoder> syntax);
    EnvelopeDecoder(const EnvelopeDecoder&) = delete;
    EnvelopeDecoder& operator=(const EnvelopeDecoder&) = delete;
    ~EnvelopeDecoder();

    /// Returns the lines that `chunk` completes. The result is valid until the next call.
    std::string_view decodeChunk(std::string_view chunk);
    /// Returns the remaining lines at the end of the input.
    std::string_view finishInput();

private:
    std::unique_ptr<SyntaxDecoder> m_syntax;
    std::string m_input; // Normalized text that m_syntax has not consumed.
    std::size_t m_retrySize = 0;
    bool m_isAtStart = true;
    bool m_followsCr = false;
};

} // namespace gclens::envelope
