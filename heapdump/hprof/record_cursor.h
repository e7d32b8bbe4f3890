#pragma once

#include "core/errors.h"
#include "heapdump/dump_file.h"
#include "heapdump/model.h"

#include <cstring>

namespace gclens::heapdump {

/// The tags of the sub-records of a heap dump segment, except those of roots.
enum class RecordTag : std::uint8_t {
    Class = 0x20,
    Instance = 0x21,
    ObjectArray = 0x22,
    PrimitiveArray = 0x23,
    AndroidUnreachable = 0x90,
    AndroidArrayWithoutData = 0xc3,
    AndroidHeapInfo = 0xfe,
};

struct ObjectRecord {
    bool isArray = false;
    ValueType elementType = ValueType::Object;
    std::uint32_t arrayLength = 0;
    ObjectId id = 0;
    ObjectId classId = 0; ///< 0 for a primitive array.
    std::uint64_t bodyOffset = 0;
    std::uint64_t bodySize = 0;

    bool isPrimitiveArray() const { return elementType != ValueType::Object; }
};

struct ClassRecord {
    struct Member {
        ObjectId nameId = 0;
        Value value; ///< An instance field has only the type.
    };

    ObjectId id = 0;
    ObjectId superclassId = 0;
    ObjectId loaderId = 0;
    ObjectId signersId = 0;
    ObjectId protectionDomainId = 0;
    std::vector<Member> staticFields;
    std::vector<Member> fields;
};

struct RootRecord {
    ObjectId id = 0;
    RootKind kind = RootKind::Unknown;
    std::optional<std::uint32_t> threadSerial = std::nullopt;
    std::uint32_t frameIndexOrTraceSerial = ~0U; ///< The trace serial of a thread; otherwise the frame index.
};

/// Consecutive sub-records, the unit of work of a parallel pass.
struct Chunk {
    std::uint64_t offset = 0;
    std::uint64_t endOffset = 0;
    std::uint64_t firstObject = 0;
    std::uint32_t objectCount = 0;
};

/// A record extends past the end of the file.
class EndOfFileError : public InputError {
public:
    using InputError::InputError;
};

template <std::unsigned_integral Integer>
Integer loadBigEndian(const char* bytes)
{
    Integer value = 0;
    std::memcpy(&value, bytes, sizeof value);
    return std::endian::native == std::endian::big ? value : std::byteswap(value);
}

inline ObjectId loadId(const char* bytes, std::uint32_t idSize)
{
    return idSize == 8 ? loadBigEndian<std::uint64_t>(bytes) : loadBigEndian<std::uint32_t>(bytes);
}

Value loadValue(const char* bytes, ValueType type, std::uint32_t idSize);

/// A buffered position in a dump. Each read is checked against the file size, and throws EndOfFileError.
class RecordCursor {
public:
    /// For a pass over the whole file. The buffer stays in the L2 cache.
    static constexpr std::size_t sequentialReadBytes = std::size_t{256} << 10U;
    static constexpr std::size_t randomReadBytes = std::size_t{4} << 10U;

    RecordCursor(const DumpFile& file, std::uint32_t idSize, std::size_t readAheadBytes);

    std::uint32_t getIdSize() const { return m_idSize; }
    std::uint64_t getOffset() const { return m_offset; }
    std::uint64_t getRemainingSize() const { return m_file.getSize() - m_offset; }
    void setOffset(std::uint64_t offset) { m_offset = offset; }
    /// Avoids reading ahead into the part of the file that another thread reads.
    void setReadAheadLimit(std::uint64_t offset) { m_readAheadLimit = offset; }

    /// Returns `size` bytes at `offset`, which are valid until the next read.
    const char* peekBytes(std::uint64_t offset, std::size_t size)
    {
        return offset >= m_bufferOffset && offset + size <= m_bufferEndOffset
            ? m_buffer.data() + (offset - m_bufferOffset)
            : fillBuffer(offset, size);
    }
    std::uint8_t peekTag() { return static_cast<std::uint8_t>(*peekBytes(m_offset, 1)); }
    const char* readBytes(std::size_t size)
    {
        const char* bytes = peekBytes(m_offset, size);
        m_offset += size;
        return bytes;
    }
    template <std::unsigned_integral Integer>
    Integer readInteger()
    {
        return loadBigEndian<Integer>(readBytes(sizeof(Integer)));
    }
    ObjectId readId() { return loadId(readBytes(m_idSize), m_idSize); }
    void skipBytes(std::uint64_t size)
    {
        if (size > getRemainingSize())
            throwEndOfFile();
        m_offset += size;
    }

