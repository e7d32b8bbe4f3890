#include "jvmreports/hs_err/crash_parser.h"

#include "jvmreports/hs_err/heap_history.h"
#include "jvmreports/hs_err/jvm_arguments.h"
#include "logparse/lexer/cursor.h"

#include <fmt/core.h>

#include <sstream>

namespace gclens::hs_err {
namespace {

constexpr std::string_view fatalErrorHeading = "# A fatal error has been detected by";
constexpr std::string_view insufficientMemoryHeading = "# There is insufficient memory for";

std::size_t findHeading(std::string_view text)
{
    return text.contains(headingMarker)
        ? std::min(text.find(fatalErrorHeading), text.find(insufficientMemoryHeading))
        : std::string_view::npos;
}

/// Parses "56768K", "725700 k" or "1002074112". Returns an unknown size for "unlimited" and for "-1".
Bytes parseReportedSize(std::optional<std::string_view> text)
{
    Cursor cursor(text.value_or(""));
    std::int64_t count = 0;
    if (!cursor.skipWhitespace() || !cursor.parseInteger(count) || !cursor.skipWhitespace())
        return {};
    const Bytes size = Bytes(count) * (cursor.skipLiteral('k') || cursor.skipLiteral('K') ? 1024 : 1);
    return size < Bytes(maxSizeBytes) ? size : Bytes();
}

/// Parses "Sat Jan  9 03:58:43 2027", and ignores the abbreviation of a time zone that may follow.
WallTime parseCrashDate(const std::string& text)
{
    std::chrono::sys_seconds date;
    std::istringstream stream(text);
    stream.imbue(std::locale::classic());
    return stream >> std::chrono::parse("%a %b %d %T %Y", date)
        ? WallTime(Duration::fromSeconds(static_cast<double>(date.time_since_epoch().count())) + 500us,
                   std::nullopt)
        : WallTime();
}

Duration parseUptime(std::optional<std::string_view> text)
{
    Duration uptime;
    return Cursor(text.value_or("")).parseSeconds(uptime) && uptime < std::chrono::years(20) ? uptime
                                                                                             : Duration();
}

void appendPrintoutLine(HeapPrintout& printout, std::string_view text)
{
    constexpr std::size_t maxPrintoutLength = 4000;
    if (printout.text.size() < maxPrintoutLength)
        (printout.text += text) += '\n';
}

} // namespace

bool isCrashReportHeader(std::string_view header)
{
    const std::size_t offset = findHeading(header);
    return offset != std::string_view::npos && std::ranges::count(header.substr(0, offset), '\n') <= 2;
}

void CrashParser::consumeLine(const ReportLine& line)
{
    // Other threads can write to the console within the header.
    constexpr std::uint32_t maxHeaderLineCount = 60;
    if (const std::size_t offset = findHeading(line.text); offset != std::string_view::npos) {
        beginReport(line, offset);
        return;
    }
    if (m_state != State::Outside && !m_reports.back().hasSections
        && line.number > m_headingLineNumber + maxHeaderLineCount)
        finishReport();
    if (m_state == State::Outside) {
        m_otherLineCount += line.text.empty() ? 0 : 1;
        return;
    }
    CrashReport& report = m_reports.back();
    const std::string_view fullText = removePrefix(line.text);
    const std::string_view text = fullText.substr(0, maxTextLength);
    if (text.starts_with("---------------  ")) {
        report.hasSections = true;
        m_state = State::Sections;
    } else if (!report.hasSections) {
        if (text.starts_with('#'))
            consumeHeaderLine(trimSpaces(text.substr(1)), line.number);
    } else if (text == "END.") {
        report.isComplete = true;
        finishReport();
    } else if (text.starts_with("Command Line: ") || text.starts_with("jvm_args: ")) {
        applyArguments(fullText.substr(fullText.find(':') + 1), report.jvm);
        report.jvm.flagsLocation = {0, line.number};
    } else if (!tryContinueList(text, line.number)) {
        m_state = State::Sections;
        if (text == "Heap:") {
            m_heapPrintout = {.lineNumber = line.number + 1};
            m_state = State::Heap;
        }
        consumeThreadLine(text);
        consumeProcessLine(text);
        consumeSystemLine(text);
    }
}

void CrashParser::beginReport(const ReportLine& line, std::size_t headingOffset)
{
    finishReport();
    if (m_reports.size() == maxReportCount)
        m_reports.erase(m_reports.begin());
    ++m_totalReportCount;
    CrashReport& report = m_reports.emplace_back(m_sourceName, line.number);
    report.isNativeAllocationFailure = line.text.contains(insufficientMemoryHeading);
    report.kind = report.isNativeAllocationFailure ? CrashKind::OutOfMemory : CrashKind::Unknown;
    m_prefix = line.text.substr(0, headingOffset);
    m_headingLineNumber = line.number;
    m_heapPrintout = {};
    m_state = State::Header;
}

void CrashParser::finishReport()
{
    if (std::exchange(m_state, State::Outside) == State::Outside)
        return;
    CrashReport& report = m_reports.back();
    report.heap = parseHeapPrintout(m_heapPrintout, report.jvm);
    report.jvm.physicalMemory = report.containerLimit < report.jvm.physicalMemory
        ? report.containerLimit
        : report.jvm.physicalMemory.valueOr(report.containerLimit);
    if (report.javaFrames.empty())
        std::ranges::copy_if(report.nativeFrames, std::back_inserter(report.javaFrames), &Frame::isJava);
    if (report.hasSections && !report.isComplete)
        report.warnings.emplace_back("The crash report is truncated.");
}

std::vector<CrashReport> CrashParser::takeReports()
{
    finishReport();
    if (m_totalReportCount > m_reports.size())
        m_reports.back().warnings.push_back(fmt::format("Only the last {} of {} crashes are analysed.",
                                                        m_reports.size(), m_totalReportCount));
    return std::move(m_reports);
}

/// A prefix, such as a timestamp, varies between lines, but has the same count of words or of delimiters.
std::string_view CrashParser::removePrefix(std::string_view text) const
{
    const auto isSpace = [](char c) { return c == ' ' || c == '\t'; };
    Cursor cursor(text);
    if (!m_prefix.empty() && !isSpace(m_prefix.back())) {
        for (auto count = std::ranges::count(m_prefix, m_prefix.back());
             count > 0 && cursor.skipPast(m_prefix.back());)
            --count;
    } else {
        for (Cursor prefix(m_prefix); !prefix.matchEndOfLine() && !cursor.matchEndOfLine();) {
            prefix.takeWhile(std::not_fn(isSpace));
            cursor.takeWhile(std::not_fn(isSpace));
        }
    }
    cursor.skipWhitespace();
    return trimSpaces(cursor.getRemainingText());
}

void CrashParser::consumeHeaderLine(std::string_view text, std::uint32_t lineNumber)
{
    CrashReport& report = m_reports.back();
    if (std::exchange(m_state, State::Header) == State::ProblematicFrame) {
        report.problematicFrame = parseFrame(text);
    } else if (text == "Problematic frame:") {
        m_state = State::ProblematicFrame;
    } else if (text.contains(", pid=") && report.identity.empty()) {
        // SIGSEGV (0xb) at pc=0x00007f2e8383632d, pid=28579, tid=28594
        report.identity = text;
        report.pid = findNumberAfter(text, ", pid=");
        if (report.kind != CrashKind::Unknown)
            return;
        report.lineNumber = lineNumber;
        const bool isSignal = text.starts_with("SIG") || text.starts_with("EXCEPTION_");
        report.kind = isSignal ? CrashKind::Signal : CrashKind::InternalError;
        (isSignal ? report.signal : report.message)
            = text.substr(0, isSignal ? text.find(' ') : text.find(", pid="));
    } else if (const auto pool = findTextBetween(text, "fatal error: OutOfMemory encountered: ")) {
        report.kind = CrashKind::OutOfMemory;
        report.signal.clear();
        report.message = *pool;
        report.lineNumber = lineNumber;
    } else if (report.isNativeAllocationFailure ? lineNumber == report.lineNumber + 1
                                                : report.kind == CrashKind::InternalError
                       && lineNumber == report.lineNumber + 1 && !text.empty()) {
        report.message = text.ends_with('.') ? text.substr(0, text.size() - 1) : text;
    } else if (text.starts_with("JRE version:")) {
        report.jvm.version = findTextBetween(text, "(build ", ")").value_or("");
    } else if (text.starts_with("Java VM:")) {
        applyVmDescription(text, report.jvm);
    }
}

bool CrashParser::tryContinueList(std::string_view text, std::uint32_t lineNumber)
{
    CrashReport& report = m_reports.back();
    switch (m_state) {
    case State::NativeFrames:
    case State::JavaFrames: {
        std::vector<Frame>& frames = m_state == State::JavaFrames ? report.javaFrames : report.nativeFrames;
        const std::optional<Frame> frame = parseFrame(text);
        if (frame && frames.size() < maxFrameCount && (frame->isJava() || m_state == State::NativeFrames))
            frames.push_back(*frame);
        return frame.has_value();
    }
    case State::CompileTask:
        // C2:   1234  567 % !   4       shop.Order::total @ 12 (80 bytes)
        for (Cursor cursor(text); !cursor.matchEndOfLine();) {
            if (const std::string_view word = cursor.takeWhile([](char c) { return c != ' ' && c != '\t'; });
                word.contains("::"))
                report.compiledMethod = word;
        }
        return false;
    case State::Heap: appendPrintoutLine(m_heapPrintout, text); return !text.empty();
    case State::HeapHistory:
        // Event: 0.507 GC heap before, or in JDK 25: Event: 0.164 {heap Before GC invocations=2 (full 0):
        if (text.starts_with("Event: ")) {
            if (report.heapHistory.size() == maxPrintoutCount)
                return false;
            report.heapHistory.push_back({lineNumber, parseUptime(findTextBetween(text, "Event: ")),
                                          text.contains("heap after") || text.contains("heap After")});
        }
        if (const Count count = findNumberAfter(text, "(full ");
            count.hasValue() && !report.heapHistory.empty())
            report.heapHistory.back().fullGcCount = count;
        else if (!report.heapHistory.empty())
            appendPrintoutLine(report.heapHistory.back(), text);
        return !text.ends_with(" events):");
    case State::Environment: return !text.empty();
    default: return false;
    }
}

void CrashParser::consumeThreadLine(std::string_view text)
{
    CrashReport& report = m_reports.back();
    if (text.starts_with("Current thread (")) {
        // Current thread (0x00007f2e7c0a5540):  JavaThread "main" [_thread_in_vm, id=28594, ...
        const std::string_view thread = trimSpaces(findTextBetween(text, "):").value_or(""));
        const std::size_t start = thread.find('"');
        const std::size_t end = thread.rfind('"');
        report.threadName
            = start < end ? thread.substr(start + 1, end - start - 1) : thread.substr(0, thread.find(' '));
    } else if (text.starts_with("Stack: [")) {
        report.freeStackSize = parseReportedSize(findTextBetween(text, "free space="));
    } else if (text.starts_with("Native frames:") && report.nativeFrames.empty()) {
        m_state = State::NativeFrames;
    } else if (text.starts_with("Java frames:") && report.javaFrames.empty()) {
        m_state = State::JavaFrames;
    } else if (text == "Current CompileTask:") {
        m_state = State::CompileTask;
    } else if (text.starts_with("siginfo:")) {
        report.signalCode
            = findTextBetween(findTextBetween(text, "si_code").value_or(""), "(", ")").value_or("");
        report.faultAddress = findTextBetween(text, "si_addr: ", ",").value_or("");
    }
}

void CrashParser::consumeProcessLine(std::string_view text)
{
    CrashReport& report = m_reports.back();
    if ((text.starts_with("0x") || text.starts_with("=>0x")) && text.contains(" JavaThread \""))
        addIfPresent(report.javaThreadCount, Count(1));
    else if (text.starts_with("GC Heap History") || text.starts_with("GC Heap Usage History"))
        m_state = State::HeapHistory;
    else if (text == "Environment Variables:")
        m_state = State::Environment;
    else if (text.starts_with("CPUs: "))
        report.jvm.cpuCount = findNumberAfter(text, " total, ");
    else if (text.contains(" MaxHeapSize ") && text.contains("{product}"))
        report.jvm.maxHeap = parseReportedSize(findTextBetween(text, "= "));
}

void CrashParser::consumeSystemLine(std::string_view text)
{
    CrashReport& report = m_reports.back();
    if (text.starts_with("Time: ") || text.starts_with("time: ")) {
        report.time = findTextBetween(text, ": ", " elapsed time").value_or("");
        report.date = parseCrashDate(report.time);
    }
    if (text.starts_with("Time: ") || text.starts_with("elapsed time: ")) {
        report.uptime = parseUptime(findTextBetween(text, "elapsed time: "));
    } else if (text.starts_with("Memory: ") && text.contains("k page, physical ")) {
        report.jvm.physicalMemory = parseReportedSize(findTextBetween(text, "physical "));
        report.freePhysicalMemory = parseReportedSize(findTextBetween(text, "k("));
    } else if (text.starts_with("memory_limit_in_bytes:") || text.starts_with("memory_limit:")) {
        report.containerLimit = parseReportedSize(findTextBetween(text, ":"));
    } else if (text.starts_with("Resident Set Size:")) {
        report.residentSize = parseReportedSize(findTextBetween(text, ":"));
    } else if (text.starts_with("vm_info:")) {
        report.isComplete = true; // JDK 8 prints no "END.".
    }
}

} // namespace gclens::hs_err
