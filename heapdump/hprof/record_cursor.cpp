#include "heapdump/hprof/record_cursor.h"

#include <fmt/core.h>

#include <algorithm>

namespace gclens::heapdump {
namespace {

struct RootFormat {
    std::uint8_t tag;
    RootKind kind;
    std::uint8_t serialCount = 0; ///< The thread serial, and then the frame index or the trace serial.
};

constexpr RootFormat rootFormats[] = {
    {0xff, RootKind::Unknown},
    {0x01, RootKind::JniGlobal},
    {0x02, RootKind::JniLocal, 2},
    {0x03, RootKind::LocalVariable, 2},
    {0x04, RootKind::NativeStack, 1},
    {0x05, RootKind::SystemClass},
    {0x06, RootKind::ThreadBlock, 1},
    {0x07, RootKind::Monitor},
    {0x08, RootKind::Thread, 2},
    // Android: interned string, finalizing, debugger, reference cleanup, VM internal, JNI monitor.
    {0x89, RootKind::Unknown},
    {0x8a, RootKind::Unknown},
    {0x8b, RootKind::Unknown},
    {0x8c, RootKind::Unknown},
    {0x8d, RootKind::Unknown},
    {0x8e, RootKind::Monitor, 2},
};

} // namespace

Value loadValue(const char* bytes, ValueType type, std::uint32_t idSize)
{
    Value value{type};
    for (const char byte : std::string_view(bytes, getValueSize(type, idSize)))
        value.bits = value.bits << 8U | static_cast<std::uint8_t>(byte);
    return value;
}

RecordCursor::RecordCursor(const DumpFile& file, std::uint32_t idSize, std::size_t readAheadBytes)
    : m_file(file)
    , m_idSize(idSize)
    , m_readAheadBytes(readAheadBytes)
    , m_readAheadLimit(file.getSize())
{
}

const char* RecordCursor::fillBuffer(std::uint64_t offset, std::size_t size)
{
    if (offset > m_file.getSize() || size > m_file.getSize() - offset)
        throwEndOfFile();
    const std::uint64_t limit
        = offset < m_readAheadLimit ? std::min(m_readAheadLimit, m_file.getSize()) : m_file.getSize();
    size = std::max(size, std::min<std::size_t>(m_readAheadBytes, limit - offset));
    m_buffer.resize(std::max(m_buffer.size(), size));
    m_bufferOffset = m_bufferEndOffset = offset;
    m_file.read(offset, std::span(m_buffer).first(size));
    m_bufferEndOffset += size;
    return m_buffer.data();
}

ValueType RecordCursor::readType()
{
    const char code = *readBytes(1);
    return code == static_cast<char>(ValueType::Object) ? ValueType::Object : toPrimitiveType(code);
}

Value RecordCursor::readValue()
{
    const ValueType type = readType();
    return loadValue(readBytes(getValueSize(type, m_idSize)), type, m_idSize);
}

ClassRecord RecordCursor::readClass()
{
    ClassRecord record;
    record.id = readId();
    skipBytes(4); // A stack trace serial.
    for (ObjectId* id :
         {&record.superclassId, &record.loaderId, &record.signersId, &record.protectionDomainId})
        *id = readId();
    skipBytes(2 * m_idSize + 4); // Two reserved ids, and the size of an instance in the file.
    for (auto constantCount = readInteger<std::uint16_t>(); constantCount > 0; --constantCount) {
        skipBytes(2);
        readValue();
    }
    for (auto count = readInteger<std::uint16_t>(); count > 0; --count)
        record.staticFields.push_back({readId(), readValue()});
    for (auto count = readInteger<std::uint16_t>(); count > 0; --count)
        record.fields.push_back({readId(), {readType()}});
    return record;
}

bool RecordCursor::readOtherRecord(std::vector<ClassRecord>& classes, std::vector<RootRecord>& roots)
{
    const std::uint8_t tag = peekTag();
    switch (static_cast<RecordTag>(tag)) {
    case RecordTag::Class:
        skipBytes(1);
        classes.push_back(readClass());
        return true;
    case RecordTag::AndroidUnreachable: skipBytes(1 + m_idSize); return true;
    case RecordTag::AndroidHeapInfo: skipBytes(1 + 4 + m_idSize); return true;
    default: break;
    }
    const RootFormat* format = std::ranges::find(rootFormats, tag, &RootFormat::tag);
    if (format == std::end(rootFormats))
        return false;
    skipBytes(1);
    RootRecord root{readId(), format->kind};
    if (root.kind == RootKind::JniGlobal)
        skipBytes(m_idSize); // The handle.
    if (format->serialCount > 0)
        root.threadSerial = readInteger<std::uint32_t>();
    if (format->serialCount > 1)
        root.frameIndexOrTraceSerial = readInteger<std::uint32_t>();
    roots.push_back(root);
    return true;
}

void RecordCursor::skipOtherRecord()
{
    std::vector<ClassRecord> classes;
    std::vector<RootRecord> roots;
    if (!readOtherRecord(classes, roots))
        throwModified();
}

void RecordCursor::throwCorrupt(std::string_view cause) const
{
    throw InputError(fmt::format("{} is corrupt near offset {}: {}.", m_file.getName(), m_offset, cause));
}

void RecordCursor::throwModified() const
{
    throw InputError(m_file.getName() + " was modified after it was opened.");
}

void RecordCursor::throwEndOfFile() const
{
    throw EndOfFileError(
        fmt::format("{} is truncated: the record near offset {} ends after the file size of {}.",
                    m_file.getName(), m_offset, m_file.getSize()));
}

void RecordCursor::throwInvalidType(char code) const
{
    throwCorrupt(fmt::format("invalid type code {}", static_cast<std::uint8_t>(code)));
}

} // namespace gclens::heapdump
