#include "logparse/pipeline/ordering/line_key.h"

#include "logparse/formats/common/xml_element.h"
#include "logparse/formats/jstat/jstat_tokens.h"
#include "logparse/formats/legacy/legacy_tokens.h"
#include "logparse/formats/openj9/openj9_tokens.h"
#include "logparse/formats/unified/unified_tokens.h"
#include "logparse/lexer/cursor.h"
#include "logparse/pipeline/ordering/stream_name.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <charconv>
#include <ranges>

namespace gclens {
namespace {

std::uint64_t computeTextHash(std::string_view text)
{
    return XXH3_64bits(text.data(), text.size());
}

template <typename Value>
const Value* findTokenValue(const Token& token)
{
    return token.getTypeId() == tokenTypeId<Value> ? &token.getValue<Value>() : nullptr;
}

/// The lexer adds one of these tokens first for each decorated line.
bool isDecoratorToken(const Token& token)
{
    return findTokenValue<unified::GcId>(token) || findTokenValue<TimestampOnlyLine>(token);
}

/// Keeps the first timestamp of a line: later ones are from nested records or other threads.
void setKeyTime(OrderKey& key, const Timestamp& timestamp)
{
    if (key.clock != KeyClock::None || !timestamp.hasValue())
        return;
    const Duration date = timestamp.date.getTimeSinceEpoch();
    key.time = timestamp.elapsed.valueOr(date);
    key.jvmStartDate = date - timestamp.elapsed;
    if (timestamp.isFromPrefix)
        key.clock = KeyClock::PrefixTime;
    else
        key.clock = timestamp.elapsed.hasValue() ? KeyClock::Uptime : KeyClock::Date;
}

void setEventKind(OrderKey& key, EventKind kind)
{
    key.isEventLine |= isPause(kind) || kind == EventKind::Cycle;
    if (isPause(kind))
        key.pauseKind = kind;
}

void applyToken(const Token& token, KeyedLine& line)
{
    OrderKey& key = line.key;
    if (const auto* id = findTokenValue<unified::GcId>(token)) {
        key.gcId = static_cast<std::int32_t>(id->id & std::numeric_limits<std::int32_t>::max());
        setKeyTime(key, id->timestamp);
    } else if (const auto* timestamp = findTokenValue<Timestamp>(token)) {
        key.isEventLine = true;
        setKeyTime(key, *timestamp);
    } else if (const auto* title = findTokenValue<unified::Title>(token)) {
        if (title->isEndLine)
            setEventKind(key, title->kind);
    } else if (const auto* record = findTokenValue<legacy::RecordOpened>(token)) {
        setEventKind(key, record->kind);
    } else if (const auto* completeRecord = findTokenValue<legacy::CompleteRecord>(token)) {
        setEventKind(key, completeRecord->kind);
        key.isSubMillisecond = completeRecord->duration < 1ms;
    } else if (const auto* bracket = findTokenValue<legacy::BracketClosed>(token)) {
        key.isSubMillisecond = bracket->duration.hasValue() ? bracket->duration < 1ms : key.isSubMillisecond;
    } else if (const auto* safepoint = findTokenValue<SafepointEnded>(token)) {
        key.isSubMillisecond = safepoint->total < 1ms;
    } else if (findTokenValue<openj9::ExclusiveStarted>(token)) {
        setEventKind(key, EventKind::OtherPause);
    } else if (const auto* timestampLine = findTokenValue<TimestampOnlyLine>(token)) {
        setKeyTime(key, timestampLine->timestamp);
    } else if (findTokenValue<JvmStarted>(token)) {
        key.startsJvm = true;
    } else if (const auto* rotation = findTokenValue<Rotation>(token)) {
        key.startsRotatedFile = rotation->opensFile;
    } else if (const auto* event = findTokenValue<SingleLineEvent>(token)) {
        setEventKind(key, event->kind);
        line.isRepeatable |= !event->duration.hasValue();
    } else if (findTokenValue<SafepointEntered>(token) || findTokenValue<jstat::Header>(token)) {
        line.isRepeatable = true;
    }
}

/// OpenJ9 dates most elements, and their ids order those of one millisecond.
void applyXmlElement(std::string_view message, OrderKey& key)
{
    constexpr std::int64_t nanosecondsPerMillisecond = 1'000'000;
    Cursor cursor(message);
    const XmlElement element(cursor);
    if (const WallTime date = element.parseTimestamp().date; date.hasValue()) {
        key.clock = KeyClock::Date;
        key.time = date.getTimeSinceEpoch() + Duration(element.parseId() % nanosecondsPerMillisecond);
    }
    key.startsRotatedFile = message.starts_with("<initialized ") && !key.startsJvm;
}

/// Removes "[0.140s][4417][info][gc] " from `message`, and returns its first numeric decorator, or 0.
std::uint32_t removeDecorators(std::string_view& message)
{
    std::uint32_t firstNumber = 0;
    std::string_view rest = message;
    while (rest.starts_with('[')) {
        const std::size_t end = rest.find(']');
        if (end == std::string_view::npos)
            return 0;
        const std::string_view field = trimSpaces(rest.substr(1, end - 1));
        if (firstNumber == 0 && std::ranges::all_of(field, isDigit))
            std::from_chars(field.data(), field.data() + field.size(), firstNumber);
        rest.remove_prefix(end + 1);
    }
    if (!rest.starts_with(' '))
        return 0;
    message = rest;
    return firstNumber;
}

} // namespace

KeyedLine computeLineKey(const TokenBlock& block, std::size_t index)
{
    const TokenBlock::ScannedLine& scannedLine = block.lines[index];
    std::size_t tokenIndex = index > 0 ? block.lines[index - 1].tokenEndIndex : 0;
    KeyedLine line;
    line.text = scannedLine.text;
    line.lineIndex = block.tokens[tokenIndex].getLineIndex();
    line.prefix = scannedLine.getPrefix();
    line.streamName = findStreamName(line.prefix).text;
    line.isRepeatable = scannedLine.isProvisional;
    // The brackets of any other line are part of a record.
    const bool mayHaveDecorators = isDecoratorToken(block.tokens[tokenIndex]);
    for (; tokenIndex < scannedLine.tokenEndIndex; ++tokenIndex)
        applyToken(block.tokens[tokenIndex], line);
    std::string_view message = line.text;
    if (scannedLine.jvmTextStart)
        message.remove_prefix(scannedLine.getPrefix().size());
    if (message.starts_with('<'))
        applyXmlElement(message, line.key);
    if (mayHaveDecorators)
        line.processId = removeDecorators(message);
    line.messageHash = computeTextHash(trimSpaces(message));
    if (line.key.clock == KeyClock::None && line.key.startsGc() && line.key.pauseKind != EventKind::Full) {
        // A Full GC is excluded because JDK 11 logs it inside a Young GC that has a lower id.
        line.key.clock = KeyClock::GcId;
        line.key.time = std::chrono::seconds(line.key.gcId);
    }
    return line;
}

[[gnu::flatten]] void computeLineKeys(const TokenBlock& block, std::vector<KeyedLine>& lines)
{
    lines.clear();
    for (std::size_t index = 0; index < block.lines.size(); ++index)
        lines.push_back(computeLineKey(block, index));
}

[[gnu::flatten]] void computeLineHashes(const TokenBlock& block, std::vector<std::uint64_t>& hashes)
{
    hashes.resize(block.lines.size());
    std::size_t tokenIndex = 0;
    for (auto [hash, line] : std::views::zip(hashes, block.lines)) {
        const std::size_t firstTokenIndex = std::exchange(tokenIndex, line.tokenEndIndex);
        const Token& firstToken = block.tokens[firstTokenIndex];
        const std::size_t timestampCount
            = findTokenValue<DetachedTimestamp>(block.tokens[tokenIndex - 1]) ? 1 : 0;
        if (tokenIndex - firstTokenIndex == 1 + timestampCount && isDecoratorToken(firstToken)) {
            hash = ignoredLineHash;
            continue;
        }
        hash = computeTextHash(line.text.substr(line.jvmTextStart ? line.getPrefix().size() : 0));
        // Unlike a decorator, the timestamp of a JDK 8 record is part of the prefix.
        if (const auto* timestamp = findTokenValue<Timestamp>(firstToken))
            hash += static_cast<std::uint64_t>(
                timestamp->elapsed.valueOr(timestamp->date.getTimeSinceEpoch()).getCount());
    }
}

} // namespace gclens
