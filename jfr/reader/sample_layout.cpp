#include "jfr/reader/sample_layout.h"

#include "core/errors.h"

#include <fmt/core.h>

namespace gclens::jfr {

std::optional<SampleLayout> SampleLayout::findLayout(const Type& type)
{
    struct SampleDefinition {
        std::string_view name;
        SampleSource source;
        std::string_view threadField;
        std::string_view classField = {};
        std::string_view weightField = {};
    };
    // NativeMethodSample is omitted, as it includes threads that are idle in a system call.
    static constexpr SampleDefinition definitions[] = {
        {"jdk.ExecutionSample", SampleSource::Execution, "sampledThread"},
        {"jdk.CPUTimeSample", SampleSource::CpuTime, "eventThread"},
        {"jdk.ObjectAllocationInNewTLAB", SampleSource::Tlab, "eventThread", "objectClass", "tlabSize"},
        {"jdk.ObjectAllocationOutsideTLAB", SampleSource::Tlab, "eventThread", "objectClass",
         "allocationSize"},
        {"jdk.ObjectAllocationSample", SampleSource::Allocation, "eventThread", "objectClass", "weight"},
        {"jdk.JavaMonitorEnter", SampleSource::LockWait, "eventThread", "monitorClass", "duration"},
        {"jdk.ThreadPark", SampleSource::LockWait, "eventThread", "parkedClass", "duration"},
    };
    const auto* definition = std::ranges::find(definitions, type.name, &SampleDefinition::name);
    if (definition == std::end(definitions))
        return std::nullopt;
    const std::array<std::string_view, UnusedSlot> slotFields{
        "stackTrace", definition->classField, definition->threadField, "startTime", definition->weightField};
    SampleLayout layout;
    layout.m_source = definition->source;
    for (const Field& field : type.fields) {
        const auto slot = field.isVarint && !field.name.empty()
            ? static_cast<Slot>(std::ranges::find(slotFields, field.name) - slotFields.begin())
            : UnusedSlot;
        layout.m_steps.push_back({slot, field.isVarint ? nullptr : &field});
        if (slot < layout.m_siteTypes.size())
            layout.m_siteTypes[slot] = field.type;
    }
    while (!layout.m_steps.empty() && layout.m_steps.back().slot == UnusedSlot)
        layout.m_steps.pop_back();
    return layout;
}

ByteReader SampleLayout::skipOtherField(ByteReader reader, const Field& field)
{
    skipField(reader, field);
    return reader;
}

void SampleLayout::throwShortEvent(std::size_t size)
{
    throw CorruptInputError(fmt::format("the fields of a sample exceed its size of {} bytes", size));
}

} // namespace gclens::jfr
