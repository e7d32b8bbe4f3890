#pragma once

#include "jfr/reader/chunk_header.h"
#include "jfr/reader/sample_block_builder.h"

namespace gclens::jfr {

/// Where the fields of a sample are in its event type. It decodes a sample without searching for a field.
class SampleLayout {
public:
    /// Returns nullopt unless the events of `type` are samples. `type` must outlive the result.
    static std::optional<SampleLayout> findLayout(const Type& type);

    SampleSource getSource() const { return m_source; }
    const SampleBlockBuilder::SiteTypes& getSiteTypes() const { return m_siteTypes; }

    /// The event is the first `size` of `bytes`. Throws CorruptInputError.
    [[gnu::always_inline]] void addSample(std::string_view bytes, std::size_t size, const ChunkHeader& header,
                                          SampleBlockBuilder& builder) const
    {
        ByteReader reader(bytes);
        std::array<std::uint64_t, SlotCount> values{0, 0, 0, header.startTicks, 1};
        for (const Step& step : m_steps) {
            if (step.skippedField) [[unlikely]]
                reader = skipOtherField(reader, *step.skippedField);
            else
                values[step.slot] = reader.readVarint();
        }
        if (bytes.size() - reader.getRemainingSize() > size) [[unlikely]]
            throwShortEvent(size);
        if (m_source == SampleSource::LockWait)
            values[WeightSlot] = static_cast<std::uint64_t>(
                header.toNanoseconds(static_cast<std::int64_t>(values[WeightSlot])));
        builder.addSample(header.toEpochNanoseconds(values[TimeSlot]) / 1'000'000,
                          {values[StackSlot], values[ClassSlot], values[ThreadSlot]}, values[WeightSlot]);
    }

private:
    enum Slot : std::uint8_t {
        StackSlot,
        ClassSlot,
        ThreadSlot,
        TimeSlot,
        WeightSlot,
        UnusedSlot,
        SlotCount
    };

    struct Step {
        Slot slot = UnusedSlot;
        const Field* skippedField = nullptr; ///< Set if the field is not a varint.
    };

    /// `reader` is passed by value so that the caller can keep it in registers.
    static ByteReader skipOtherField(ByteReader reader, const Field& field);
    [[noreturn]] static void throwShortEvent(std::size_t size);

    SampleSource m_source = SampleSource::Execution;
    std::vector<Step> m_steps; ///< One for each field, up to the last that is used.
    SampleBlockBuilder::SiteTypes m_siteTypes{};
};

} // namespace gclens::jfr
