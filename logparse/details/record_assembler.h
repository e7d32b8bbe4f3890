#pragma once

#include "logparse/details/detail_item.h"
#include "logparse/details/log_details.h"

#include <map>

namespace gclens::details {

/// The sequential stage: collects the items of each GC, and stores them under the lines that can be the
/// location of its events. It does not need the events, so it can run ahead of them or behind them. A copy is
/// independent of the original.
class RecordAssembler {
public:
    /// If `isReordered`, lines can be duplicated and in any order.
    void consumeItems(std::span<const Item> items, bool isReordered);
    LogDetails finishDetails() &&;

private:
    /// The lines of one GC id.
    struct Group {
        std::int32_t gcId = -1;
        Duration jvmStartDate;
        std::vector<Item> items;
        bool hasStartTitle = false;
        bool hasEndTitle = false;
    };

    struct Stream {
        std::vector<Group> groups; ///< The most recently used is last.
        std::vector<Item> legacyRecord; ///< The items of the last record's first line, and any before it.
        std::vector<Item> followingItems; ///< Those of the lines after it.
        Item lastLine;
    };

    void consumeItem(Item item);
    void consumeUnifiedItem(Stream& stream, const Item& item);
    void consumeLegacyItem(Stream& stream, const Item& item);
    void finishStream(Stream& stream);
    void finishGroup(Group& group);
    void finishLegacyRecord(Stream& stream);
    void addRecord(std::span<const Item> items);

    LogDetails m_details;
    std::map<std::uint64_t, Stream> m_streams;
    std::uint64_t m_streamKey = 0;
    bool m_isReordered = false;
};

} // namespace gclens::details
