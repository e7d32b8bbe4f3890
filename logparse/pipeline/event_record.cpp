#include "logparse/pipeline/event_record.h"

#include "logparse/formats/format_registry.h"
#include "logparse/lexer/cursor.h"
#include "logparse/lexer/lexer.h"

#include <boost/regex.hpp>

#include <charconv>
#include <ranges>

namespace gclens {
namespace {

using LineIndexList = std::vector<std::size_t>;

/// Whether `line` has every word of `streamName`, so "pod-1" does not match "pod-10".
bool isLineOfStream(std::string_view line, std::string_view streamName)
{
    const auto isWordCharacter = [&](std::size_t offset) {
        return offset < line.size() && (isLetter(line[offset]) || isDigit(line[offset]));
    };
    return std::ranges::all_of(std::views::split(streamName, ' '), [&](const auto& part) {
        const std::string_view word(part);
        for (std::size_t offset = line.find(word); offset != std::string_view::npos;
             offset = line.find(word, offset + 1)) {
            if (!isWordCharacter(offset - 1) && !isWordCharacter(offset + word.size()))
                return true;
        }
        return word == "pid"; // A pid decorator has only the number.
    });
}

/// Whether `line` has `duration` in seconds or milliseconds, to the precision that it is printed with.
bool containsDuration(const std::string& line, Duration duration)
{
    static const boost::regex numberPattern(R"((\d+)[.,](\d{3,9}) ?(ms|s))");
    for (boost::sregex_iterator match(line.begin(), line.end(), numberPattern), end; match != end; ++match) {
        const std::string number = match->str(1) + '.' + match->str(2);
        double value = 0;
        std::from_chars(number.data(), std::to_address(number.end()), value);
        const double expected = duration.toSeconds() * (match->str(3) == "ms" ? 1000 : 1);
        if (std::abs(value - expected) < std::pow(10.0, -static_cast<double>(match->length(2))))
            return true;
    }
    return false;
}

/// Each line of a unified record has the GC id, and its last lines repeat the title and give the CPU times.
/// `before` and `after` are the stream's lines around the event's line, nearest first.
LineIndexList findUnifiedRecord(std::span<const std::string> lines, std::size_t eventLineIndex,
                                const boost::smatch& title, Duration duration, LineIndexList before,
                                LineIndexList after)
{
    const auto isOfOtherGc
        = [&, gcId = title.str(1)](std::size_t index) { return !lines[index].contains(gcId); };
    std::erase_if(before, isOfOtherGc);
    std::erase_if(after, isOfOtherGc);
    const auto hasTitle = [&, text = title.str()](std::size_t index) { return lines[index].contains(text); };
    const bool isEndLine = containsDuration(lines[eventLineIndex], duration);
    if (!isEndLine && std::ranges::none_of(after, hasTitle) && std::ranges::any_of(before, hasTitle))
        std::swap(before, after); // The newest line is first.

    LineIndexList record{eventLineIndex};
    auto next = isEndLine ? after.begin() : std::ranges::find_if(after, hasTitle);
    if (!isEndLine)
        next = next == after.end() ? after.begin() : next + 1;
    if (next != after.end() && lines[*next].contains("User="))
        ++next;
    record.insert(record.end(), after.begin(), next);
    // Without the tag "start", the details precede the only line that has the title.
    if (isEndLine)
        record.append_range(before | std::views::take_while([&](std::size_t index) {
                                return !lines[index].contains("Pause") && !lines[index].contains("Concurrent")
                                    && !lines[index].contains("User=");
                            }));
    std::ranges::sort(record);
    return record;
}

/// A record of JDK 8 or OpenJ9 extends to its duration, and from there to its CPU times if it has them.
LineIndexList findMultiLineRecord(std::span<const std::string> lines, std::size_t eventLineIndex,
                                  Duration duration, LineIndexList record)
{
    static const boost::regex recordStartPattern(
        R"(\[(Full GC|GC[ -](?!Worker)|CMS-concurrent)|Total time for)");
    constexpr std::size_t maxLineCount = 1000;
    record.insert(record.begin(), eventLineIndex);
    record.resize(std::min(record.size(), maxLineCount));
    const std::string& firstLine = lines[eventLineIndex];
    const bool isHotSpotPause = firstLine.contains("[GC") || firstLine.contains("[Full GC");
    if (!isHotSpotPause && !firstLine.contains("<exclusive-start"))
        return {eventLineIndex};
    const auto findLine = [&](std::string_view text) {
        return std::ranges::find_if(record, [&](std::size_t index) { return lines[index].contains(text); });
    };
    auto last = isHotSpotPause
        ? std::ranges::find_if(record,
                               [&](std::size_t index) { return containsDuration(lines[index], duration); })
        : record.end();
    if (last == record.end())
        last = findLine(isHotSpotPause ? " secs]" : "<exclusive-end");
    if (last == record.end())
        return {eventLineIndex};
    for (auto next = last; isHotSpotPause && next != record.end(); ++next) {
        if (next != last && boost::regex_search(lines[*next], recordStartPattern))
            break;
        if (lines[*next].contains("[Times:")) {
            last = next;
            break;
        }
    }
    record.erase(last + 1, record.end());
    std::erase_if(record, [&](std::size_t index) {
        return index != eventLineIndex && !summarizeText(getLexerRuleTable(), lines[index]).hasJvmOutput;
    });
    return record;
}

} // namespace

std::vector<std::size_t> findRecordLines(std::span<const std::string> lines, std::size_t eventLineIndex,
                                         Duration duration, std::string_view streamName)
{
    static const boost::regex titlePattern(R"((GC\(\d+\) )(\w: )?[A-Z]\w+( [A-Z]\w+)?)");
    if (!duration.hasValue())
        return {eventLineIndex};
    // The name cannot filter the lines if even the event's own line lacks it.
    const bool hasPrefix = isLineOfStream(lines[eventLineIndex], streamName);
    LineIndexList before;
    LineIndexList after;
    for (std::size_t index = 0; index < lines.size(); ++index) {
        if (index != eventLineIndex && (!hasPrefix || isLineOfStream(lines[index], streamName)))
            (index < eventLineIndex ? before : after).push_back(index);
    }
    std::ranges::reverse(before);
    if (boost::smatch title; boost::regex_search(lines[eventLineIndex], title, titlePattern))
        return findUnifiedRecord(lines, eventLineIndex, title, duration, std::move(before), std::move(after));
    return findMultiLineRecord(lines, eventLineIndex, duration, std::move(after));
}

} // namespace gclens
