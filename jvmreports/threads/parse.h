#pragma once

#include "core/io/sources.h"
#include "jvmreports/threads/thread_dump.h"

namespace gclens::threads {

// The limits for one source. docs/thread-dumps.md lists them.
constexpr std::size_t maxDumpCount = 100'000;
constexpr std::size_t maxThreadCount = 5'000'000; ///< In all its dumps together.
constexpr std::size_t maxStackDepth = 100'000; ///< Outer frames are dropped.
constexpr std::size_t maxReversedBytes = std::size_t{1} << 30; ///< Of lines that are sorted newest first.
constexpr std::size_t maxJsonObjectBytes = std::size_t{64} << 20; ///< Of one thread.

/// Returns true if a source that starts with `header` is a javacore or the output of Thread.dump_to_file.
/// HotSpot's own format has no such test: it can be anywhere in a console log.
bool isDumpFileHeader(std::string_view header);

/// Finds the thread dumps and the top output in `source`, whose envelope has been decoded. Lines in reverse
/// order require a source that can be opened again. Throws InputError at a limit, and Cancelled.
ParsedDumps parseThreadDumps(const TextSource& source, const std::stop_token& stop = {});

/// The same for text in memory. The result does not refer to `text`.
ParsedDumps parseThreadDumpText(std::string_view text, const std::string& sourceName,
                                const std::stop_token& stop = {});

} // namespace gclens::threads
