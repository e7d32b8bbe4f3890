#include "logparse/pipeline/ordering/direction.h"

#include "logparse/formats/format_registry.h"
#include "logparse/pipeline/ordering/step_counts.h"
#include "logparse/pipeline/token_dispatcher.h"

namespace gclens {
namespace {

bool isNewestFirst(const GroupRange& groups, KeyClock clock)
{
    StepCounts steps;
    Duration previousTime;
    for (const LineGroup& group : groups) {
        if (group.startsJvm)
            previousTime = {}; // The uptime of an ordered log falls at each restart.
        if (group.clock != clock)
            continue;
        steps.addStep(group.time > previousTime, group.time < previousTime);
        previousTime = group.time;
    }
    return steps.isNewestFirst();
}

void reverseLines(const GroupRange& groups)
{
    std::ranges::reverse(groups);
    for (LineGroup& group : groups)
        group.isReversed = true;
}

/// Reverses the order of the records but not of their lines. A record is all lines with one time, and the
/// lines without a time that follow them.
void reverseRecords(const GroupRange& groups, KeyClock clock)
{
    auto recordBegin = groups.begin();
    Duration recordTime;
    for (auto group = groups.begin(); group != groups.end(); ++group) {
        const bool hasTime = group->clock == clock;
        if (group->isHeader() || (hasTime && !(group->time == recordTime))) {
            std::reverse(std::exchange(recordBegin, group), group);
            recordTime = hasTime ? group->time : Duration();
        }
    }
    std::reverse(recordBegin, groups.end());
    std::ranges::reverse(groups);
}

/// Parses `groups` and counts the values that their events have. Lines in the wrong order give fewer.
std::int64_t computeParseScore(const LineGroups& groups, LineStore& store)
{
    constexpr std::size_t maxTextBytes = std::size_t{256} * 1024;
    constexpr std::int64_t errorPenalty = 16; // More than the values of an event.
    std::int64_t score = 0;
    std::int32_t previousGcId = -1;
    TextBlock text;
    for (const LineGroup& group : groups) {
        if (text.buffer.size() > maxTextBytes)
            break;
        for (const StoredLine& line : store.readLines(group)) {
            text.buffer.append_range(line.text);
            text.buffer.push_back('\n');
        }
        if (group.gcId >= 0)
            score -= group.gcId < std::exchange(previousGcId, group.gcId) ? 1 : 0;
    }
    text.size = text.buffer.size();
    text.buffer.resize(text.size + TextBlock::paddingBytes);
    TokenBlock tokens;
    Lexer().scanBlock(getLexerRuleTable(), text, tokens);
    TokenDispatcher dispatcher;
    dispatcher.beginSource({}, {});
    dispatcher.consumeBlock(tokens);
    const GcLog log = std::move(dispatcher).finishLog({});

    const EventTable& events = log.events;
    Duration previousPauseEnd;
    for (EventIndex row = 0; row < events.size(); ++row) {
        // Pauses overlap if a nested pause was not merged, which must not score as an additional event.

        if (isPause(events.getKind(row))
            && std::exchange(previousPauseEnd, events.getEndTime(row)) - events.getStartTime(row) > 1ms)
            score -= errorPenalty;
        score += 1 + std::ssize(events.getPhases(row)) + std::ssize(events.getAgeTable(row))
            + (events.getMarkers(row).contains(Marker::MissingTimestamp) ? 0 : 1)
            + (events.getCpuTimes(row).user.hasValue() ? 1 : 0) + (events.getTenuring(row) ? 1 : 0);
        for (const MemoryPool pool : eventMemoryPools) {
            const OccupancyChange occupancy = events.getOccupancy(row, pool);
            score += (occupancy.usedBefore.hasValue() ? 1 : 0) + (occupancy.usedAfter.hasValue() ? 1 : 0);
        }
    }
    return score - errorPenalty * static_cast<std::int64_t>(log.lineCounts.unrecognisedLineCount);
}

} // namespace

bool reverseIfNewestFirst(const GroupRange& groups, LineStore& store)
{
    const KeyClock clock = selectKeyClock(groups);
    if (clock == KeyClock::None || !isNewestFirst(groups, clock))
        return false;

    // `tac` reverses every line. A log search keeps the order within a multi-line record, and often among
    // equal times. The keys are the same in both cases, so a trial parse of the oldest lines decides.
    constexpr std::ptrdiff_t maxSampleSize = 500;
    LineGroups lineSample(groups.end() - std::min(maxSampleSize, std::ssize(groups)), groups.end());
    LineGroups recordSample = lineSample;
    reverseLines(lineSample);
    reverseRecords(recordSample, clock);
    if (clock != KeyClock::GcId
        && computeParseScore(recordSample, store) > computeParseScore(lineSample, store))
        reverseRecords(groups, clock);
    else
        reverseLines(groups);
    return true;
}

} // namespace gclens
