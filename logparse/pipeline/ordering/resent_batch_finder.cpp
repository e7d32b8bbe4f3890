#include "logparse/pipeline/ordering/resent_batch_finder.h"

#include <ranges>

namespace gclens {
namespace {

/// Whether a JVM itself can log `lines` twice in a row.
bool canJvmRepeat(std::span<const BatchLine> lines)
{
    if (std::ranges::all_of(lines,
                            [](const BatchLine& line) { return line.isRepeatable || line.key.isHeader(); }))
        return true;
    const auto keys = lines | std::views::transform(&BatchLine::key);
    // Without a time and an id, two events can have equal text.
    if (std::ranges::any_of(keys, [](const OrderKey& key) { return key.isEventLine; })
        && std::ranges::all_of(
            keys, [](const OrderKey& key) { return key.clock == KeyClock::None && key.gcId < 0; }))
        return true;
    // Short events within one millisecond have equal text by chance. A record of several lines has too many
    // digits for that.
    return std::ranges::any_of(keys, [](const OrderKey& key) { return key.isSubMillisecond; })
        && std::ranges::all_of(keys, [&](const OrderKey& key) {
               return key.gcId < 0 && key.clock != KeyClock::None && key.time == lines.front().key.time;
           });
}

} // namespace

void ResentBatchFinder::addLine(const KeyedLine& line)
{
    const OrderKey& key = line.key;
    const bool hasKey = key.clock != KeyClock::None;
    constexpr std::uint64_t hashMultiplier = 0x9e3779b97f4a7c15;
    const std::size_t period = m_repetitionFinder.addHash(
        line.messageHash
        + hashMultiplier * (static_cast<std::uint64_t>(hasKey ? key.time.getCount() : 0) + line.processId)
        + (line.streamName.empty() ? 0 : std::hash<std::string_view>()(line.streamName)));
    m_lines.push_back({key, line.isRepeatable, m_lineCount++});
    m_lines.erase(m_lines.begin(), m_lines.end() - static_cast<std::ptrdiff_t>(m_repetitionFinder.size()));
    const std::span<const BatchLine> copy = std::span(m_lines).last(period);
    if (period <= 1 || canJvmRepeat(copy)) // DuplicateFilter decides on a single line.
        return;

    m_isResent.resize(m_lineCount);
    for (const BatchLine& copiedLine : copy)
        m_isResent[copiedLine.index] = true;
    m_repetitionFinder.removeCopy(period);
    m_lines.resize(m_repetitionFinder.size());
}

void ResentBatchDetector::addBlock(const TokenBlock& block, std::span<const std::uint64_t> hashes,
                                   Direction direction)
{
    // The sequences that a JVM repeats are shorter.
    constexpr std::size_t maxEarlierLineCount = 16;
    const auto getLineIndex
        = [&](std::size_t step) { return direction == Direction::Forward ? step : hashes.size() - 1 - step; };
    // Returns the last `count` hashed lines before step `end`, or as many as are stored.
    const auto collectLines = [&](std::size_t end, std::size_t count) {
        std::vector<BatchLine> lines;
        while (end-- > 0 && lines.size() < count) {
            if (hashes[getLineIndex(end)] == ignoredLineHash)
                continue;
            const KeyedLine line = computeLineKey(block, getLineIndex(end));
            lines.push_back({line.key, line.isRepeatable});
        }
        lines.append_range(m_earlierLines | std::views::take(count - lines.size()));
        return lines;
    };
    for (std::size_t step = 0; step < hashes.size(); ++step) {
        const std::uint64_t hash = hashes[getLineIndex(step)];
        if (const std::size_t period = hash == ignoredLineHash ? 0 : m_repetitionFinder.addHash(hash);
            period > 0) [[unlikely]]
            m_hasResentLines = m_hasResentLines || !canJvmRepeat(collectLines(step + 1, period));
    }
    m_earlierLines = collectLines(hashes.size(), maxEarlierLineCount);
}

} // namespace gclens
