#pragma once

#include "core/diagnosis/report.h"
#include "logparse/model/gc_log.h"

// A report leaves the machine, so it names files without their directories.
namespace gclens {

/// Replaces the path of each source of `log`, and of each archive, by its file name in every text of
/// `report`.
void redactSourceDirectories(Report& report, const GcLog& log);

/// Returns "-Xloggc:gc.log" for "-Xloggc:/home/user/gc.log".
std::string redactFlagDirectories(const std::string& flag);

} // namespace gclens
