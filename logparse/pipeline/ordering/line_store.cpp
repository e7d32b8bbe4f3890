#include "logparse/pipeline/ordering/line_store.h"

#include "core/errors.h"
#include "logparse/pipeline/ordering/stream_name.h"

#include <fmt/core.h>

#include <cstring>

namespace gclens {
namespace {

/// Precedes the text of each line in a page.
struct LineHeader {
    std::int64_t time;
    std::uint64_t messageHash;
    std::uint32_t lineNumber;
    std::uint32_t size : 31;
    std::uint32_t isRepeatable : 1;
};

bool canExtendGroup(const LineGroup& group, const KeyedLine& line, SourceLocation location)
{
    const OrderKey& key = line.key;
    return group.time.getCount() == key.time.getCount() && group.clock == key.clock && group.gcId == key.gcId
        && group.processId == line.processId && group.sourceIndex == location.sourceIndex
        && !(group.isEventLine && key.isEventLine) && !group.isHeader() && !key.isHeader();
}

} // namespace

void LineStore::selectStream(const KeyedLine& line, SourceLocation location)
{
    if (!m_streams.empty()) {
        const LineStream& stream = m_streams[m_currentStreamIndex];
        // Only the first line of a multi-line message has a prefix.
        const bool isContinuation = line.streamName.empty()
            && m_previousLocation.sourceIndex == location.sourceIndex
            && (line.key.clock == KeyClock::None || m_previousLocation == location);
        if (isContinuation || line.streamName == stream.name)
            return;
    }
    auto entry = m_streamIndexes.find(line.streamName);
    if (entry == m_streamIndexes.end()) {
        if (m_streams.size() == maxRunCount)
            throw InputError(fmt::format("Stream count exceeds the limit of {} at line {}.", maxRunCount,
                                         location.lineNumber));
        entry = m_streamIndexes.emplace(line.streamName, m_streams.size()).first;
        m_streams.emplace_back().name = line.streamName;
        m_openPages.emplace_back();
    }
    m_currentStreamIndex = entry->second;
}

std::uint16_t LineStore::internLabel(const KeyedLine& line)
{
    if (!line.streamName.empty())
        return 0;
    buildPrefixLabel(line.prefix, m_label);
    if (m_label.empty())
        return 0;
    if (const auto entry = m_labelIndexes.find(m_label); entry != m_labelIndexes.end())
        return entry->second;
    if (m_labels.size() > maxRunCount)
        return 0;
    m_labels.push_back(m_label);
    return m_labelIndexes[m_label] = static_cast<std::uint16_t>(m_labels.size() - 1);
}

void LineStore::addLine(const KeyedLine& line, SourceLocation location)
{
    constexpr std::size_t minPageBytes = std::size_t{32} * 1024;
    static_assert(minPageBytes <= std::numeric_limits<decltype(LineGroup::pageOffset)>::max());
    static_assert(maxFileCount <= std::numeric_limits<decltype(LineGroup::sourceIndex)>::max());

    selectStream(line, location);
    m_previousLocation = location;
    LineGroups& groups = m_streams[m_currentStreamIndex].groups;
    Page& page = m_openPages[m_currentStreamIndex];
    if (!page.index) {
        page.index = static_cast<std::uint32_t>(m_pageExtents.size());
        m_pageExtents.emplace_back();
    }
    const std::uint16_t labelIndex = internLabel(line);
    if (page.bytes.empty() || groups.back().labelIndex != labelIndex
        || !canExtendGroup(groups.back(), line, location)) {
        LineGroup& group = groups.emplace_back();
        group.sourceIndex = static_cast<std::uint16_t>(location.sourceIndex);
        group.pageIndex = *page.index;
        group.pageOffset = static_cast<std::uint16_t>(page.bytes.size());
        group.processId = line.processId;
        group.labelIndex = labelIndex;
    }
    LineGroup& group = groups.back();
    const bool endsShortRecord
        = line.key.isSubMillisecond && line.key.clock == KeyClock::None && !group.isEventLine;
    if (group.lineCount++ == 0 || line.key.isEventLine || endsShortRecord) {
        static_cast<OrderKey&>(group) = line.key;
        group.messageHash = static_cast<std::uint32_t>(line.messageHash);
    }

    constexpr std::uint32_t sizeMask = (1U << 31U) - 1;
    const LineHeader header{line.key.time.getCount(), line.messageHash, location.lineNumber,
                            static_cast<std::uint32_t>(line.text.size()) & sizeMask, line.isRepeatable};
    page.bytes.append(reinterpret_cast<const char*>(&header), sizeof(header));
    page.bytes += line.text;
    if (page.bytes.size() >= minPageBytes)
        closePage(page);
}

void LineStore::closePage(Page& page)
{
    if (const auto index = std::exchange(page.index, std::nullopt)) {
        m_pageExtents[*index] = {m_pageBytes.size(), page.bytes.size()};
        m_pageBytes.append(page.bytes);
        page.bytes.clear();
    }
}

std::deque<LineStream> LineStore::takeStreams()
{
    for (Page& page : m_openPages)
        closePage(page);
    m_openPages.clear();
    return std::move(m_streams);
}

const std::string& LineStore::readPage(std::uint32_t index)
{
    auto page = std::ranges::find(m_cachedPages, index, &Page::index);
    if (page == m_cachedPages.end()) {
        --page;
        page->index = index;
        page->bytes.resize(m_pageExtents[index].size);
        m_pageBytes.read(m_pageExtents[index].offset, page->bytes);
    }
    std::rotate(m_cachedPages.begin(), page, page + 1);
    return m_cachedPages.front().bytes;
}

std::span<const StoredLine> LineStore::readLines(const LineGroup& group)
{
    std::string_view bytes = std::string_view(readPage(group.pageIndex)).substr(group.pageOffset);
    m_readLines.clear();
    while (m_readLines.size() < group.lineCount) {
        LineHeader header{};
        std::memcpy(&header, bytes.data(), sizeof(header));
        m_readLines.push_back({Duration(header.time), header.messageHash, header.lineNumber,
                               header.isRepeatable != 0, bytes.substr(sizeof(header), header.size)});
        bytes.remove_prefix(sizeof(header) + header.size);
    }
    if (group.isReversed)
        std::ranges::reverse(m_readLines);
    return m_readLines;
}

} // namespace gclens
