#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>

namespace gclens::envelope {

/// Separates the lines of a message that has a single line number in its source: U+0085, "next line".
constexpr std::string_view messageLineSeparator = "\xc2\x85";

struct Message {
    std::string_view text;
    std::uint64_t lineNumber = 0;
    std::string_view streamName = {};
    std::string_view isoTime = {};
    std::string_view channel = {}; ///< "stdout" and "stderr" have separate partial lines.
    std::string_view linePrefix = {}; ///< The text before the record, which is kept.
    bool isPartial = false; ///< The next message of the same stream and channel continues the line.
};

/// Renders each message as "[stream NAME] ISO-TIME text", on the line that it has in the source. If the
/// source has several messages on one line, they take consecutive lines, unless shareLine() was called.
class MessageWriter {
public:
    void writeMessage(const Message& message);
    /// Joins the messages of the source line `lineNumber` with messageLineSeparator. The output must not be
    /// consumed between them.
    void shareLine(std::uint64_t lineNumber) { m_sharedLineNumber = lineNumber; }
    /// Writes empty lines in place of the source lines before `lineNumber` that have no message.
    void skipToLine(std::uint64_t lineNumber);
    /// Writes the partial lines that were never completed.
    void flushPartialLines();

    /// The caller removes what it has consumed.
    std::string& getOutput() { return m_output; }

private:
    struct PartialLine {
        std::string text;
        std::uint64_t lineNumber = 0;
        std::string streamName;
        std::string isoTime;
    };

    void joinPartialLine(const Message& message);
    void renderPartialLine(const PartialLine& line);
    void renderMessage(const Message& message);
    void appendPrefix(const Message& message);

    std::string m_output;
    std::uint64_t m_nextLineNumber = 1;
    std::uint64_t m_sharedLineNumber = 0;
    std::uint64_t m_lastSourceLineNumber = 0;
    std::map<std::string, PartialLine> m_partialLines; // By stream name and channel.
    std::size_t m_partialByteCount = 0;
};

} // namespace gclens::envelope