    /// Reads an instance or an array, and skips its body. Returns false, without moving, at any other tag.
    [[gnu::always_inline]] bool readObject(ObjectRecord& record)
    {
        const std::size_t prefixSize = 1 + m_idSize + 4; // The tag, the id and a stack trace serial.
        const auto tag = static_cast<RecordTag>(peekTag());
        const char* bytes = nullptr;
        if (tag == RecordTag::Instance) {
            bytes = readBytes(prefixSize + m_idSize + 4);
            record = {.classId = loadId(bytes + prefixSize, m_idSize),
                      .bodySize = loadBigEndian<std::uint32_t>(bytes + prefixSize + m_idSize)};
        } else if (tag == RecordTag::ObjectArray) {
            bytes = readBytes(prefixSize + 4 + m_idSize);
            const auto length = loadBigEndian<std::uint32_t>(bytes + prefixSize);
            record = {.isArray = true,
                      .arrayLength = length,
                      .classId = loadId(bytes + prefixSize + 4, m_idSize),
                      .bodySize = std::uint64_t{length} * m_idSize};
        } else if (tag == RecordTag::PrimitiveArray || tag == RecordTag::AndroidArrayWithoutData) {
            bytes = readBytes(prefixSize + 4 + 1);
            const auto length = loadBigEndian<std::uint32_t>(bytes + prefixSize);
            const ValueType type = toPrimitiveType(bytes[prefixSize + 4]);
            record = {.isArray = true,
                      .elementType = type,
                      .arrayLength = length,
                      .bodySize
                      = tag == RecordTag::PrimitiveArray ? std::uint64_t{length} * getValueSize(type, 0) : 0};
        } else {
            return false;
        }
        record.id = loadId(bytes + 1, m_idSize);
        record.bodyOffset = m_offset;
        skipBytes(record.bodySize);
        return true;
    }

    /// Reads a sub-record that is not an object, and appends it to `classes` or `roots`. Returns false,
    /// without moving, at an unknown tag.
    bool readOtherRecord(std::vector<ClassRecord>& classes, std::vector<RootRecord>& roots);

    /// Reads the next object of a chunk, which the first pass has validated.
    [[gnu::always_inline]] ObjectRecord readNextObject()
    {
        ObjectRecord record;
        while (!readObject(record))
            skipOtherRecord();
        return record;
    }

    /// Calls `consume` with consecutive parts of the body. Each part holds whole elements.
    template <typename Consumer>
    void readBody(const ObjectRecord& record, Consumer consume)
    {
        constexpr std::uint64_t partSize = std::uint64_t{32} << 10U;
        for (std::uint64_t position = 0; position < record.bodySize; position += partSize) {
            const std::size_t size = std::min(partSize, record.bodySize - position);
            consume(std::string_view(peekBytes(record.bodyOffset + position, size), size));
        }
    }

    /// Throws InputError, with the file name and the current offset.
    [[noreturn]] void throwCorrupt(std::string_view cause) const;
    /// For a contradiction of the first pass.
    [[noreturn]] void throwModified() const;

private:
    ValueType toPrimitiveType(char code) const
    {
        if (code < static_cast<char>(ValueType::Boolean) || code > static_cast<char>(ValueType::Long))
            throwInvalidType(code);
        return static_cast<ValueType>(code);
    }
    ValueType readType();
    Value readValue();
    ClassRecord readClass();
    void skipOtherRecord();
    const char* fillBuffer(std::uint64_t offset, std::size_t size);
    [[noreturn]] void throwEndOfFile() const;
    [[noreturn]] void throwInvalidType(char code) const;

    DumpFile m_file;
    std::uint32_t m_idSize;
    std::size_t m_readAheadBytes;
    std::uint64_t m_readAheadLimit;
    std::uint64_t m_offset = 0;
    std::uint64_t m_bufferOffset = 0;
    std::uint64_t m_bufferEndOffset = 0;
    std::vector<char> m_buffer;
};

} // namespace gclens::heapdump
