#pragma once

#include "core/string_pool.h"
#include "jfr/dense_index.h"

#include <mutex>
#include <span>

namespace gclens::jfr {

/// StackId::None is a stack that was not recorded.
// NOLINTNEXTLINE(performance-enum-size): values are stack indexes, not only the named enumerator.
enum class StackId : std::uint32_t { None };
using FrameId = std::uint32_t;

struct Frame {
    StringId method = StringId::None; ///< "package.Class.method". Overloads are one method.
    std::int32_t lineNumber = 0; ///< Not positive if it is unknown.
};

/// The distinct names and stacks of all chunks that were read together. The intern methods may be called
/// concurrently, and the others only once all chunks are read.
class Symbols {
public:
    /// Throws InputError if the names exceed maxSymbolBytes.
    StringId internString(std::string_view text);
    FrameId internFrame(Frame frame);
    StackId internStack(std::span<const FrameId> frames, bool isTruncated);

    std::string_view getString(StringId id) const { return m_strings.getString(id); }
    std::size_t getStringCount() const { return m_strings.size(); }
    std::size_t getStackCount() const { return m_stacks.size(); }
    const Frame& getFrame(FrameId id) const { return m_frames[id]; }
    /// Innermost first.
    std::span<const FrameId> getFrames(StackId id) const
    {
        const Stack& stack = m_stacks[static_cast<std::size_t>(id)];
        return std::span(m_stackFrames).subspan(stack.offset, stack.frameCount);
    }
    /// Whether the outermost frames are missing, because the stack exceeded the recording's stack depth.
    bool isTruncated(StackId id) const { return m_stacks[static_cast<std::size_t>(id)].isTruncated; }

private:
    struct Stack {
        std::size_t offset = 0;
        std::uint32_t frameCount = 0;
        bool isTruncated = false;
    };

    std::mutex m_mutex;
    StringPool m_strings;
    std::size_t m_stringBytes = 0;
    DenseIndex<1> m_frameKeys;
    std::vector<Frame> m_frames;
    DenseIndex<1> m_stackHashes; ///< Its indexes are one less than the StackIds.
    std::vector<Stack> m_stacks{1};
    std::vector<FrameId> m_stackFrames;
};

} // namespace gclens::jfr
