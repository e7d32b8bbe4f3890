#include "jvmreports/threads/parser/line_parsers.h"
#include "logparse/lexer/cursor.h"

namespace gclens::threads {
namespace {

// "main" J9VMThread:0x0000000000124D00, omrthread_t:0x00007F3F, java/lang/Thread:0xFFF53EE8, state:CW, prio=5
void parseJavacoreThread(std::string_view text, std::uint32_t lineNumber, DumpBuilder& builder)
{
    using enum ThreadState;
    builder.endThread();
    if (!text.starts_with('"')) // "Anonymous native thread"
        return;
    const std::string_view fields = text.substr(text.rfind('"'));
    const std::uint64_t vmAddress = parseAddress(findTextAfter(fields, ":"));
    // The current thread comes first, and some releases list it again.
    if (const auto& threads = builder.getDump().threads;
        vmAddress != 0 && !threads.empty() && threads.front().vmAddress == vmAddress)
        return;
    Thread& thread = builder.beginThread(findQuotedName(text), lineNumber);
    thread.vmAddress = vmAddress;
    constexpr std::pair<std::string_view, ThreadState> states[]
        = {{"R", Runnable}, {"B", Blocked}, {"CW", Waiting}, {"P", Waiting}, {"Z", Terminated}};
    for (const auto& [code, state] : states) {
        if (findTextAfter(fields, "state:").starts_with(code))
            thread.state = state;
    }
}

// Blocked on: java/lang/Object@0x00000000F0001000 Owned by: "worker-2" (J9VMThread:0x0000000000012200, ...)
void parseJavacoreBlocker(std::string_view text, DumpBuilder& builder)
{
    using enum LockRelation;
    const LockRelation relation = text.starts_with("Blocked") ? EntersMonitor
        : text.starts_with("Parked")                          ? Parks
                                                              : WaitsOnMonitor;
    builder.addLockByIdentity(relation, Cursor(findTextAfter(text, " on: ")).readWord());
    if (const std::uint64_t owner = parseAddress(findTextAfter(text, "(J9VMThread:")))
        builder.setOwnerKey(owner);
}

// at java/lang/Thread.sleep(Thread.java:983(Compiled Code))
void parseJavacoreFrame(std::string_view text, Thread& thread, DumpBuilder& builder)
{
    if (!text.starts_with("at ") || !text.ends_with(')'))
        return;
    std::string frame(text.substr(3));
    for (std::size_t offset = 0; offset + 1 < frame.size() && frame[offset] != '('; ++offset) {
        if (frame[offset] == '/' && !isDigit(frame[offset + 1]))
            frame[offset] = '.';
    }
    // The states CW and P do not tell whether the wait has a timeout.
    if (thread.state == ThreadState::Waiting && builder.getFrames().size() < 2
        && (frame.starts_with("java.lang.Thread.sleep") || frame.contains(".parkNanos(")))
        thread.state = ThreadState::TimedWaiting;
    builder.addFrame(frame);
}

void parseJavacoreThreadLine(std::string_view tag, std::string_view text, Thread& thread,
                             DumpBuilder& builder)
{
    if (tag == "4XESTACKTRACE") {
        parseJavacoreFrame(text, thread, builder);
    } else if (tag
               == "5XESTACKTRACE") { // (entered lock: java/lang/Object@0x00000000F0001000, entry count: 1)
        builder.addLockByIdentity(LockRelation::HoldsMonitor,
                                  Cursor(findTextAfter(text, "entered lock: ")).readWord());
    } else if (tag == "3XMTHREADBLOCK") {
        parseJavacoreBlocker(text, builder);
    } else if (tag == "3XMJAVALTHREAD") { // (java/lang/Thread getId:0x13, isDaemon:false)
        if (const std::uint64_t id = parseAddress(findTextAfter(text, "getId:")))
            thread.id = id;
        thread.isDaemon = text.contains("isDaemon:true");
    } else if (tag == "3XMTHREADINFO1") { // (native thread ID:0x6199, native priority:0x5, ...)
        if (const std::uint64_t nativeId = parseAddress(findTextAfter(text, "thread ID:")))
            thread.nativeId = nativeId;
    } else if (tag == "3XMCPUTIME") { // CPU usage total: 0.008712260 secs, current category="Application"
        Cursor(findTextAfter(text, "total: ")).parseSeconds(thread.cpuTime);
    } else if (tag == "3XMVTHDINFO1") { // Type: Virtual
        thread.isVirtual = text.contains("Virtual");
    }
}

// Date: 2021/04/23 at 14:02:44:017
WallTime parseJavacoreTime(std::string_view text, bool isUtc)
{
    const std::string_view timeOfDay = findTextAfter(text, " at ");
    std::string isoText(Cursor(findTextAfter(text, "Date: ")).readWord());
    isoText.append(" ").append(timeOfDay.substr(0, 8));
    if (timeOfDay.size() >= 12 && timeOfDay[8] == ':')
        isoText.append(".").append(timeOfDay.substr(9, 3));
    WallTime time;
    Cursor(isoText.append(isUtc ? "Z" : "")).parseGenericDate(time);
    return time;
}

} // namespace

void parseJavacoreLine(std::string_view text, std::uint32_t lineNumber, DumpBuilder& builder)
{
    Cursor cursor(text);
    const std::string_view tag = cursor.readWord();
    cursor.skipWhitespace();
    text = cursor.getRemainingText();
    ThreadDump& dump = builder.getDump();
    if (tag == "3XMTHREADINFO" || tag == "3XMVTHDINFO") {
        parseJavacoreThread(text, lineNumber, builder);
    } else if (tag == "0SECTION" || tag == "1XMTHDSUMMARY") {
        builder.endThread();
        dump.isTruncated = dump.threads.empty();
    } else if (Thread* thread = builder.findOpenThread()) {
        parseJavacoreThreadLine(tag, text, *thread, builder);
    } else if (tag.starts_with("1TIDATETIME") && !dump.time.getOffsetMinutes()) {
        dump.time = parseJavacoreTime(text, tag.ends_with("UTC"));
    } else if (tag == "1CISTARTTIME") {
        dump.jvmKey = std::hash<std::string_view>()(text);
    } else if (std::int64_t processId = 0;
               tag == "1CIPROCESSID" && Cursor(findTextAfter(text, "ID: ")).parseInteger(processId)) {
        dump.processId = processId;
    }
}

} // namespace gclens::threads
