#pragma once

#include "jvmreports/hs_err/crash_report.h"
#include "jvmreports/report_line.h"

namespace gclens::hs_err {

/// Returns true if a source that starts with `header` is a crash report, and not a log that contains one.
bool isCrashReportHeader(std::string_view header);

/// Finds crash reports among any other lines.
class CrashParser {
public:
    explicit CrashParser(std::string sourceName)
        : m_sourceName(std::move(sourceName))
    {
    }

    void consumeLine(const ReportLine& line);
    std::vector<CrashReport> takeReports();
    /// Returns the count of the lines that belong to no report.
    std::size_t getOtherLineCount() const { return m_otherLineCount; }

private:
    enum class State : std::uint8_t {
        Outside,
        Header,
        ProblematicFrame,
        Sections,
        NativeFrames,
        JavaFrames,
        CompileTask,
        Heap,
        HeapHistory,
        Environment
    };

    void beginReport(const ReportLine& line, std::size_t headingOffset);
    void finishReport();
    std::string_view removePrefix(std::string_view text) const;
    void consumeHeaderLine(std::string_view text, std::uint32_t lineNumber);
    /// Returns false if `text` does not continue the current list of lines.
    bool tryContinueList(std::string_view text, std::uint32_t lineNumber);
    void consumeThreadLine(std::string_view text);
    void consumeProcessLine(std::string_view text);
    void consumeSystemLine(std::string_view text);

    std::string m_sourceName;
    std::vector<CrashReport> m_reports;
    std::size_t m_totalReportCount = 0;
    std::size_t m_otherLineCount = 0;
    State m_state = State::Outside;
    std::string m_prefix; ///< What precedes the JVM's text on the line of the heading.
    std::uint32_t m_headingLineNumber = 0;
    HeapPrintout m_heapPrintout;
};

} // namespace gclens::hs_err
