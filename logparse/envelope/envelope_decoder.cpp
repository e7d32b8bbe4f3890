#include "logparse/envelope/envelope_decoder.h"

#include "core/errors.h"
#include "core/io/block_reader.h"
#include "logparse/envelope/escapes.h"
#include "logparse/envelope/syntax_decoder.h"
#include "logparse/lexer/cursor.h"

#include <fmt/core.h>

#include <algorithm>

namespace gclens::envelope {
namespace {

constexpr std::string_view byteOrderMark = "\xef\xbb\xbf";

/// Appends `text` without NULs, and with LF for CRLF and CR.
void appendNormalizedText(std::string_view text, bool& followsCr, std::string& output)
{
    if (text.contains('\0')) {
        std::string textWithoutNuls(text);
        std::erase(textWithoutNuls, '\0');
        appendNormalizedText(textWithoutNuls, followsCr, output);
        return;
    }
    while (!text.empty()) {
        if (std::exchange(followsCr, false) && text.starts_with('\n'))
            text.remove_prefix(1);
        const std::size_t crOffset = text.find('\r');
        output += text.substr(0, crOffset);
        if (crOffset == std::string_view::npos)
            return;
        output += '\n';
        followsCr = true;
        text.remove_prefix(crOffset + 1);
    }
}

DecoderPtr detectCri(const Sample& sample)
{
    Message message;
    return std::ranges::any_of(sample.lines,
                               [&](std::string_view line) { return parseCriLine(line, message); })
        ? std::make_unique<LineDecoder>()
        : nullptr;
}

// [pod/orders-1/app] {"level":"INFO","message":"[0.003s][info][gc] Using G1"}
DecoderPtr detectPrefixedJson(const Sample& sample)
{
    return std::ranges::any_of(sample.lines, containsJvmSyntax, findTrailingJsonObject)
        ? std::make_unique<LineDecoder>()
        : nullptr;
}

DecoderPtr detectEscapedMarkup(const Sample& sample)
{
    return containsEscapedMarkup(sample.text) ? std::make_unique<LineDecoder>() : nullptr;
}

} // namespace

std::unique_ptr<EnvelopeDecoder> EnvelopeDecoder::detectEnvelope(std::string_view sample)
{
    std::string text;
    bool followsCr = false;
    appendNormalizedText(sample.substr(0, sampleBytes), followsCr, text);
    if (text.starts_with(byteOrderMark))
        text.erase(0, byteOrderMark.size());
    std::vector<std::string_view> lines;
    forEachLine(text, [&](std::span<char> line) { lines.emplace_back(line.data(), line.size()); });
    // The lines of an indented JSON array of strings are also valid CSV, and a quoted CSV cell may hold JSON.
    const bool startsWithJson = !lines.empty() && detectJson({{}, std::span(lines).first(1)});
    for (const auto detectSyntax : {startsWithJson ? detectJson : detectCsv, detectLogfmt, detectGrepOutput,
                                    detectJson, detectCri, detectTableWrapping, detectLineWrapping,
                                    detectSharedLines, detectPrefixedJson, detectEscapedMarkup}) {
        if (DecoderPtr syntax = detectSyntax({text, lines}))
            return std::make_unique<EnvelopeDecoder>(std::move(syntax));
    }
    return nullptr;
}

EnvelopeDecoder::EnvelopeDecoder(std::unique_ptr<SyntaxDecoder> syntax)
    : m_syntax(std::move(syntax))
{
}

EnvelopeDecoder::~EnvelopeDecoder() = default;

std::string_view EnvelopeDecoder::decodeChunk(std::string_view chunk)
{
    std::string& output = m_syntax->writer.getMessageWriter().getOutput();
    output.clear();
    appendNormalizedText(chunk, m_followsCr, m_input);
    if (m_isAtStart && byteOrderMark.starts_with(m_input))
        return output;
    if (std::exchange(m_isAtStart, false) && m_input.starts_with(byteOrderMark))
        m_input.erase(0, byteOrderMark.size());
    if (m_input.size() < m_retrySize)
        return output;
    m_input.erase(0, m_syntax->decodeText(m_input, false));
    // Rescanning a long record after each chunk would take quadratic time.
    m_retrySize = m_input.size() > sampleBytes ? std::min(2 * m_input.size(), maxRecordBytes + 1) : 0;
    if (m_input.size() > maxRecordBytes && output.empty()) {
        m_input.clear();
        throw CorruptInputError(fmt::format("the record on line {} exceeds the size limit of {} MB",
                                            m_syntax->lineNumber, maxRecordBytes >> 20));
    }
    return output;
}

std::string_view EnvelopeDecoder::finishInput()
{
    MessageWriter& writer = m_syntax->writer.getMessageWriter();
    writer.getOutput().clear();
    m_syntax->decodeText(std::exchange(m_input, {}), true);
    writer.flushPartialLines();
    return writer.getOutput();
}

} // namespace gclens::envelope
