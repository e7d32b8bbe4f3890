#include "jvmreports/threads/parser/dump_storage.h"

#include "logparse/lexer/cursor.h"

namespace gclens::threads {
namespace {

Frame parseFrame(std::string_view text)
{
    const std::size_t parenthesisOffset = std::min(text.find('('), text.size());
    Frame frame{text.substr(0, parenthesisOffset), text.substr(std::min(parenthesisOffset + 1, text.size()))};
    // OpenJ9 prints "(Thread.java:840(Compiled Code))", and HotSpot "(java.base@17.0.15/Thread.java:840)".
    frame.location = frame.location.substr(0, std::min(frame.location.find('('), frame.location.find(')')));
    frame.location.remove_prefix(frame.location.rfind('/') + 1);
    // A slash ends the loader or the module, except in a hidden class: "Main$$Lambda$14/0x0000.run".
    for (std::size_t offset = frame.method.size(); offset > 1; --offset) {
        if (frame.method[offset - 2] == '/' && !isDigit(frame.method[offset - 1])) {
            frame.method.remove_prefix(offset - 1);
            break;
        }
    }
    const std::hash<std::string_view> computeHash;
    frame.hash = combineHashes(computeHash(frame.method) * 31, computeHash(frame.location));
    return frame;
}

} // namespace

std::string_view DumpStorage::copyString(std::string_view text)
{
    auto* copy = static_cast<char*>(m_memory.allocate(text.size() + 1, 1));
    return {copy, text.copy(copy, text.size())};
}

std::string_view DumpStorage::internString(std::string_view text)
{
    const auto entry = m_strings.find(text);
    return entry != m_strings.end() ? *entry : *m_strings.insert(copyString(text)).first;
}

const Frame* DumpStorage::internFrame(std::string_view text)
{
    // A method usually has the same caller as before, which saves hashing the text.
    FrameEntry* entry = m_lastFrame ? m_lastFrame->successor : nullptr;
    if (!entry || entry->text != text) {
        auto position = m_frames.find(text);
        if (position == m_frames.end()) {
            text = copyString(text);
            position = m_frames.emplace(text, FrameEntry{parseFrame(text), text}).first;
        }
        entry = &position->second;
        if (m_lastFrame)
            m_lastFrame->successor = entry;
    }
    m_lastFrame = entry;
    return &entry->frame;
}

const Stack* DumpStorage::internStack(std::span<const Frame* const> frames)
{
    std::uint64_t hash = 0;
    for (const Frame* frame : frames)
        hash = combineHashes(hash, frame->hash);
    const auto [entry, isNew] = m_stacks.try_emplace(hash);
    if (isNew)
        entry->second = {{frames.begin(), frames.end()}, hash};
    return &entry->second;
}

} // namespace gclens::threads
