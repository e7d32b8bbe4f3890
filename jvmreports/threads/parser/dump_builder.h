#pragma once

#include "jvmreports/threads/parser/dump_storage.h"

namespace gclens::threads {

/// Assembles one dump of any format. Throws InputError at a limit.
class DumpBuilder {
public:
    /// One thread of a "Found one Java-level deadlock" section.
    struct DeadlockEntry {
        std::string_view waiterName;
        std::uint64_t address = 0;
        std::string_view ownerName = {};
    };

    DumpBuilder(std::shared_ptr<DumpStorage> storage, ThreadDump dump);

    ThreadDump& getDump() { return m_dump; }
    DumpStorage& getStorage() { return *m_storage; }

    Thread& beginThread(std::string_view name, std::uint32_t lineNumber);
    void endThread();
    /// Returns null if no thread is open. The methods below then do nothing.
    Thread* findOpenThread() { return m_isThreadOpen ? &m_dump.threads.back() : nullptr; }
    std::span<const Frame* const> getFrames() const { return m_frames; }

    void addFrame(std::string_view text);
    /// Declares that the next frames are those of a virtual thread, which runs on top of its carrier's.
    void beginMountedThread();
    /// By default, the lock belongs to the last frame.
    void addLock(LockRelation relation, std::uint64_t address, std::string_view className,
                 std::optional<std::uint32_t> frameIndex = std::nullopt);
    /// `identity` is "java.lang.Object@1b6d3586" or "java/lang/Object@0x00000000F0001000".
    void addLockByIdentity(LockRelation relation, std::string_view identity,
                           std::optional<std::uint32_t> frameIndex = std::nullopt);
    /// Names the owner of the awaited lock: by Thread::vmAddress in a javacore, otherwise by Thread::id.
    void setOwnerKey(std::uint64_t ownerKey);

    std::vector<DeadlockEntry>& getDeadlockEntries() { return m_deadlockEntries; }

    /// Adds the dump to `result`, or a warning if it has no threads.
    void finishDump(ParsedDumps& result);

private:
    void resolveOwnerKeys();
    void resolveDeadlockEntries();

    std::shared_ptr<DumpStorage> m_storage;
    ThreadDump m_dump;
    std::vector<const Frame*> m_frames;
    std::uint32_t m_carrierFrameCount = 0;
    bool m_isThreadOpen = false;
    std::vector<std::pair<ThreadIndex, std::uint64_t>> m_ownerKeys;
    std::vector<DeadlockEntry> m_deadlockEntries;
};

/// Parses the hexadecimal digits at the start of `text`, with or without "0x". Returns 0 if there are none.
std::uint64_t parseAddress(std::string_view text);

} // namespace gclens::threads
