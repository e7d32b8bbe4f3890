#pragma once

#include "core/units.h"

#include <string>
#include <string_view>

// What the name of a source says about the JVM that wrote it. An archive counts as a directory.
namespace gclens {

/// Returns "logs/pod-1" for "logs/pod-1/gc.log", and an empty string for "gc.log".
std::string_view getSourceDirectory(std::string_view sourceName);
std::string_view getSourceFileName(std::string_view sourceName);

/// Returns the part of the file name that all rotated files of a log have in common: "gc.log" for
/// "gc.log.3.current", "gc.log-20270103.gz" and "gc-2027-01-03_07-47-10.log".
std::string stripRotationSuffixes(std::string_view fileName);

/// Returns "logs/gc.log" for "logs/gc.log.3".
std::string getLogPath(std::string_view sourceName);

/// Returns "pod-1" for "pod-1.log" and "pod-1.tar.gz".
std::string stripLogExtensions(std::string_view fileName);

/// Returns the pid in "java_pid812.hprof", "gc-pid812.log" or "pid 812". A bare number can be anything.
Count findProcessId(std::string_view name);

/// Replaces each number in `name` that can be a pid by "#". `name` is a file name or a stream name.
std::string maskProcessIds(std::string_view name);

} // namespace gclens
