#pragma once

#include "jvmreports/threads/parser/dump_builder.h"
#include "jvmreports/threads/parser/dump_line.h"
#include "jvmreports/threads/parser/top_parser.h"

#include <deque>
#include <map>

namespace gclens::threads {

/// Finds the dumps among the lines of one source. Each stream, such as a pod, has its own open dump.
class TextParser {
public:
    explicit TextParser(std::string sourceName);

    void consumeLine(std::string_view line, std::uint32_t lineNumber);
    ParsedDumps finishInput();

    /// Returns the number of state lines that do not follow the header of their thread.
    std::size_t getMisplacedLineCount() const { return m_misplacedLineCount; }
    bool mayBeReversed() const { return m_misplacedLineCount * 8 > m_stateLineCount; }

private:
    struct OpenDump {
        DumpBuilder builder;
        std::size_t sequenceNumber = 0;
        bool hasHeader = false;
        bool hasEndMarker = false;
        bool isLabelConfirmed = false; ///< Two lines had the label, so a line with another is not part of it.
        bool isInException = false; ///< The next frames are those of an exception that the application logs.
    };
    /// A line that matters only if a dump starts after it.
    struct PreambleLine {
        LineKind kind;
        std::uint32_t lineNumber;
        std::string prefix;
        std::string text;
    };

    OpenDump* findOpenDump(const DumpLine& line);
    OpenDump& beginDump(const DumpLine& line, DumpFormat format, bool hasHeader);
    const PreambleLine* findPreambleLine(LineKind kind, std::uint32_t maxDistance) const;
    void finishDump(OpenDump& dump);
    OpenDump* selectDump(const DumpLine& line);
    void consumeDumpLine(const DumpLine& line, OpenDump& dump);

    std::string m_sourceName;
    std::shared_ptr<DumpStorage> m_storage = std::make_shared<DumpStorage>();
    std::map<std::string, OpenDump> m_openDumps; // By label.
    OpenDump* m_newestDump = nullptr;
    std::pair<const std::string, OpenDump>* m_lastMatch = nullptr;
    std::string m_label;
    std::deque<PreambleLine> m_preambleLines;
    TopParser m_topParser;
    std::map<std::size_t, ParsedDumps> m_results; // By sequence number.
    std::uint32_t m_lineNumber = 0;
    std::size_t m_stateLineCount = 0;
    std::size_t m_misplacedLineCount = 0;
    std::size_t m_brokenFrameCount = 0;
    bool m_hasJavacore = false;
};

} // namespace gclens::threads
