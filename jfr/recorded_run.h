#pragma once

#include "jfr/profile/profile.h"
#include "logparse/analysis/run_profile.h"

namespace gclens {
class LogView;
}

namespace gclens::jfr {

/// The recording of one run of a GcLog.
class RecordedRun final : public RunProfile {
public:
    /// `origin` is the time since the epoch of time zero of the run.
    RecordedRun(RecordingPtr recording, Duration origin)
        : m_recording(std::move(recording))
        , m_origin(origin)
    {
    }

    const RecordingPtr& getRecording() const { return m_recording; }
    Duration getOrigin() const { return m_origin; }
    RecordingSlice makeSlice(TimeRange runTime) const
    {
        return {m_recording, {m_origin + runTime.from, m_origin + runTime.to}};
    }

    std::string describeResponsibleCode(std::string_view findingId, TimeRange time) const override;

private:
    RecordingPtr m_recording;
    Duration m_origin;
};

/// Returns null if no recording covers `run`.
const RecordedRun* findRecordedRun(const Run& run);

/// Returns the parts of the recordings that `view` selects. A view without a time bound selects a whole
/// recording, which can be longer than its GC log.
RecordingSlices selectRecordingSlices(const LogView& view);

} // namespace gclens::jfr
