#include "jvmreports/threads/thread_dump.h"

#include "logparse/lexer/cursor.h"

#include <fmt/core.h>

#include <array>

namespace gclens::threads {
namespace {

constexpr auto threadStateNames = std::to_array<std::string_view>(
    {"", "NEW", "RUNNABLE", "BLOCKED", "WAITING", "TIMED_WAITING", "TERMINATED"});

} // namespace

std::string_view toString(ThreadState state)
{
    return threadStateNames[std::to_underlying(state)];
}

ThreadState parseThreadState(std::string_view name)
{
    const auto* match = std::ranges::find(threadStateNames, name);
    return match == threadStateNames.end() ? ThreadState::Unknown
                                           : static_cast<ThreadState>(match - threadStateNames.begin());
}

std::string_view getStateLabel(ThreadState state)
{
    return state == ThreadState::Unknown ? "No state" : toString(state);
}

std::string formatFrame(const Frame& frame)
{
    return fmt::format("{}({})", frame.method, frame.location);
}

std::string getDisplayName(const Thread& thread)
{
    return thread.name.empty() && thread.id.hasValue() ? fmt::format("#{}", thread.id.getCount())
                                                       : std::string(thread.name);
}

std::string formatNativeId(const Thread& thread)
{
    return thread.nativeId.hasValue() ? fmt::format("{0} ({0:#x})", thread.nativeId.getCount()) : "";
}

std::string buildNamePattern(std::string_view name)
{
    std::string pattern;
    for (Cursor cursor(name); !cursor.isAtEnd();) {
        pattern += cursor.takeWhile([](char c) { return !isDigit(c); });
        if (!cursor.takeWhile(isDigit).empty())
            pattern += 'N';
    }
    return pattern;
}

void ParsedDumps::append(const ParsedDumps& other)
{
    dumps.append_range(other.dumps);
    topSamples.append_range(other.topSamples);
    warnings.append_range(other.warnings);
}

} // namespace gclens::threads
