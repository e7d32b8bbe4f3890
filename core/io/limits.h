#pragma once

#include <cstddef>
#include <cstdint>

// Limits on the time and memory that an input can consume. docs/formats.md lists them.
namespace gclens {

/// Longer lines are skipped and counted. The longest line that a JVM logs is its flag list.
constexpr std::size_t maxLineBytes = std::size_t{1024} * 1024;
constexpr std::uint64_t maxLinesPerFile = 4'000'000'000;
constexpr std::size_t maxFileCount = 10'000;
constexpr std::size_t maxRunCount = 10'000;
/// A pipe is copied to a temporary file up to this size, in case its lines have to be sorted.
constexpr std::int64_t maxRecordedPipeBytes = std::int64_t{4} << 30;
/// A gzipped log in a tar.gz in a zip has a depth of 4.
constexpr int maxNestingDepth = 6;

/// A file may decompress to decompressionAllowanceBytes plus maxCompressionRatio times its size. GC logs have
/// a compression ratio of 10 to 40. The allowance covers runs of NULs, whose ratio is about 1000.
constexpr std::int64_t maxCompressionRatio = 200;
/// For a file with binary content. A heap dump can consist of zeroed arrays, which gzip compresses by 1032.
constexpr std::int64_t maxBinaryCompressionRatio = 1100;
constexpr std::int64_t decompressionAllowanceBytes = std::int64_t{512} * 1024 * 1024;

} // namespace gclens
