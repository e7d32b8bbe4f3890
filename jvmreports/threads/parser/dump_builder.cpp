#include "jvmreports/threads/parser/dump_builder.h"

#include "core/errors.h"
#include "jvmreports/threads/parse.h"

#include <fmt/core.h>

#include <charconv>
#include <map>

namespace gclens::threads {
namespace {

bool isMonitorWait(const LockUse& use)
{
    return use.relation == LockRelation::EntersMonitor || use.relation == LockRelation::WaitsOnMonitor;
}

/// HotSpot lists a monitor as locked although Object.wait() has released it, and does not always name the
/// object that the thread waits on.
void normalizeMonitors(Thread& thread)
{
    using enum LockRelation;
    std::vector<LockUse>& locks = thread.locks;
    const bool isInWait = !thread.stack->frames.empty()
        && thread.stack->frames[0]->method.starts_with("java.lang.Object.wait");
    std::erase_if(locks, [](const LockUse& use) { return isMonitorWait(use) && use.address == 0; });
    auto awaited = std::ranges::find_if(locks, isMonitorWait);
    if (awaited == locks.end()) {
        awaited = std::ranges::find(locks, HoldsMonitor, &LockUse::relation);
        if (!isInWait || awaited == locks.end())
            return;
        *awaited = {WaitsOnMonitor, 0, awaited->address, awaited->className};
    }
    // A notified thread contends for the monitor. JDK 11 prints "waiting to re-lock" for every wait().
    if (thread.state == ThreadState::Blocked)
        awaited->relation = EntersMonitor;
    std::erase_if(locks, [address = awaited->address](const LockUse& use) {
        return use.relation == HoldsMonitor && use.address == address;
    });
}

std::uint64_t findAwaitedAddress(const Thread& thread)
{
    const auto awaited = std::ranges::find_if(thread.locks, [](const LockUse& use) {
        return use.relation == LockRelation::EntersMonitor || use.relation == LockRelation::Parks;
    });
    return awaited == thread.locks.end() ? 0 : awaited->address;
}

} // namespace

std::uint64_t parseAddress(std::string_view text)
{
    text.remove_prefix(text.starts_with("0x") ? 2 : 0);
    std::uint64_t address = 0;
    std::from_chars(text.data(), text.data() + text.size(), address, 16);
    return address;
}

DumpBuilder::DumpBuilder(std::shared_ptr<DumpStorage> storage, ThreadDump dump)
    : m_storage(std::move(storage))
    , m_dump(std::move(dump))
{
    if (++m_storage->dumpCount > maxDumpCount)
        throw InputError(
            fmt::format("{}: thread dump count exceeds the limit of {}.", m_dump.sourceName, maxDumpCount));
}

Thread& DumpBuilder::beginThread(std::string_view name, std::uint32_t lineNumber)
{
    endThread();
    if (++m_storage->threadCount > maxThreadCount)
        throw InputError(fmt::format("{}: the thread count of all dumps exceeds the limit of {}.",
                                     m_dump.sourceName, maxThreadCount));
    m_isThreadOpen = true;
    return m_dump.threads.emplace_back(
        Thread{.name = m_storage->internString(name), .lineNumber = lineNumber});
}

void DumpBuilder::endThread()
{
    if (!std::exchange(m_isThreadOpen, false))
        return;
    Thread& thread = m_dump.threads.back();
    if (const std::uint32_t carrierFrameCount = std::exchange(m_carrierFrameCount, 0)) {
        std::ranges::rotate(m_frames, m_frames.begin() + carrierFrameCount);
        const auto depth = static_cast<std::uint32_t>(m_frames.size());
        for (LockUse& use : thread.locks)
            use.frameIndex = (use.frameIndex + depth - carrierFrameCount) % depth;
    }
    thread.stack = m_storage->internStack(m_frames);
    m_frames.clear();
    normalizeMonitors(thread);
}

void DumpBuilder::addFrame(std::string_view text)
{
    if (m_isThreadOpen && m_frames.size() < maxStackDepth)
        m_frames.push_back(m_storage->internFrame(text));
}

void DumpBuilder::beginMountedThread()
{
    m_carrierFrameCount = static_cast<std::uint32_t>(m_frames.size());
}

void DumpBuilder::addLock(LockRelation relation, std::uint64_t address, std::string_view className,
                          std::optional<std::uint32_t> frameIndex)
{
    const auto lastFrameIndex = static_cast<std::uint32_t>(std::max<std::size_t>(m_frames.size(), 1) - 1);
    if (Thread* thread = findOpenThread(); thread && thread->locks.size() < maxStackDepth)
        thread->locks.push_back(
            {relation, frameIndex.value_or(lastFrameIndex), address, m_storage->internString(className)});
}

void DumpBuilder::addLockByIdentity(LockRelation relation, std::string_view identity,
                                    std::optional<std::uint32_t> frameIndex)
{
    const std::size_t separatorOffset = identity.rfind('@');
    if (separatorOffset == std::string_view::npos)
        return;
    std::string className(identity.substr(0, separatorOffset));
    std::ranges::replace(className, '/', '.');
    addLock(relation, parseAddress(identity.substr(separatorOffset + 1)), className, frameIndex);
}

void DumpBuilder::setOwnerKey(std::uint64_t ownerKey)
{
    if (m_isThreadOpen)
        m_ownerKeys.emplace_back(static_cast<ThreadIndex>(m_dump.threads.size() - 1), ownerKey);
}

void DumpBuilder::resolveOwnerKeys()
{
    std::unordered_map<std::uint64_t, ThreadIndex> indexesByKey;
    for (ThreadIndex index = 0; !m_ownerKeys.empty() && index < m_dump.threads.size(); ++index) {
        const Thread& thread = m_dump.threads[index];
        indexesByKey.emplace(m_dump.format == DumpFormat::Javacore
                                 ? thread.vmAddress
                                 : static_cast<std::uint64_t>(thread.id.valueOr(0).getCount()),
                             index);
    }
    indexesByKey.erase(0);
    for (const auto& [waiter, key] : m_ownerKeys) {
        if (const auto owner = indexesByKey.find(key); owner != indexesByKey.end())
            m_dump.threads[waiter].reportedOwner = owner->second;
    }
}

/// Without `jstack -l`, only the deadlock section names the owner of a synchronizer. Names are not unique,
/// and a GC between the stacks and the section can change the addresses, so either may have to decide.
void DumpBuilder::resolveDeadlockEntries()
{
    if (m_deadlockEntries.empty())
        return;
    std::map<std::string_view, std::multimap<std::uint64_t, ThreadIndex>> waitersByName;
    for (ThreadIndex index = 0; index < m_dump.threads.size(); ++index) {
        if (const std::uint64_t address = findAwaitedAddress(m_dump.threads[index]))
            waitersByName[m_dump.threads[index].name].emplace(address, index);
    }
    const auto findThread = [&](const DeadlockEntry& entry) -> std::optional<ThreadIndex> {
        const auto& waiters = waitersByName[entry.waiterName];
        const auto waiter = waiters.size() == 1 ? waiters.begin() : waiters.find(entry.address);
        return waiter == waiters.end() ? std::nullopt : std::optional(waiter->second);
    };
    // Each entry is the owner of the previous one. The last of a section, before an empty entry, closes the
    // cycle.
    m_deadlockEntries.push_back({});
    const DeadlockEntry* sectionStart = m_deadlockEntries.data();
    for (const DeadlockEntry* entry = sectionStart; entry != &m_deadlockEntries.back(); ++entry) {
        if (entry->address == 0) {
            sectionStart = entry + 1;
            continue;
        }
        const DeadlockEntry* owner = entry[1].address != 0
            ? entry + 1
            : std::ranges::find(sectionStart, entry, entry->ownerName, &DeadlockEntry::waiterName);
        if (const auto waiter = findThread(*entry); waiter && owner->waiterName == entry->ownerName)
            m_dump.threads[*waiter].reportedOwner = findThread(*owner);
    }
}

void DumpBuilder::finishDump(ParsedDumps& result)
{
    endThread();
    if (m_dump.threads.empty()) {
        result.warnings.push_back(fmt::format(
            "{}: the thread dump{} is truncated or has an unknown format: no thread is recognised.",
            m_dump.sourceName, m_dump.lineNumber > 0 ? fmt::format(" on line {}", m_dump.lineNumber) : ""));
        return;
    }
    resolveOwnerKeys();
    resolveDeadlockEntries();
    // This thread lives as long as its JVM, and its address differs between processes.
    if (const auto thread = std::ranges::find(m_dump.threads, "Reference Handler", &Thread::name);
        thread != m_dump.threads.end() && m_dump.format == DumpFormat::HotSpot && thread->vmAddress != 0) {
        m_dump.jvmKey
            = combineHashes(thread->vmAddress * 31, static_cast<std::uint64_t>(thread->nativeId.getCount()));
        m_dump.uptime = thread->elapsedTime;
    }
    if (m_dump.format == DumpFormat::DumpToFile)
        m_dump.hasLockData = m_dump.threads.front().state != ThreadState::Unknown;
    m_dump.threads.shrink_to_fit();
    m_dump.storage = m_storage;
    result.dumps.push_back(std::make_shared<const ThreadDump>(std::move(m_dump)));
}

} // namespace gclens::threads
