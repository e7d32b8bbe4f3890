#pragma once

#include "logparse/pipeline/pipeline.h"

namespace gclens {

class SourceProbe;

struct SourceRelation {
    SourceContinuity continuity;
    bool isRedundant = false;
    /// Negative for an overlap, and 0 for consecutive files. Of several log sets, the nearest is selected.
    double distance = 0;
};

/// Orders `sources` by content, because the names of rotated files do not indicate their age. Groups the
/// files of each JVM, and records for each file its duplicate events and whether a preceding file is missing.
std::vector<PlannedSource> orderSources(const std::vector<TextSource>& sources, const std::stop_token& stop);

/// As orderSources(), for sources that are already probed.
std::vector<PlannedSource> orderProbes(const std::vector<SourceProbe*>& probes);

// The next three functions require probes that have events.
void sortByStart(std::vector<SourceProbe*>& probes);
bool startWithSameEvents(const SourceProbe& a, const SourceProbe& b);
/// Returns nullopt if the content shows that `later` does not continue or repeat `earlier`.
std::optional<SourceRelation> findRelation(SourceProbe& earlier, SourceProbe& later);

/// Whether no file is missing between `before` and `after`. Returns nullopt if neither the rotation
/// timestamps nor the GC ids determine it.
std::optional<bool> areConsecutive(const SourceInfo& before, const SourceInfo& after);

} // namespace gclens
