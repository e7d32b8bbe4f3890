#include "heapdump/hprof/metadata.h"

#include "heapdump/hprof/names.h"

#include <fmt/core.h>

namespace gclens::heapdump {

FileHeader readFileHeader(const DumpFile& file)
try {
    constexpr std::string_view magic = "JAVA PROFILE 1.";
    constexpr std::size_t maxVersionLength = 8;
    RecordCursor cursor(file, 8, RecordCursor::randomReadBytes);
    if (std::string_view(cursor.readBytes(magic.size()), magic.size()) != magic)
        throw InputError(file.getName() + " is not an HPROF heap dump.");
    while (cursor.readInteger<std::uint8_t>() != 0) {
        if (cursor.getOffset() > magic.size() + maxVersionLength)
            cursor.throwCorrupt("the format name has no terminator");
    }
    FileHeader header{.idSize = cursor.readInteger<std::uint32_t>()};
    if (header.idSize != 4 && header.idSize != 8)
        cursor.throwCorrupt(fmt::format("expected an id size of 4 or 8, found {}", header.idSize));
    const auto milliseconds = static_cast<double>(cursor.readInteger<std::uint64_t>());
    if (milliseconds > 0)
        header.dumpTime = WallTime(Duration::fromDouble(milliseconds * 1e6) + 500us, 0);
    header.size = cursor.getOffset();
    return header;
} catch (const EndOfFileError&) {
    throw InputError(file.getName() + " is truncated within the HPROF header.");
}

void Metadata::readRecord(std::uint8_t tag, std::uint32_t length, RecordCursor& cursor)
{
    enum Tag : std::uint8_t { Symbol = 0x01, LoadClass = 0x02, Frame = 0x04, Trace = 0x05 };
    // Each use of a name copies it, so the limit bounds the memory that a corrupt file can claim.
    constexpr std::size_t maxSymbolLength = 1024;
    const std::uint64_t idSize = cursor.getIdSize();
    const auto requireLength = [&](std::uint64_t minLength) {
        if (length < minLength) {
            cursor.throwCorrupt(fmt::format("expected a length of at least {} for record tag {}, found {}",
                                            minLength, tag, length));
        }
    };
    if (tag == Symbol) {
        requireLength(idSize);
        m_symbolIndexes.insertValue(cursor.readId(), m_symbolOffsets.size() - 1);
        const std::size_t size = std::min<std::size_t>(length - idSize, maxSymbolLength);
        m_symbolText.append(cursor.readBytes(size), size);
        m_symbolOffsets.push_back(m_symbolText.size());
    } else if (tag == LoadClass) {
        requireLength(8 + 2 * idSize);
        const auto serial = cursor.readInteger<std::uint32_t>();
        const ObjectId classId = m_classIdsBySerial[serial] = cursor.readId();
        cursor.skipBytes(4);
        m_classNameIds[classId] = cursor.readId();
    } else if (tag == Frame) {
        requireLength(8 + 4 * idSize);
        FrameRecord& frame = m_frames[cursor.readId()];
        frame.methodNameId = cursor.readId();
        cursor.skipBytes(idSize); // The signature.
        frame.sourceFileId = cursor.readId();
        frame.classSerial = cursor.readInteger<std::uint32_t>();
        frame.lineNumber = static_cast<std::int32_t>(cursor.readInteger<std::uint32_t>());
    } else if (tag == Trace) {
        requireLength(12);
        std::vector<ObjectId>& frameIds = m_traces[cursor.readInteger<std::uint32_t>()];
        cursor.skipBytes(4); // The thread serial.
        const auto frameCount = cursor.readInteger<std::uint32_t>();
        requireLength(12 + frameCount * idSize);
        frameIds.resize(frameCount);
        for (ObjectId& frameId : frameIds)
            frameId = cursor.readId();
    }
}

std::optional<std::string> Metadata::findSymbol(ObjectId symbolId) const
{
    const std::uint32_t index = m_symbolIndexes.findValue(symbolId);
    if (index == IdMap::notFound)
        return std::nullopt;
    return convertModifiedUtf8(
        std::string_view(m_symbolText)
            .substr(m_symbolOffsets[index], m_symbolOffsets[index + 1] - m_symbolOffsets[index]));
}

std::string Metadata::getSymbol(ObjectId symbolId) const
{
    std::optional<std::string> symbol = findSymbol(symbolId);
    return symbol ? *std::move(symbol) : fmt::format("unknown-name-{:#x}", symbolId);
}

std::string Metadata::getClassName(ObjectId classId) const
{
    const auto nameId = m_classNameIds.find(classId);
    const auto name = nameId == m_classNameIds.end() ? std::nullopt : findSymbol(nameId->second);
    return name ? convertClassName(*name) : fmt::format("unknown-class-{:#x}", classId);
}

StackFrame Metadata::resolveFrame(ObjectId frameId) const
{
    constexpr std::int32_t nativeLineNumber = -3;
    const auto match = m_frames.find(frameId);
    if (match == m_frames.end())
        return {.method = fmt::format("unknown-frame-{:#x}", frameId), .sourceFile = {}};
    const FrameRecord& frame = match->second;
    const auto classId = m_classIdsBySerial.find(frame.classSerial);
    return {.method = getClassName(classId == m_classIdsBySerial.end() ? 0 : classId->second) + '.'
                + getSymbol(frame.methodNameId),
            .sourceFile = findSymbol(frame.sourceFileId).value_or(""),
            .lineNumber = frame.lineNumber > 0 ? std::optional(frame.lineNumber) : std::nullopt,
            .isNative = frame.lineNumber == nativeLineNumber};
}

std::vector<StackFrame> Metadata::takeStackTrace(std::uint32_t traceSerial)
{
    std::vector<StackFrame> frames;
    if (const auto trace = m_traces.extract(traceSerial)) {
        for (const ObjectId frameId : trace.mapped())
            frames.push_back(resolveFrame(frameId));
    }
    return frames;
}

} // namespace gclens::heapdump
