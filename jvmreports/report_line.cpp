#include "jvmreports/report_line.h"

#include "core/io/block_reader.h"
#include "logparse/envelope/ansi_escapes.h"

#include <charconv>

namespace gclens {

std::string forEachReportLine(StreamPtr content, const std::stop_token& stop,
                              const std::function<void(const ReportLine&)>& callback)
{
    BlockReader reader(std::move(content), 0, std::size_t{128} * 1024, stop);
    std::uint32_t lineNumber = 0;
    for (TextBlock block; reader.read(block);) {
        lineNumber += block.followsLongLine ? 1 : 0;
        const bool hasEscapes = mayContainAnsiEscapes(std::string_view(block.getText()));
        forEachLine(block.getText(), [&](std::span<char> line) {
            callback({std::string_view(hasEscapes ? stripAnsiEscapes(line) : line), ++lineNumber});
        });
    }
    return reader.getReadError();
}

std::optional<std::string_view> findTextBetween(std::string_view text, std::string_view start,
                                                std::string_view end)
{
    const std::size_t offset = text.find(start);
    if (offset == std::string_view::npos)
        return std::nullopt;
    text.remove_prefix(offset + start.size());
    return text.substr(0, text.find(end));
}

Count findNumberAfter(std::string_view text, std::string_view start)
{
    const std::string_view digits = findTextBetween(text, start).value_or("");
    std::int64_t number = 0;
    return std::from_chars(digits.data(), digits.data() + digits.size(), number).ec == std::errc()
            && number >= 0
        ? Count(number)
        : Count();
}

} // namespace gclens
