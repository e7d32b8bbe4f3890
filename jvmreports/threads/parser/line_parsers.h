#pragma once

#include "jvmreports/threads/parser/dump_builder.h"

// Each function adds the content of one line to a dump. `text` is DumpLine::text.
namespace gclens::threads {

void parseThreadHeader(std::string_view text, std::uint32_t lineNumber, DumpBuilder& builder);
void parseNumberedThreadHeader(std::string_view text, std::uint32_t lineNumber, DumpBuilder& builder);
void parseLockLine(std::string_view text, DumpBuilder& builder);
void parseJavacoreLine(std::string_view text, std::uint32_t lineNumber, DumpBuilder& builder);

/// Returns the text between the first and the last quote.
inline std::string_view findQuotedName(std::string_view text)
{
    text = text.substr(0, text.rfind('"'));
    return text.substr(text.find('"') + 1);
}

/// Returns the text after the first `marker`, or an empty view.
inline std::string_view findTextAfter(std::string_view text, std::string_view marker)
{
    const std::size_t offset = text.find(marker);
    return offset == std::string_view::npos ? std::string_view() : text.substr(offset + marker.size());
}

} // namespace gclens::threads
