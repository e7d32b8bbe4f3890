#pragma once

#include "jvmreports/threads/thread_dump.h"

#include <memory_resource>
#include <span>
#include <unordered_map>
#include <unordered_set>

namespace gclens::threads {

constexpr std::uint64_t combineHashes(std::uint64_t hash, std::uint64_t value)
{
    const std::uint64_t product = (hash ^ value) * 0x9e37'79b9'7f4a'7c15;
    return (product ^ (product >> 29)) + 1;
}

/// Owns the strings, frames and stacks of the dumps of one source, each once.
class DumpStorage {
public:
    std::string_view internString(std::string_view text);
    /// `text` is a frame as any JVM prints it: "java.base/java.lang.Thread.run(Thread.java:840)".
    const Frame* internFrame(std::string_view text);
    const Stack* internStack(std::span<const Frame* const> frames);

    // The totals to which the limits apply.
    std::size_t dumpCount = 0;
    std::size_t threadCount = 0;

private:
    struct FrameEntry {
        Frame frame;
        std::string_view text;
        FrameEntry* successor = nullptr; ///< The frame that last followed this one.
    };

    std::string_view copyString(std::string_view text);

    std::pmr::monotonic_buffer_resource m_memory;
    std::pmr::unordered_set<std::string_view> m_strings{&m_memory};
    std::pmr::unordered_map<std::string_view, FrameEntry> m_frames{&m_memory};
    std::pmr::unordered_map<std::uint64_t, Stack> m_stacks{&m_memory};
    FrameEntry* m_lastFrame = nullptr;
};

} // namespace gclens::threads
