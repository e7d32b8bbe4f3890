#include "jvmreports/threads/parser/text_parser.h"

#include "core/formatting.h"
#include "jvmreports/threads/parser/line_parsers.h"
#include "logparse/lexer/cursor.h"
#include "logparse/pipeline/ordering/stream_name.h"

#include <fmt/core.h>

#include <ranges>

namespace gclens::threads {
namespace {

constexpr std::uint32_t maxPreambleLength = 8; // In lines, of which a paste can make every other one empty.

/// Returns the first date among the words of `text`.
WallTime findDate(std::string_view text)
{
    WallTime time;
    for (Cursor cursor(text); !cursor.matchEndOfLine(); cursor.readWord()) {
        cursor.skipLiteral('[');
        if (cursor.parseGenericDate(time))
            return time;
    }
    return {};
}

void consumeDeadlockLine(const DumpLine& line, DumpBuilder& builder)
{
    std::vector<DumpBuilder::DeadlockEntry>& entries = builder.getDeadlockEntries();
    const auto internName = [&] { return builder.getStorage().internString(findQuotedName(line.text)); };
    if (line.kind == LineKind::DeadlockHeader)
        entries.push_back({});
    else if (entries.empty())
        return;
    else if (line.kind == LineKind::DeadlockWaiter)
        entries.push_back({internName()});
    else if (line.kind == LineKind::DeadlockOwner)
        entries.back().ownerName = internName();
    else // "0x00007f3c (object 0x00000000fc0012a8, a java.lang.Object)," or "0x00000000fc0012a8, (a ...),"
        entries.back().address
            = parseAddress(line.text.contains("(object ") ? findTextAfter(line.text, "(object ") : line.text);
}

/// For the formats that have no end marker. Every Java stack ends in one of a few methods.
bool isStackComplete(std::span<const Frame* const> frames)
{
    return frames.empty() || frames.back()->method.ends_with(".run")
        || frames.back()->method.ends_with(".main");
}

} // namespace

TextParser::TextParser(std::string sourceName)
    : m_sourceName(std::move(sourceName))
{
}

void TextParser::consumeLine(std::string_view line, std::uint32_t lineNumber)
{
    using enum LineKind;
    if (line.empty() || m_topParser.consumeRow(line))
        return;
    m_lineNumber = lineNumber;
    const DumpLine dumpLine = classifyLine(line, m_hasJavacore);
    if (dumpLine.kind == ProcessId || dumpLine.kind == Time || dumpLine.kind == RuntimeVersion) {
        constexpr std::size_t maxPreambleLineCount = 32;
        if (m_preambleLines.size() == maxPreambleLineCount)
            m_preambleLines.pop_front();
        m_preambleLines.emplace_back(dumpLine.kind, lineNumber, std::string(dumpLine.prefix),
                                     std::string(dumpLine.text));
    } else if (dumpLine.kind == Other) {
        m_topParser.consumeOtherLine(line, lineNumber);
        if (m_newestDump && m_newestDump->builder.findOpenThread() && line.contains("\tat ")
            && !line.contains(')'))
            ++m_brokenFrameCount;
    } else if (OpenDump* dump = selectDump(dumpLine)) {
        consumeDumpLine(dumpLine, *dump);
    }
}

TextParser::OpenDump* TextParser::findOpenDump(const DumpLine& line)
{
    if (!m_lastMatch || m_lastMatch->first != m_label) {
        const auto match = m_openDumps.find(m_label);
        m_lastMatch = match == m_openDumps.end() ? nullptr : &*match;
    }
    if (m_lastMatch) {
        m_lastMatch->second.isLabelConfirmed |= line.kind == LineKind::ThreadHeader;
        return &m_lastMatch->second;
    }
    // A logger prefixes only the first line of a message, and some prefixes have an id for each line.
    return m_newestDump && !m_newestDump->isLabelConfirmed && m_newestDump->hasHeader
            && (m_label.empty() || m_newestDump->builder.getDump().streamName.empty())
        ? m_newestDump
        : nullptr;
}

/// Returns the last line of `kind` that has the current label, or that directly precedes the current line.
const TextParser::PreambleLine* TextParser::findPreambleLine(LineKind kind, std::uint32_t maxDistance) const
{
    const PreambleLine* adjacentLine = nullptr;
    std::string label;
    for (const PreambleLine& line : std::views::reverse(m_preambleLines)) {
        const std::uint32_t distance
            = std::max(m_lineNumber, line.lineNumber) - std::min(m_lineNumber, line.lineNumber);
        if (line.kind != kind || distance > maxDistance)
            continue;
        if (buildStreamLabel(line.prefix, label, isVariablePrefixWord); label == m_label)
            return &line;
        if (distance == 1 && kind == LineKind::Time && m_label.empty())
            adjacentLine = &line;
    }
    return adjacentLine;
}

TextParser::OpenDump& TextParser::beginDump(const DumpLine& line, DumpFormat format, bool hasHeader)
{
    constexpr std::uint32_t maxInterleavedLineCount = 1000;
    ThreadDump dump{.format = format,
                    .sourceName = m_sourceName,
                    .lineNumber = m_lineNumber,
                    .streamName = std::string(findStreamName(line.prefix).text),
                    .prefixLabel = m_label,
                    .isTruncated = format == DumpFormat::Javacore};
    const bool hasPreamble = hasHeader && format != DumpFormat::Javacore;
    const PreambleLine* timeLine = hasPreamble
        ? findPreambleLine(LineKind::Time, m_label.empty() ? maxPreambleLength : maxInterleavedLineCount)
        : nullptr;
    if (format != DumpFormat::Javacore)
        dump.time = findDate(timeLine ? timeLine->text : line.prefix);
    if (hasPreamble) {
        // jcmd prints the id with a colon. Without one, it could be a number from the application.
        const PreambleLine* idLine
            = findPreambleLine(LineKind::ProcessId, format == DumpFormat::HotSpot ? 2 : 4);
        if (std::int64_t processId = 0; idLine
            && idLine->text.ends_with(':') == (format == DumpFormat::HotSpot)
            && Cursor(idLine->text).parseInteger(processId))
            dump.processId = processId;
    }
    if (const auto previous = m_openDumps.find(m_label); previous != m_openDumps.end()) {
        finishDump(previous->second);
        m_openDumps.erase(previous);
    }
    m_lastMatch
        = &*m_openDumps
                .emplace(m_label,
                         OpenDump{.builder = DumpBuilder(m_storage, std::move(dump)),
                                  .hasHeader = hasHeader,
                                  .isLabelConfirmed = m_label.empty() || format != DumpFormat::HotSpot})
                .first;
    m_newestDump = &m_lastMatch->second;
    m_newestDump->sequenceNumber = m_storage->dumpCount;
    return *m_newestDump;
}

void TextParser::finishDump(OpenDump& dump)
{
    ThreadDump& content = dump.builder.getDump();
    content.isTruncated |= !dump.hasHeader;
    if (content.format != DumpFormat::Javacore) {
        // Tools that imitate HotSpot's format print neither thread addresses nor the end marker.
        const bool needsEndMarker = !content.threads.empty() && content.threads.front().vmAddress != 0;
        content.isTruncated
            |= needsEndMarker ? !dump.hasEndMarker : !isStackComplete(dump.builder.getFrames());
    }

    dump.builder.finishDump(m_results[dump.sequenceNumber]);
}

/// Returns the dump that `line` starts or continues, or null.
TextParser::OpenDump* TextParser::selectDump(const DumpLine& line)
{
    using enum LineKind;
    buildStreamLabel(line.kind == Exception ? line.text : line.prefix, m_label, isVariablePrefixWord);
    if (line.kind == DumpHeader)
        return &beginDump(line, DumpFormat::HotSpot, true);
    if (line.kind == Exception) // Where its prefix ends is unknown.
        return m_lastMatch && m_label.starts_with(m_lastMatch->first) ? &m_lastMatch->second : nullptr;
    OpenDump* dump = findOpenDump(line);
    const auto isOpen = [&](DumpFormat format) {
        return dump && !dump->hasEndMarker && dump->builder.getDump().format == format;
    };
    if (line.kind == ThreadHeader && !isOpen(DumpFormat::HotSpot))
        return &beginDump(line, DumpFormat::HotSpot, false);
    if (line.kind == NumberedThreadHeader) {
        // This format has no header line. It starts with the process id, the time and the version.
        if (!findPreambleLine(RuntimeVersion, maxPreambleLength)
            || !findPreambleLine(Time, maxPreambleLength))
            return isOpen(DumpFormat::DumpToFile) ? dump : nullptr;
        dump = &beginDump(line, DumpFormat::DumpToFile, true);
        std::erase_if(m_preambleLines,
                      [](const PreambleLine& other) { return other.kind == RuntimeVersion; });
        return dump;
    }
    if (line.kind == Javacore) {
        m_hasJavacore = true;
        if (line.text.starts_with("1TISIGINFO")
            || (line.text.starts_with("3XMTHREADINFO ") && !isOpen(DumpFormat::Javacore)))
            return &beginDump(line, DumpFormat::Javacore, line.text.starts_with('1'));
        return isOpen(DumpFormat::Javacore) ? dump : nullptr;
    }
    return dump && dump->builder.getDump().format != DumpFormat::Javacore ? dump : nullptr;
}

void TextParser::consumeDumpLine(const DumpLine& line, OpenDump& dump)
{
    using enum LineKind;
    DumpBuilder& builder = dump.builder;
    if (std::exchange(dump.isInException, line.kind == Exception) && line.kind == Frame) {
        dump.isInException = !line.text.contains("Thread.run(");
        return;
    }
    switch (line.kind) {
    case Frame: builder.addFrame(line.text); break;
    case BareFrame:
        if (builder.getDump().format == DumpFormat::DumpToFile)
            builder.addFrame(line.text);
        break;
    case ThreadHeader: parseThreadHeader(line.text, m_lineNumber, builder); break;
    case NumberedThreadHeader: parseNumberedThreadHeader(line.text, m_lineNumber, builder); break;
    case State:
        ++m_stateLineCount;
        if (Thread* thread = builder.findOpenThread();
            thread && thread->state == ThreadState::Unknown && builder.getFrames().empty())
            thread->state = parseThreadState(Cursor(line.text).readWord());
        else
            ++m_misplacedLineCount;
        break;
    case Lock: parseLockLine(line.text, builder); break;
    case MountedThread: builder.beginMountedThread(); break;
    case Javacore: parseJavacoreLine(line.text, m_lineNumber, builder); break;
    case ThreadsEnd:
    case DeadlockHeader:
        builder.endThread();
        dump.hasEndMarker = true;
        if (line.kind == ThreadsEnd)
            break;
        [[fallthrough]];
    case DeadlockWaiter:
    case DeadlockLock:
    case DeadlockOwner: consumeDeadlockLine(line, builder); break;
    default: break;
    }
}

ParsedDumps TextParser::finishInput()
{
    for (auto& [label, dump] : m_openDumps)
        finishDump(dump);
    ParsedDumps result;
    for (const auto& [sequenceNumber, part] : m_results)
        result.append(part);
    result.topSamples = m_topParser.takeSamples(m_sourceName);
    if (m_brokenFrameCount > 1) // One is the end of a truncated file.
        result.warnings.push_back(
            fmt::format("{}: {} frames are missing from the stacks, because their lines are wrapped or cut.",
                        m_sourceName, m_brokenFrameCount));
    if (m_misplacedLineCount > 0 && !result.dumps.empty())
        result.warnings.push_back(
            fmt::format("{}: the lines of {} are out of order or lack a header, so some stacks may be wrong.",
                        m_sourceName, formatCount(m_misplacedLineCount, "thread")));
    return result;
}

} // namespace gclens::threads
