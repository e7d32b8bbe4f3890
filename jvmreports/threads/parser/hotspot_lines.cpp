#include "jvmreports/threads/parser/line_parsers.h"
#include "logparse/lexer/cursor.h"

namespace gclens::threads {
namespace {

/// `nid` is hexadecimal up to JDK 18, and decimal since.
Count parseThreadNumber(Cursor& cursor)
{
    std::int64_t number = 0;
    return cursor.parseHexadecimal(number) || cursor.parseInteger(number) ? Count(number) : Count();
}

} // namespace

// "main" #1 [19459] daemon prio=5 os_prio=0 cpu=0.11ms elapsed=1.11s tid=0x00007f3c nid=19459 runnable
// "main" - Thread t@1
void parseThreadHeader(std::string_view text, std::uint32_t lineNumber, DumpBuilder& builder)
{
    Thread& thread = builder.beginThread(findQuotedName(text), lineNumber);
    for (Cursor fields(text.substr(text.rfind('"') + 1)); !fields.matchEndOfLine(); fields.readWord()) {
        if (fields.skipLiteral('#') || fields.skipLiteral("t@"))
            thread.id = parseThreadNumber(fields);
        else if (fields.skipLiteral("nid=") || (thread.vmAddress == 0 && fields.skipLiteral('[')))
            thread.nativeId = parseThreadNumber(fields);
        else if (fields.skipLiteral("cpu="))
            fields.parseMilliseconds(thread.cpuTime);
        else if (fields.skipLiteral("elapsed="))
            fields.parseSeconds(thread.elapsedTime);
        else if (fields.skipLiteral("tid="))
            thread.vmAddress = parseAddress(fields.getRemainingText());
        else if (fields.startsWith("daemon"))
            thread.isDaemon = true;
    }
}

// 31 "worker" virtual BLOCKED 2027-01-03T07:47:10.123456Z
void parseNumberedThreadHeader(std::string_view text, std::uint32_t lineNumber, DumpBuilder& builder)
{
    Thread& thread = builder.beginThread(findQuotedName(text), lineNumber);
    Cursor number(text);
    thread.id = parseThreadNumber(number);
    Cursor fields(text.substr(text.rfind('"') + 1));
    thread.isVirtual = fields.skipLiteral(" virtual");
    fields.skipWhitespace();
    thread.state = parseThreadState(fields.readWord());
}

// waiting to lock <0x00000000fc0012a8> (a java.lang.Object)
// parking to wait for <java.util.concurrent.locks.ReentrantLock$NonfairSync@1b6d3586>, owner #31
void parseLockLine(std::string_view text, DumpBuilder& builder)
{
    using enum LockRelation;
    Cursor cursor(text);
    if (cursor.skipLiteral("waiting on the Class initialization monitor for ")) {
        builder.addLock(AwaitsClassInitialization, 0, cursor.getRemainingText());
        return;
    }
    constexpr std::pair<std::string_view, LockRelation> relations[] = {
        {"locked ", HoldsMonitor},           {"parking to wait for ", Parks},
        {"waiting on ", WaitsOnMonitor},     {"waiting to re-lock in wait() ", WaitsOnMonitor},
        {"waiting to lock ", EntersMonitor}, {"<", HoldsSynchronizer},
    };
    const auto* match
        = std::ranges::find_if(relations, [&](const auto& entry) { return text.starts_with(entry.first); });
    const std::string_view rest = findTextAfter(text, "<");
    const std::string_view object = rest.substr(0, rest.find('>'));
    if (match == std::end(relations) || object.contains(' ')) // "<no object reference available>"
        return;
    if (object.contains('@')) {
        builder.addLockByIdentity(match->second, object);
    } else {
        const std::string_view className = findTextAfter(rest, "(a ");
        builder.addLock(match->second, parseAddress(object), className.substr(0, className.find(')')));
    }
    for (const std::string_view marker : {", owner #", "\" t@"}) {
        if (std::int64_t ownerId = 0; Cursor(findTextAfter(rest, marker)).parseInteger(ownerId))
            builder.setOwnerKey(static_cast<std::uint64_t>(ownerId));
    }
}

} // namespace gclens::threads
