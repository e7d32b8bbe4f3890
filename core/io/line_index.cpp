#include "core/io/line_index.h"

#include "core/errors.h"

#include <isa-l/crc.h>

#include <algorithm>

namespace gclens {
namespace {

std::uint32_t computeChecksum(std::string_view text)
{
    return crc32_gzip_refl(0, reinterpret_cast<const unsigned char*>(text.data()), text.size());
}

void toLowerCase(std::span<char> text)
{
    std::ranges::transform(text, text.begin(), [](char c) {
        return c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
    });
}

/// Calls `callback(lineNumber, line)` for each line of `block`.
template <typename Callback>
void forEachNumberedLine(TextBlock& block, std::uint32_t lineNumber, Callback callback)
{

    if (block.followsLongLine)
        callback(lineNumber++, "(Line skipped: its length exceeds the limit of 1 MB.)");
    forEachLine(block.getText(), [&](std::span<char> line) {
        callback(lineNumber++, std::string_view(line.data(), line.size()));
    });
}

} // namespace

LineIndex::Block LineIndex::Block::fromTextBlock(const TextBlock& text)
{
    return {.startOffset = text.startOffset,
            .size = static_cast<std::uint32_t>(text.size),
            .checksum = computeChecksum({text.buffer.data(), text.size}),
            .followsLongLine = text.followsLongLine};
}

void LineIndex::append(Block block, std::uint32_t lineCount)
{
    block.firstLine = m_lineCount + 1;
    m_lineCount += lineCount;
    if (lineCount > 0)
        m_blocks.append(block);
}

std::size_t LineIndex::findBlockIndex(std::uint32_t line) const
{
    const auto blocks = m_blocks.getValues(0, m_blocks.size());
    const auto next = std::ranges::upper_bound(blocks, line, {}, &Block::firstLine);
    return static_cast<std::size_t>(next - blocks.begin()) - (next == blocks.begin() ? 0 : 1);
}

std::uint32_t LineIndex::readBlock(std::size_t index, TextBlock& text) const
{
    const Block& block = m_blocks[index];
    const auto [streamOffset, skipCount] = block.startOffset;
    readText(*m_source.open(streamOffset), skipCount + block.size, text);
    if (skipCount > 0 && text.size >= skipCount) {
        std::shift_left(text.getText().begin(), text.getText().end(), static_cast<std::ptrdiff_t>(skipCount));
        text.size -= skipCount;
    }
    if (text.size != block.size || computeChecksum({text.buffer.data(), text.size}) != block.checksum)
        throw InputError(
            m_source.name
            + " has been truncated or replaced since it was read. Reopen it to view the raw log.");
    text.followsLongLine = block.followsLongLine;
    return block.firstLine;
}

std::vector<std::string> LineIndex::readLines(std::uint32_t first, std::size_t count) const
{
    constexpr std::size_t maxDisplayedLineBytes = 4000;
    std::vector<std::string> result;
    TextBlock block;
    for (std::size_t index = findBlockIndex(first); index < m_blocks.size() && result.size() < count;
         ++index) {
        forEachNumberedLine(block, readBlock(index, block),
                            [&](std::uint32_t lineNumber, std::string_view line) {
                                if (lineNumber >= first && result.size() < count)
                                    result.emplace_back(line.substr(0, maxDisplayedLineBytes));
                            });
    }
    return result;
}

std::optional<std::uint32_t> LineIndex::findText(std::string text, std::uint32_t first, Progress& progress,
                                                 const std::stop_token& stop) const
{
    toLowerCase(text);
    std::optional<std::uint32_t> matchLineNumber;
    TextBlock block;
    for (std::size_t index = findBlockIndex(first); index < m_blocks.size(); ++index) {
        if (stop.stop_requested())
            throw Cancelled();
        const std::uint32_t firstLineNumber = readBlock(index, block);
        toLowerCase(block.getText());
        std::int64_t scannedLineCount = 0;
        forEachNumberedLine(block, firstLineNumber, [&](std::uint32_t lineNumber, std::string_view line) {
            ++scannedLineCount;
            if (!matchLineNumber && lineNumber >= first && line.contains(text))
                matchLineNumber = lineNumber;
        });
        progress.completedUnits += scannedLineCount;
        if (matchLineNumber)
            break;
    }
    return matchLineNumber;
}

} // namespace gclens
