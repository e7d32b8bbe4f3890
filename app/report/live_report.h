#pragma once

#include "core/diagnosis/report.h"
#include "live/discovery.h"
#include "logparse/analysis/diagnosis.h"

#include <span>

// The output of `ps` and `watch`. Each `log` is a snapshot of a live::Watcher.
namespace gclens {

TextTable buildJvmTable(std::span<const live::JvmSummary> jvms);
std::string formatJvmListJson(std::span<const live::JvmSummary> jvms);

std::string formatSampleHeader();
/// Returns one line with the last sample, and the rates since the one before it.
std::string formatLastSample(const GcLog& log);

/// The summary of `log`, with the last value of each counter.
std::string formatWatchText(const GcLog& log, const Goals& goals);
std::string formatWatchJson(const GcLog& log, const Goals& goals);

} // namespace gclens
