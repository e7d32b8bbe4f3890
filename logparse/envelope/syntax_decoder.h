#pragma once

#include "logparse/envelope/record_writer.h"

#include <memory>
#include <span>

namespace gclens::envelope {

/// The limit on a JSON string, a CSV row or a line. Decoding ends with an error at a longer one.
constexpr std::size_t maxRecordBytes = std::size_t{8} << 20;

/// Splits the text of one envelope syntax into records. Other lines are written unchanged.
class SyntaxDecoder {
public:
    SyntaxDecoder() = default;
    SyntaxDecoder(const SyntaxDecoder&) = delete;
    SyntaxDecoder& operator=(const SyntaxDecoder&) = delete;
    virtual ~SyntaxDecoder() = default;

    /// Returns the number of bytes consumed. The caller passes the rest again, with more text. Lines in
    /// `text` end with LF. If `isAtEnd` is true, all of `text` is consumed and no record stays open.
    virtual std::size_t decodeText(std::string_view text, bool isAtEnd) = 0;

    RecordWriter writer;
    std::uint64_t lineNumber = 1; ///< The source line of the first byte that is not consumed.
};

/// A decoder for a syntax with one record per line.
class LineDecoder : public SyntaxDecoder {
public:
    std::size_t decodeText(std::string_view text, bool isAtEnd) override
    {
        std::size_t start = 0;
        for (std::size_t end = text.find('\n'); end != std::string_view::npos; end = text.find('\n', start)) {
            decodeLine(text.substr(start, end - start));
            ++lineNumber;
            start = end + 1;
        }
        if (!isAtEnd)
            return start;
        decodeLine(text.substr(start));
        return text.size();
    }

private:
    virtual void decodeLine(std::string_view line) { writer.writeLine(line, lineNumber); }
};

/// The start of a source. The last line may be truncated.
struct Sample {
    std::string_view text;
    std::span<const std::string_view> lines;
};

using DecoderPtr = std::unique_ptr<SyntaxDecoder>;

// Each function returns null unless `sample` has its syntax.
DecoderPtr detectJson(const Sample& sample);
DecoderPtr detectCsv(const Sample& sample);
DecoderPtr detectLogfmt(const Sample& sample);
DecoderPtr detectGrepOutput(const Sample& sample);
DecoderPtr detectLineWrapping(const Sample& sample);

DecoderPtr detectTableWrapping(const Sample& sample);
DecoderPtr detectSharedLines(const Sample& sample);

} // namespace gclens::envelope
