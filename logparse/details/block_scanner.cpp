#include "logparse/details/block_scanner.h"

#include "logparse/details/detail_text_parser.h"
#include "logparse/formats/format_registry.h"
#include "logparse/pipeline/ordering/stream_name.h"

#include <fmt/core.h>

namespace gclens::details {
namespace {

template <typename Value>
const Value* findValue(const Token& token)
{
    return token.getTypeId() == tokenTypeId<Value> ? &token.getValue<Value>() : nullptr;
}

static_assert(std::to_underlying(G1Space::Humongous) == std::to_underlying(unified::RegionKind::Humongous));

void addTitleItem(const unified::Title& title, bool isOldGeneration, std::vector<Item>& items)
{
    using enum Item::Role;
    Item item{.role = ConcurrentPhaseEnd, .isZgc = title.collector == Collector::Zgc};
    if (isPause(title.kind)) {
        item.role = title.isEndLine ? PauseEnd : PauseStart;
        item.isWholeGc = title.kind <= EventKind::Full;
    } else if (title.kind == EventKind::Cycle && item.isZgc) {
        item.role = title.isEndLine ? ZgcCycleEnd : ZgcCycleStart;
        item.isWholeGc = true;
    }
    if (isOldGeneration)
        item.entry = OldGenerationEntry{};
    items.push_back(item);
}

/// Converts the tokens of one line.
void addLineItems(std::span<const Token> tokens, std::vector<Item>& items)
{
    const std::size_t initialItemCount = items.size();
    const common::DetailText* message = nullptr;
    std::optional<PhaseTime> phaseTime;
    for (const Token& token : tokens) {
        const bool isOldGeneration = message && message->isOldGeneration;
        if (const auto* detail = findValue<common::DetailText>(token)) {
            // Other tokens precede the text of a bracket, but follow that of a message.
            if (detail->syntax == common::DetailText::Syntax::UnifiedMessage)
                message = detail;
            else
                parseDetailText(*detail, std::exchange(phaseTime, {}), items);
        } else if (const auto* phase = findValue<PhaseTime>(token)) {
            phaseTime = *phase;
        } else if (const auto* title = findValue<unified::Title>(token)) {
            addTitleItem(*title, isOldGeneration, items);
        } else if (const auto* regions = findValue<unified::RegionCounts>(token)) {
            items.push_back({.entry = RegionEntry{static_cast<G1Space>(regions->kind),
                                                  static_cast<std::int32_t>(regions->countBefore),
                                                  static_cast<std::int32_t>(regions->countAfter),
                                                  static_cast<std::int32_t>(regions->targetCount)}});
        } else if (const auto* row = findValue<unified::ZgcTableRow>(token)) {
            if (row->kind == unified::ZgcRowKind::Live)
                items.push_back(
                    {.entry = CycleSizeEntry{.isOldGeneration = isOldGeneration, .live = row->atMarkEnd}});
            else if (row->kind == unified::ZgcRowKind::Reclaimed)
                items.push_back({.entry = CycleSizeEntry{.isOldGeneration = isOldGeneration,
                                                         .reclaimed = row->atRelocateEnd}});
        } else if (const auto* sizes = findValue<PoolOccupancy>(token)) {
            if (sizes->pool == MemoryPool::Eden || sizes->pool == MemoryPool::From)
                items.push_back(
                    {.entry = SpaceEntry{sizes->pool == MemoryPool::Eden ? G1Space::Eden : G1Space::Survivor,
                                         sizes->occupancy.usedBefore, sizes->occupancy.usedAfter}});
        } else if (const auto* thread = findValue<common::StalledThread>(token)) {
            items.push_back({Item::Role::Stall, ThreadEntry{}, thread->name});
        } else if (const auto* record = findValue<legacy::CompleteRecord>(token)) {
            // The concurrent phases of G1 and CMS are printed into the record of a pause.
            if (record->collector == Collector::Shenandoah)
                items.push_back({Item::Role::LegacyRecord});
        } else if (findValue<legacy::RecordOpened>(token)) {
            // A second record on the line is nested in the first.
            if (items.size() == initialItemCount || items[initialItemCount].role != Item::Role::LegacyRecord)
                items.push_back({Item::Role::LegacyRecord});
        } else if (findValue<JvmStarted>(token)) {
            items.push_back({Item::Role::JvmStart});
        }
    }
    // After the GC id and the message, any token but a PhaseTime shows that a rule has parsed the message.
    if (message && (phaseTime || findValue<common::DetailText>(tokens.back())))
        parseDetailText(*message, phaseTime, items);
}

} // namespace

StreamResolver::StreamResolver(const GcLog& log)
    : m_hasSeveralJvms(log.isReordered && log.runs.size() > 1)
{
    for (const Run& run : log.runs) {
        if (!run.streamName.empty())
            m_streamNames.insert(run.streamName);
    }
}

std::optional<std::uint64_t> StreamResolver::findStreamKey(const KeyedLine& line) const
{
    const std::hash<std::string_view> computeHash;
    if (!m_hasSeveralJvms || m_streamNames.empty())
        return 0;
    if (line.processId != 0) {
        const std::string name
            = fmt::format("{}{}pid {}", line.streamName, line.streamName.empty() ? "" : " ", line.processId);
        if (m_streamNames.contains(name))
            return computeHash(name);
    }
    if (!line.streamName.empty())
        return computeHash(line.streamName);
    std::string label;
    buildPrefixLabel(line.prefix, label);
    if (m_streamNames.contains(label))
        return computeHash(label);
    return line.key.clock == KeyClock::None ? std::nullopt : std::optional<std::uint64_t>(0);
}

void scanBlockItems(const LineIndex& source, BlockPosition position, const StreamResolver& streams,
                    BlockJob& job, std::vector<Item>& items)
{
    const std::uint32_t firstLineNumber = source.readBlock(position.blockIndex, job.text);
    TokenBlock& tokenBlock = job.tokenBlock;
    tokenBlock.extractsDetails = true;
    Lexer().scanBlock(getLexerRuleTable(), job.text, tokenBlock);
    computeLineKeys(tokenBlock, job.keyedLines);

    items.clear();
    std::optional<std::uint64_t> streamKey;
    std::uint32_t tokenIndex = 0;
    for (const auto [scannedLine, line] : std::views::zip(tokenBlock.lines, job.keyedLines)) {
        const std::size_t firstItemIndex = items.size();
        addLineItems(std::span(tokenBlock.tokens).subspan(tokenIndex, scannedLine.tokenEndIndex - tokenIndex),
                     items);
        tokenIndex = scannedLine.tokenEndIndex;
        streamKey = streams.findStreamKey(line).or_else([&] { return streamKey; });
        for (Item& item : std::span(items).subspan(firstItemIndex)) {
            item.location = {position.sourceIndex, firstLineNumber + line.lineIndex};
            item.isFirstOfLine = &item == &items[firstItemIndex];
            item.gcId = line.key.gcId;
            item.time = line.key.clock <= KeyClock::PrefixTime ? line.key.time : Duration();
            item.jvmStartDate = streams.hasSeveralJvms() ? line.key.jvmStartDate : Duration();
            item.messageHash = line.messageHash;
            item.streamKey = streamKey;
            item.nameHash = std::hash<std::string_view>()(item.name);
        }
    }
}

} // namespace gclens::details
