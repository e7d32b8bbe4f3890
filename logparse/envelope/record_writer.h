#pragma once

#include "logparse/envelope/message_writer.h"
#include "logparse/envelope/record.h"

#include <memory>

namespace gclens::envelope {

/// Parses "2027-01-02T19:05:53.954Z stdout F text", the format of containerd and CRI-O, into `message`.
bool parseCriLine(std::string_view line, Message& message);

/// Returns the JSON object that ends `line` after any prefix, or an empty view. It may be malformed.
std::string_view findTrailingJsonObject(std::string_view line);

/// Selects the message, the stream name and the time among the fields of a record of any syntax.
class RecordWriter {
public:
    RecordWriter();
    RecordWriter(const RecordWriter&) = delete;
    RecordWriter& operator=(const RecordWriter&) = delete;
    ~RecordWriter();

    /// Returns the field with GC output, else one with a known message key, else null.
    const Field* findMessageField(std::span<const Field> fields);
    /// Writes the message of `fields`, or the longest value if findMessageField() finds none.
    void writeRecord(std::span<const Field> fields);
    /// `fields` provide the stream name and the time. Of two fields with the same role, the later one is
    /// used.
    void writeField(const Field& messageField, std::span<const Field> fields);
    /// Writes `line`, or its message if it is a JSON or CRI record. `fileName` may be empty.
    void writeLine(std::string_view line, std::uint64_t lineNumber, std::string_view fileName = {});

    /// Declares that complete Docker messages end with an LF, so that one without it is partial.
    void expectLineTerminators() { m_hasLineTerminators = true; }
    MessageWriter& getMessageWriter() { return m_messageWriter; }

private:
    struct NestedRecord;

    void readMetadata(const Field& messageField, std::span<const Field> fields, Message& message);
    void unwrapAndWriteMessage(Message message);
    std::string_view updateStreamName(std::string_view outerName, std::string_view innerName);

    MessageWriter m_messageWriter;
    std::unique_ptr<NestedRecord> m_nestedRecord;
    std::string m_outerName;
    std::string m_innerName;
    std::string m_streamName;
    std::string m_isoTime;
    std::string m_candidateTime;
    std::size_t m_messageKeyHash = 0;
    int m_messageKeyMatchCount = 0;
    bool m_hasLineTerminators = false;
};

} // namespace gclens::envelope
