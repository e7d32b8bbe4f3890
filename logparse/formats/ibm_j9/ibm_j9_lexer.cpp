#include "logparse/formats/common/xml_element.h"
#include "logparse/formats/ibm_j9/ibm_j9_parser.h"

namespace gclens::ibm_j9 {
namespace {

// Parses "Apr 15 10:12:49 2013", optionally after a weekday. Returns no value for another language's month.
WallTime parseDate(std::string_view text)
{
    using namespace std::chrono;
    constexpr std::string_view monthNames = "Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec ";
    if (text.size() > 4 && isLetter(text[4]))
        text.remove_prefix(4);
    const std::size_t monthOffset = text.size() > 4 ? monthNames.find(text.substr(0, 4)) : 1;
    if (monthOffset % 4 != 0)
        return {};
    Cursor cursor(text.substr(4));
    std::array<std::int64_t, 5> fields{};
    for (std::int64_t& field : fields) {
        cursor.takeWhile([](char c) { return c == ' ' || c == ':'; });
        if (!cursor.parseInteger(field))
            return {};
    }
    const auto [dayNumber, hour, minute, second, yearNumber] = fields;
    if (dayNumber > 31 || hour > 23 || minute > 59 || second > 60 || yearNumber < 1970 || yearNumber > 2200)
        return {};
    const year_month_day date{year(static_cast<int>(yearNumber)),
                              month(static_cast<unsigned>(monthOffset / 4 + 1)),
                              day(static_cast<unsigned>(dayNumber))};
    if (!date.ok())
        return {};
    return {sys_days(date).time_since_epoch() + hours(hour) + minutes(minute) + seconds(second),
            std::nullopt};
}

MatchResult scanPauseStart(LexerState& line, std::string_view cause)
{
    const std::string_view dateText = XmlElement(line.text).getAttribute(" timestamp=\"");
    if (dateText.empty())
        return MatchResult::None;
    line.add(Timestamp{.date = parseDate(dateText)});
    line.add(PauseStarted{cause});
    return MatchResult::Definite;
}

// <af type="nursery" id="1" timestamp="Apr 15 10:12:49 2013" intervalms="0.000">
MatchResult scanAllocationFailure(LexerState& line)
{
    return scanPauseStart(line, "Allocation Failure");
}

MatchResult scanSystemGc(LexerState& line)
{
    return scanPauseStart(line, "System.gc()");
}

// The other <con> events, such as "kickoff", are not pauses of their own.
MatchResult scanConcurrentCollection(LexerState& line)
{
    return scanPauseStart(line, "Concurrent Mark Finished");
}

template <EventKind Kind>
MatchResult scanCollectionStart(LexerState& line)
{
    line.add(CollectionStarted{Kind});
    return skipElement(line);
}

MatchResult scanCollectionEnd(LexerState& line)
{
    line.add(CollectionEnded{});
    return MatchResult::Definite;
}

// <nursery freebytes="0" totalbytes="201326592" percent="0" />
template <MemoryPool Pool>
MatchResult scanSpace(LexerState& line)
{
    line.rewindToRuleStart();
    const XmlElement element(line.text);
    const Bytes total = element.parseBytes(" totalbytes=\"");
    line.add(SpaceUsage{Pool, (total - element.parseBytes(" freebytes=\"")).clampMin(Bytes(0)), total});
    return MatchResult::Definite;
}

// <tenured objectcount="51822" bytes="3316634" />
MatchResult scanPromoted(LexerState& line)
{
    line.add(Promoted{XmlElement(line.text).parseBytes(" bytes=\"")});
    return MatchResult::Definite;
}

// With type="flipped" it is only the survivor space that overflowed.
MatchResult scanFailedPromotion(LexerState& line)
{
    line.add(Marker::PromotionFailure);
    return skipElement(line);
}

// <time totalms="28.882" />
MatchResult scanTotalTime(LexerState& line)
{
    line.rewindToRuleStart();
    const Duration duration = XmlElement(line.text).parseMilliseconds(" totalms=\"");
    line.hasParseError = !duration.hasValue();
    if (duration.hasValue())
        line.add(TotalTime{duration});
    return MatchResult::Definite;
}

} // namespace

std::span<const LexerRule> getIbmJ9Rules()
{
    static constexpr LexerRule rules[] = {
        {"<af type=", scanAllocationFailure},
        {"<sys id=", scanSystemGc},
        {R"(<con event="collection")", scanConcurrentCollection},
        {R"(<gc type="scavenger")", scanCollectionStart<EventKind::Young>},
        {R"(<gc type="global")", scanCollectionStart<EventKind::Full>},
        {"</gc>", scanCollectionEnd},
        {"<nursery freebytes=", scanSpace<MemoryPool::Young>},
        {"<tenured freebytes=", scanSpace<MemoryPool::Old>},
        {"<tenured objectcount=", scanPromoted},
        {R"(<failed type="tenured")", scanFailedPromotion},
        {"<time totalms=", scanTotalTime},
        {"<con event=", skipElement},
        {"<failed type=", skipElement},
        {"<time exclusiveaccessms=", skipElement},
        {"<timesms ", skipElement},
        {"<minimum requested_bytes=", skipElement},
        {"<soa freebytes=", skipElement},
        {"<loa freebytes=", skipElement},
        {"<flipped ", skipElement},
        {"<stats t", skipElement},
        {"<refs ", skipElement},
        {"<refs_cleared ", skipElement},
        {"<classunloading ", skipElement},
        {"<compaction ", skipElement},
        {"<expansion type=", skipElement},
        {"<contraction type=", skipElement},
        {"<percolating_collect ", skipElement},
        {"</tenured>", skipIgnoredOutput},
        {"</af>", skipIgnoredOutput},
        {"</sys>", skipIgnoredOutput},
        {"</con>", skipIgnoredOutput},
    };
    return rules;
}

} // namespace gclens::ibm_j9
