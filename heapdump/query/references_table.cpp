#include "heapdump/query/virtual_table.h"

#include <fmt/core.h>

#include <unordered_map>

namespace gclens::heapdump {
namespace {

/// The target of a reference, and its position in the source: an array index, or one in readReferences().
using TargetSlot = std::pair<ObjectIndex, std::uint32_t>;

/// Built for the lookups by target.
struct ReferrerIndex {
    std::optional<ObjectMultimap> referrersByTarget;
    /// For each large array that a lookup has met. Searching it again for each element would be quadratic.
    std::unordered_map<ObjectIndex, std::vector<TargetSlot>> sortedSlotsByArray;
};

class ReferenceCursor : public TableCursor {
public:
    enum ColumnIndex : std::uint8_t { SourceId, TargetId, FieldName, IsWeak };

    ReferenceCursor(QueryConnection& connection, ReferrerIndex& index)
        : m_connection(connection)
        , m_graph(connection.dump->graph)
        , m_reader(m_graph)
        , m_index(index)
    {
    }

    void selectRows(int column, sqlite3_value* key) override
    {
        const ObjectIndex object = key ? m_connection.findObject(key) : noObject;
        m_onlyTarget = column == TargetId ? object : noObject;
        m_slots.clear();
        if (!key)
            m_sources = ObjectSequence(m_graph);
        else if (object == noObject)
            m_sources = {};
        else
            m_sources = ObjectSequence(column == SourceId ? std::vector{object} : findReferrers(object));
    }

    bool moveToNextRow() override
    {
        ++m_position;
        while (m_position >= m_slots.size()) {
            m_source = m_sources.takeNextObject();
            if (m_source == noObject)
                return false;
            m_position = 0;
            readSlots();
        }
        return true;
    }

    std::int64_t getRowId() const override
    {
        return std::int64_t{m_source} << 32U | m_slots[m_position].second;
    }

    void setColumnResult(int column, sqlite3_context* result) override
    {
        const auto [target, slot] = m_slots[m_position];
        const Reference* reference = m_references.empty() ? nullptr : &m_references[slot];
        switch (column) {
        case SourceId: m_connection.setIdResult(result, m_source); break;
        case TargetId: m_connection.setIdResult(result, target); break;
        case FieldName:
            setTextResult(result, reference ? reference->label : fmt::format("[{}]", slot));
            break;
        default: sqlite3_result_int(result, reference && reference->isWeak ? 1 : 0); break;
        }
    }

private:
    std::vector<ObjectIndex> findReferrers(ObjectIndex target)
    {
        if (!m_index.referrersByTarget)
            m_index.referrersByTarget.emplace(
                m_graph.getObjectCount(), [&](const ObjectMultimap::Inserter& insert) {
                    m_connection.context.advance();
                    for (ObjectIndex source = 0; source < m_graph.getObjectCount(); ++source) {
                        for (const Edge edge : m_graph.getEdges(source)) {
                            if (edge.getTarget() != noObject)
                                insert(edge.getTarget(), source);
                        }
                    }
                });
        const std::span<const ObjectIndex> referrers = m_index.referrersByTarget->findObjects(target);
        std::vector<ObjectIndex> distinctReferrers;
        std::ranges::unique_copy(referrers, std::back_inserter(distinctReferrers));
        return distinctReferrers;
    }

    std::vector<TargetSlot> readArraySlots()
    {
        std::vector<TargetSlot> targetSlots;
        visitElements(m_graph, m_reader, m_source, 0, ObjectReader::noLimit,
                      [&](std::size_t index, Value element) {
                          if (const ObjectIndex target = m_graph.findObject(element.bits); target != noObject)
                              targetSlots.emplace_back(target, static_cast<std::uint32_t>(index));
                          return true;
                      });
        return targetSlots;
    }

    void readSlots()
    {
        constexpr std::uint32_t maxUnindexedLength = 64;
        m_slots.clear();
        m_references.clear();
        if (m_graph.getEdges(m_source).empty())
            return;
        if (m_onlyTarget != noObject && m_graph.getArrayLength(m_source) > maxUnindexedLength) {
            std::vector<TargetSlot>& sortedSlots = m_index.sortedSlotsByArray[m_source];
            if (sortedSlots.empty()) {
                sortedSlots = readArraySlots();
                std::ranges::sort(sortedSlots);
            }
            m_slots.assign_range(std::ranges::equal_range(sortedSlots, m_onlyTarget, {}, &TargetSlot::first));
        } else if (m_graph.getClass(m_source).elementType) {
            m_slots = readArraySlots();
        } else {
            m_references = m_reader.readReferences(m_source);
            for (std::uint32_t slot = 0; slot < m_references.size(); ++slot) {
                if (m_references[slot].label != "<class>") // It is objects.class_id.
                    m_slots.emplace_back(m_references[slot].target, slot);
            }
        }
    }

    QueryConnection& m_connection;
    const ObjectGraph& m_graph;
    ObjectReader m_reader;
    ReferrerIndex& m_index;
    ObjectSequence m_sources;
    ObjectIndex m_onlyTarget = noObject;
    ObjectIndex m_source = noObject;
    std::vector<Reference> m_references; ///< Of `m_source`, unless it is an array.
    std::vector<TargetSlot> m_slots;
    std::size_t m_position = 0;
};

} // namespace

void addReferencesTable(QueryConnection& connection)
{
    addVirtualTable(
        connection,
        {.name = "refs",
         .columnDefinitions = "source_id INTEGER, target_id INTEGER, field TEXT, is_weak INTEGER HIDDEN",
         // A target usually has one referrer, but a source can be an array of millions.
         .lookups = {{ReferenceCursor::TargetId, 3}, {ReferenceCursor::SourceId, 3}},
         .makeCursor = [&connection, index = std::make_shared<ReferrerIndex>()] {
             return std::make_unique<ReferenceCursor>(connection, *index);
         }});
}

} // namespace gclens::heapdump
