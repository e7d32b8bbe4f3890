#include "logparse/details/record_assembler.h"

#include "logparse/details/item_order.h"

namespace gclens::details {
namespace {

// These limits far exceed real JVM output. They bound the memory use of malformed input.
constexpr std::size_t maxGroupCount = 32;
constexpr std::size_t maxItemCountPerGroup = 4096;

bool isPacingItem(const Item& item)
{
    return item.role == Item::Role::Value && std::holds_alternative<ThreadEntry>(item.entry);
}

} // namespace

void RecordAssembler::consumeItems(std::span<const Item> items, bool isReordered)
{
    m_isReordered = isReordered;
    for (const Item& item : items)
        consumeItem(item);
}

void RecordAssembler::consumeItem(Item item)
{
    m_streamKey = item.streamKey.value_or(m_streamKey);
    Stream& stream = m_streams[m_streamKey];
    if (auto* phase = std::get_if<PhaseEntry>(&item.entry))
        phase->name = m_details.strings.internString(item.name);
    else if (auto* thread = std::get_if<ThreadEntry>(&item.entry))
        thread->name = m_details.strings.internString(item.name);
    item.name = {};

    if (item.isFirstOfLine) {
        item.isDuplicate = m_isReordered && item.messageHash == stream.lastLine.messageHash
            && !(item.jvmStartDate != stream.lastLine.jvmStartDate && item.jvmStartDate.hasValue());
        stream.lastLine = item;
    }
    item.isDuplicate = stream.lastLine.isDuplicate;
    if (item.isDuplicate && !item.isTitle())
        return; // A title is kept, because the event can be located at either copy.

    if (item.role == Item::Role::JvmStart) {
        // JVMs that only their start dates tell apart share a stream.
        if (!item.jvmStartDate.hasValue())
            finishStream(stream);
    } else if (item.role == Item::Role::Stall) {
        addRecord({&item, 1});
    } else if (item.gcId >= 0 || (isPacingItem(item) && !stream.groups.empty())) {
        consumeUnifiedItem(stream, item);
    } else {
        consumeLegacyItem(stream, item);
    }
}

void RecordAssembler::consumeUnifiedItem(Stream& stream, const Item& item)
{
    constexpr Duration maxClockDrift = 50ms;
    std::vector<Group>& groups = stream.groups;
    const auto matches = std::ranges::find_last_if(groups, [&](const Group& group) {
        return (group.gcId == item.gcId || item.gcId < 0)
            && !(group.jvmStartDate - item.jvmStartDate > maxClockDrift)
            && !(item.jvmStartDate - group.jvmStartDate > maxClockDrift);
    });
    auto selected = matches.begin();
    if (matches.empty()) {
        if (groups.size() < maxGroupCount)
            groups.emplace_back();
        // Reuse the least recently used group. A ZGC major collection stays open during many minor ones.
        selected = std::ranges::min_element(groups, {}, [](const Group& group) {
            return group.items.empty()                                                  ? 0
                : group.hasStartTitle != group.hasEndTitle && group.items.front().isZgc ? 2
                                                                                        : 1;
        });
        finishGroup(*selected);
        selected->gcId = item.gcId;
    }
    std::rotate(selected, selected + 1, groups.end());

    Group& group = groups.back();
    bool& hasTitle = item.role == Item::Role::PauseStart || item.role == Item::Role::ZgcCycleStart
        ? group.hasStartTitle
        : group.hasEndTitle;
    // A repeated title is from another JVM, or from another copy of the log.
    if ((item.isWholeGc && !item.isDuplicate && hasTitle) || group.items.size() == maxItemCountPerGroup)
        finishGroup(group);
    hasTitle |= item.isWholeGc;
    group.jvmStartDate = item.jvmStartDate;
    group.items.push_back(item);
}

void RecordAssembler::consumeLegacyItem(Stream& stream, const Item& item)
{
    if (item.role == Item::Role::LegacyRecord && !item.isDuplicate) {
        std::vector<Item> precedingItems;
        if (m_isReordered && isReversedG1Record(stream.followingItems))
            precedingItems.swap(stream.followingItems);
        finishLegacyRecord(stream);
        stream.legacyRecord.append_range(precedingItems | std::views::reverse);
        stream.legacyRecord.push_back(item);
        return;
    }
    const bool isOnRecordLine = item.isTitle()
        || (!stream.legacyRecord.empty() && stream.legacyRecord.back().location == item.location);
    if (std::vector<Item>& items = isOnRecordLine ? stream.legacyRecord : stream.followingItems;
        items.size() < maxItemCountPerGroup)
        items.push_back(item);
}

void RecordAssembler::finishLegacyRecord(Stream& stream)
{
    stream.legacyRecord.append_range(stream.followingItems);
    addRecord(stream.legacyRecord);
    stream.legacyRecord.clear();
    stream.followingItems.clear();
}

void RecordAssembler::finishGroup(Group& group)
{
    std::vector<Item>& items = group.items;
    if (m_isReordered)
        restoreUnifiedOrder(items);
    if (std::ranges::any_of(items, &Item::isZgc)) {
        // The statistics describe the cycle, and each other title is an event of its own.
        const auto isPhaseTitle = [](const Item& item) { return item.isTitle() && !item.isWholeGc; };
        for (const Item& item : items | std::views::filter(isPhaseTitle))
            addRecord({&item, 1});
        std::erase_if(items, [&](const Item& item) { return isPhaseTitle(item) || item.isPhase(); });
        addRecord(items);
    } else {
        // An event has the lines up to its end line, and the pacing table that follows a cycle.
        for (auto first = items.begin(); first != items.end();) {
            auto end = std::find_if(first, items.end(), [](const Item& item) {
                return item.isTitle() && item.role != Item::Role::PauseStart;
            });
            if (end == items.end())
                break;
            end = std::find_if(end + 1, items.end(), [&](const Item& item) {
                return !isPacingItem(item) && !(item.isTitle() && item.messageHash == end->messageHash);
            });
            // Concurrent work can be logged before the start of a pause.
            const auto start = std::ranges::find(first, end, Item::Role::PauseStart, &Item::role);
            addRecord({start == end ? first : start, end});
            first = end;
        }
    }
    items.clear();
    group.hasStartTitle = group.hasEndTitle = false;
}

void RecordAssembler::addRecord(std::span<const Item> items)
{
    const std::size_t firstIndex = m_details.entries.size();
    if (std::ranges::none_of(items, &Item::isTitle))
        return;
    for (const PhaseEntry& phase : nestPhases(items))
        m_details.entries.append(phase);
    const ReferenceEntry* heading = nullptr;
    for (const Item& item : items) {
        if (item.role == Item::Role::ReferenceHeading) {
            heading = &std::get<ReferenceEntry>(item.entry);
        } else if (item.role == Item::Role::ReferenceCount) {
            if (heading)
                m_details.entries.append(
                    ReferenceEntry{.type = std::exchange(heading, nullptr)->type,
                                   .discoveredCount = std::get<ReferenceEntry>(item.entry).discoveredCount});
        } else if (!item.isPhase() && !std::holds_alternative<std::monostate>(item.entry)) {
            m_details.entries.append(item.entry);
        }
    }
    if (const std::size_t entryCount = m_details.entries.size() - firstIndex; entryCount > 0) {
        for (const Item& title : items | std::views::filter(&Item::isTitle))
            m_details.records.push_back({title.location, static_cast<std::uint32_t>(firstIndex),
                                         static_cast<std::uint32_t>(entryCount)});
    }
}

void RecordAssembler::finishStream(Stream& stream)
{
    for (Group& group : stream.groups)
        finishGroup(group);
    stream.groups.clear();
    finishLegacyRecord(stream);
}

LogDetails RecordAssembler::finishDetails() &&
{
    for (Stream& stream : m_streams | std::views::values)
        finishStream(stream);
    std::ranges::stable_sort(m_details.records, {}, &LogDetails::Record::location);
    return std::move(m_details);
}

} // namespace gclens::details
