#pragma once

#include "logparse/formats/jstat/counter_table.h"
#include "logparse/model/run.h"

namespace gclens::jstat {

/// Infers the collector, which jstat does not print, from the counters in `table`. This is needed because CMS
/// on JDK 8 and Shenandoah count the pauses of normal cycles as FGC. `collectorFromCauses` is the collector
/// detected from the -gccause column; it takes precedence unless it is Unknown.
Collector detectCollector(const CounterTable& table, Collector collectorFromCauses);

} // namespace gclens::jstat
