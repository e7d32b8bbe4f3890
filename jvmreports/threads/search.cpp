#include "jvmreports/threads/search.h"

#include "jvmreports/threads/locks.h"
#include "logparse/lexer/cursor.h"

namespace gclens::threads {

ThreadFilter::ThreadFilter(std::string_view query)
{
    constexpr std::size_t maxWordCount = 63;
    for (Cursor cursor(query); !cursor.matchEndOfLine() && m_words.size() < maxWordCount;) {
        std::string_view word = cursor.readWord();
        // A dump pads addresses with zeros, and describeLock() does not.
        const bool isPadded = word.starts_with("0x0");
        word.remove_prefix(isPadded ? std::min(word.find_first_not_of('0', 2), word.size()) : 0);
        m_words.emplace_back(isPadded ? "0x" : "").append(word);
    }
}

std::uint64_t ThreadFilter::findWords(std::string_view text) const
{
    const auto toLowerCase = [](char c) { return isLetter(c) ? static_cast<char>(c | 0x20) : c; };
    std::uint64_t mask = 0;
    for (std::size_t index = 0; index < m_words.size(); ++index) {
        if (std::ranges::contains_subrange(text, m_words[index], {}, toLowerCase, toLowerCase))
            mask |= std::uint64_t{1} << index;
    }
    return mask;
}

bool ThreadFilter::matchesThread(const Thread& thread)
{
    if (m_words.empty())
        return true;
    if (!m_masks.contains(thread.stack)) {
        std::uint64_t stackMask = 0;
        for (const Frame* frame : thread.stack->frames) {
            const auto [entry, isNew] = m_masks.try_emplace(frame);
            stackMask |= isNew ? entry->second = findWords(formatFrame(*frame)) : entry->second;
        }
        m_masks[thread.stack] = stackMask;
    }
    std::uint64_t mask
        = m_masks[thread.stack] | findWords(getDisplayName(thread)) | findWords(toString(thread.state));
    mask |= findWords(buildNamePattern(thread.name)) | findWords(formatNativeId(thread));
    if (thread.isVirtual)
        mask |= findWords("virtual");
    for (const LockUse& use : thread.locks)
        mask |= findWords(describeLock(use));
    return mask == (std::uint64_t{1} << m_words.size()) - 1;
}

std::vector<ThreadIndex> selectThreads(const ThreadDump& dump, std::string_view query,
                                       const std::stop_token& stop)
{
    ThreadFilter filter(query);
    std::vector<ThreadIndex> indexes;
    for (ThreadIndex index = 0; index < dump.threads.size() && !stop.stop_requested(); ++index) {
        if (filter.matchesThread(dump.threads[index]))
            indexes.push_back(index);
    }
    return indexes;
}

std::vector<std::uint32_t> selectHistories(std::span<const ThreadHistory> histories, std::string_view query,
                                           const std::stop_token& stop)
{
    ThreadFilter filter(query);
    std::vector<std::uint32_t> blockedIndexes;
    std::vector<std::uint32_t> otherIndexes;
    std::vector<std::uint32_t> internalIndexes;
    for (std::uint32_t index = 0; index < histories.size() && !stop.stop_requested(); ++index) {
        const auto hasSample = [&](const auto& predicate) {
            return std::ranges::any_of(histories[index].samples, predicate, &ThreadHistory::Sample::thread);
        };
        if (!hasSample([&](const Thread* thread) { return filter.matchesThread(*thread); }))
            continue;
        if (hasSample([](const Thread* thread) {
                return thread->state == ThreadState::Blocked || findAwaitedLockUse(*thread);
            }))
            blockedIndexes.push_back(index);
        else
            (histories[index].getLatestThread().stack->frames.empty() ? internalIndexes : otherIndexes)
                .push_back(index);
    }
    blockedIndexes.append_range(otherIndexes);
    blockedIndexes.append_range(internalIndexes);
    return blockedIndexes;
}

} // namespace gclens::threads
