#include "jfr/recorded_run.h"

#include "jfr/diagnosis/code_sites.h"
#include "logparse/analysis/log_view.h"

namespace gclens::jfr {

std::string RecordedRun::describeResponsibleCode(std::string_view findingId, TimeRange time) const
{
    const auto isAnyOf = [findingId](std::initializer_list<std::string_view> ids) {
        return std::ranges::contains(ids, findingId);
    };
    const RecordingSlice slice = makeSlice(time);
    if (isAnyOf({"premature-promotion", "low-throughput", "allocation-stall", "degenerated-gc"}))
        return describeAllocationSites(slice);
    if (isAnyOf({"heap-leak", "heap-exhausted"}))
        return describeOldObjects(*m_recording);
    if (findingId == "humongous-allocation")
        return describeHumongousSites(slice);
    return findingId == "explicit-gc" ? describeSystemGcCallers(slice) : "";
}

const RecordedRun* findRecordedRun(const Run& run)
{
    return dynamic_cast<const RecordedRun*>(run.profile.get());
}

RecordingSlices selectRecordingSlices(const LogView& view)
{
    RecordingSlices slices;
    for (const Run* run : view.getRuns()) {
        // The segments of a run are parts of one Slice.
        const auto segments = view.getRunSegments(*run);
        if (const RecordedRun* recordedRun = findRecordedRun(*run); recordedRun && !segments.empty())
            slices.push_back(
                recordedRun->makeSlice({segments.front().slice.time.from, segments.back().slice.time.to}));
    }
    return slices;
}

} // namespace gclens::jfr
