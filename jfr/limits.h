#pragma once

#include <cstddef>

// Limits on the time and memory that a recording can consume. docs/flight-recordings.md lists them.
namespace gclens::jfr {

constexpr std::size_t maxChunkCount = 100'000;
/// The metadata of JDK 25 has 110 KB.
constexpr std::size_t maxMetadataBytes = std::size_t{16} << 20;
/// The constant pools and the events other than samples, of one chunk. A chunk usually has 12 MB in total.
constexpr std::size_t maxRetainedBytes = std::size_t{1} << 30;
/// Of metadata elements, and of types that contain other types.
constexpr int maxTypeDepth = 16;
/// A longer name is cut off.
constexpr std::size_t maxTextBytes = 1024;
/// The outer frames of a deeper stack are cut off. The JVM records at most 2048.
constexpr std::size_t maxFrameCount = 4096;
/// Of all distinct names.
constexpr std::size_t maxSymbolBytes = std::size_t{256} << 20;
/// Events other than samples, such as GC phases and safepoints.
constexpr std::size_t maxRecordedEventCount = 10'000'000;

} // namespace gclens::jfr
