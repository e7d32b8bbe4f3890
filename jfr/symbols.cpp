#include "jfr/symbols.h"

#include "core/errors.h"
#include "jfr/limits.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

namespace gclens::jfr {

StringId Symbols::internString(std::string_view text)
{
    const std::scoped_lock lock(m_mutex);
    const std::size_t previousCount = m_strings.size();
    const StringId id = m_strings.internString(text);
    m_stringBytes += m_strings.size() > previousCount ? text.size() : 0;
    if (m_stringBytes > maxSymbolBytes)
        throw InputError(
            fmt::format("the size of all names exceeds the limit of {} MB", maxSymbolBytes >> 20U));
    return id;
}

FrameId Symbols::internFrame(Frame frame)
{
    const std::scoped_lock lock(m_mutex);
    const auto [index, isNew] = m_frameKeys.insertKey({std::uint64_t{std::to_underlying(frame.method)} << 32U
                                                       | static_cast<std::uint32_t>(frame.lineNumber)});
    if (isNew)
        m_frames.push_back(frame);
    return index;
}

StackId Symbols::internStack(std::span<const FrameId> frames, bool isTruncated)
{
    if (frames.empty())
        return StackId::None;
    std::uint64_t hash
        = std::hash<std::string_view>()({reinterpret_cast<const char*>(frames.data()), frames.size_bytes()});
    const std::scoped_lock lock(m_mutex);
    // If another stack has the same hash, the next hash value is used.
    for (;; ++hash) {
        const auto [index, isNew] = m_stackHashes.insertKey({hash});
        const auto id = static_cast<StackId>(index + 1);
        if (isNew) {
            m_stacks.push_back(
                {m_stackFrames.size(), static_cast<std::uint32_t>(frames.size()), isTruncated});
            m_stackFrames.append_range(frames);
            return id;
        }
        if (m_stacks[index + 1].isTruncated == isTruncated && std::ranges::equal(getFrames(id), frames))
            return id;
    }
}

} // namespace gclens::jfr
