#include "logparse/envelope/record_writer.h"

#include "core/char_search.h"
#include "logparse/envelope/record_time.h"
#include "logparse/lexer/cursor.h"

#include <simdjson.h>

#include <algorithm>
#include <array>

namespace gclens::envelope {
namespace {

bool isChannelName(std::string_view text)
{
    return text == "stdout" || text == "stderr";
}

/// Maps "gc.log.3" and "gc.log.0.current" to "gc.log", because the files of a rotated set are one stream.
std::string_view removeRotationSuffix(std::string_view path)
{
    for (const std::string_view suffix : {".gz", ".current"}) {
        if (path.ends_with(suffix))
            path.remove_suffix(suffix.size());
    }
    const std::size_t dotOffset = path.find_last_not_of("0123456789");
    return dotOffset != std::string_view::npos && path[dotOffset] == '.' ? path.substr(0, dotOffset) : path;
}

void buildStreamName(std::string_view outerName, std::string_view innerName, std::string& streamName)
{
    constexpr std::size_t maxNameBytes = 200;
    const auto getSuffix = [](std::string_view name) {
        return name.substr(name.size() - std::min(name.size(), +maxNameBytes));
    };
    streamName = getSuffix(outerName);
    if (!outerName.empty() && !innerName.empty() && !innerName.starts_with('/'))
        streamName += '/';
    streamName += getSuffix(innerName);
    // These characters would end the prefix.
    for (char& c : streamName)
        c = static_cast<unsigned char>(c) <= ' ' || c == '[' || c == ']' ? '_' : c;
}

/// Whether `text` differs from `isoTime` only in its seconds, so that it needs no conversion.
bool isInSameMinute(std::string_view text, std::string_view isoTime)
{
    constexpr std::size_t minuteBytes = 17;
    return text.size() == isoTime.size() && text.size() > minuteBytes && text.size() <= minuteBytes + 16
        && text.back() == 'Z' && text.starts_with(isoTime.substr(0, minuteBytes))
        && findAnyOf<'\n', '\r', ' '>(text, text.size() - 16) == text.size();
}

const Field* findLongestField(std::span<const Field> fields, const auto& isCandidate)
{
    const Field* longest = nullptr;
    for (const Field& field : fields) {
        if ((!longest || field.value.size() > longest->value.size()) && isCandidate(field))
            longest = &field;
    }
    return longest;
}

void addObjectFields(simdjson::dom::object object, std::string_view parentKey, FieldList& fields)
{
    for (const auto& [key, value] : object) {
        if (std::string_view text; value.get(text) == simdjson::SUCCESS)
            fields.addField(parentKey, key, 0).value = text;
        else if (simdjson::dom::object child; value.get(child) == simdjson::SUCCESS)
            addObjectFields(child, key, fields);
        else if (value.is_number())
            fields.addField(parentKey, key, 0).value = simdjson::minify(value);
    }
}

} // namespace

/// A JSON record that is the message of another record, as when Splunk exports what Docker wrote.
struct RecordWriter::NestedRecord {
    simdjson::dom::parser parser;
    FieldList fields;
};

bool parseCriLine(std::string_view line, Message& message)
{
    constexpr std::size_t maxTimeBytes = 40;
    if (line.size() < 20 || line[4] != '-' || line[10] != 'T')
        return false;
    const std::string_view time = line.substr(0, line.substr(0, maxTimeBytes).find(' '));
    Cursor cursor(line.substr(time.size()));
    if (!cursor.skipLiteral(" stdout ") && !cursor.skipLiteral(" stderr "))
        return false;
    const bool isPartial = cursor.skipLiteral('P');
    if ((!isPartial && !cursor.skipLiteral('F')) || (!cursor.skipLiteral(' ') && !cursor.isAtEnd()))
        return false;
    message.text = cursor.getRemainingText();
    message.isoTime = time;
    message.channel = line.substr(time.size() + 1, std::size("stdout") - 1);
    message.isPartial = isPartial;
    return true;
}

std::string_view findTrailingJsonObject(std::string_view line)
{
    std::string_view text = line;
    while (text.ends_with('\n') || text.ends_with('\r') || text.ends_with(' '))
        text.remove_suffix(1);
    if (!text.ends_with('}'))
        return {};
    const std::size_t offset = std::min(text.find("{\""), text.find("{ \""));
    return offset == std::string_view::npos || text.substr(0, offset).contains('\n') ? std::string_view()
                                                                                     : text.substr(offset);
}

RecordWriter::RecordWriter() = default;
RecordWriter::~RecordWriter() = default;

const Field* RecordWriter::findMessageField(std::span<const Field> fields)
{
    // A key that had the GC output this many times in a row is used without searching the other fields.
    constexpr int requiredMatchCount = 16;
    const auto learned = std::ranges::find_if(fields, [this](const Field& field) {
        return field.keyHash == m_messageKeyHash && !field.value.empty();
    });
    if (learned != fields.end() && m_messageKeyMatchCount >= requiredMatchCount)
        return &*learned;
    // The longest is the original line if a shipper has also stored a part of it.
    if (const Field* match
        = findLongestField(fields, [](const Field& field) { return containsJvmSyntax(field.value); })) {
        if (std::exchange(m_messageKeyHash, match->keyHash) != match->keyHash)
            m_messageKeyMatchCount = 0;
        ++m_messageKeyMatchCount;
        return match;
    }
    if (learned != fields.end() && m_messageKeyMatchCount > 0)
        return &*learned;
    return findLongestField(fields, [](const Field& field) { return field.role == FieldRole::Message; });
}

void RecordWriter::writeRecord(std::span<const Field> fields)
{
    const Field* messageField = findMessageField(fields);
    if (!messageField)
        messageField
            = findLongestField(fields, [](const Field& field) { return field.role == FieldRole::Unknown; });
    if (messageField)
        writeField(*messageField, fields);
}

void RecordWriter::writeField(const Field& messageField, std::span<const Field> fields)
{
    Message message{.text = {}, .lineNumber = messageField.lineNumber};
    readMetadata(messageField, fields, message);
    unwrapAndWriteMessage(message);
}

void RecordWriter::writeLine(std::string_view line, std::uint64_t lineNumber, std::string_view fileName)
{
    unwrapAndWriteMessage(
        {line, lineNumber,
         fileName.empty() ? fileName : updateStreamName({}, removeRotationSuffix(fileName))});
}

std::string_view RecordWriter::updateStreamName(std::string_view outerName, std::string_view innerName)
{
    if (outerName != m_outerName || innerName != m_innerName) {
        m_outerName = outerName;
        m_innerName = innerName;
        buildStreamName(outerName, innerName, m_streamName);
    }
    return m_streamName;
}

/// Keeps the stream name and the time of `message` if `fields` have none.
void RecordWriter::readMetadata(const Field& messageField, std::span<const Field> fields, Message& message)
{
    using enum FieldRole;
    std::array<std::string_view, fieldRoleCount> values;
    const auto getValue
        = [&](FieldRole role) -> std::string_view& { return values[std::to_underlying(role)]; };
    for (const Field& field : fields) {
        // Kibana exports a missing value as "-". Docker's drivers use "source" for the channel.
        if (field.role != Unknown && &field != &messageField && !field.value.empty() && field.value != "-")
            getValue(isChannelName(field.value) ? Channel : field.role) = field.value;
    }
    message.text = messageField.value;
    message.channel = getValue(Channel);

    const auto isTime = [&](const Field& field) {
        // An unknown key with a ten-digit value may be an id. Loki's [time, line] pairs have no keys.
        const bool isCandidate = field.role == Time
            || (field.role == Unknown && field.value.size() >= std::size("2027-01-02T19:00"));
        return isCandidate && &field != &messageField && convertToIsoTime(field.value, m_candidateTime);
    };
    if (isInSameMinute(getValue(Time), m_isoTime)) {
        message.isoTime = getValue(Time);
    } else if (convertToIsoTime(getValue(Time), m_candidateTime) || std::ranges::any_of(fields, isTime)) {
        m_isoTime.swap(m_candidateTime);
        message.isoTime = m_isoTime;
    }

    std::string_view innerName = getValue(Container);
    if (innerName.empty() && getValue(Pod).empty())
        innerName = getValue(ContainerId);
    if (innerName.empty() && !isChannelName(message.channel))
        innerName = message.channel;
    if (innerName.empty() && getValue(Pod).empty())
        innerName = removeRotationSuffix(getValue(File));
    const std::string_view outerName = getValue(Pod).empty() ? getValue(Host) : getValue(Pod);
    if (!outerName.empty() || !innerName.empty()) {
        message.streamName = updateStreamName(outerName, innerName);
    }

    if (const std::string_view tag = getValue(PartialTag); !tag.empty()) {
        message.isPartial = tag == "P" || (tag == "true" && getValue(LastPartTag) != "true");
    } else if (messageField.key == "log" && isChannelName(message.channel)) {
        m_hasLineTerminators |= message.text.ends_with('\n');
        message.isPartial = m_hasLineTerminators && !message.text.ends_with('\n');
    }
}

void RecordWriter::unwrapAndWriteMessage(Message message)
{
    if (!message.isPartial)
        parseCriLine(message.text, message);
    const std::string_view json
        = message.isPartial ? std::string_view() : findTrailingJsonObject(message.text);
    if (!json.empty()) {
        if (!m_nestedRecord)
            m_nestedRecord = std::make_unique<NestedRecord>();
        FieldList& fields = m_nestedRecord->fields;
        fields.truncateFields(0);
        simdjson::dom::object object;
        if (m_nestedRecord->parser.parse(json.data(), json.size()).get(object) == simdjson::SUCCESS)
            addObjectFields(object, {}, fields);
        const auto isMessage = [](const Field& field) { return field.role == FieldRole::Message; };
        const Field* messageField = findLongestField(
            fields.getFields(), [](const Field& field) { return containsJvmSyntax(field.value); });
        // After other text, the object may be a detail of an application's message.
        if (!messageField && json.data() == message.text.data())
            messageField = findLongestField(fields.getFields(), isMessage);
        if (messageField) {
            message.linePrefix = std::string_view(message.text.data(), json.data());
            readMetadata(*messageField, fields.getFields(), message);
        }
    }
    m_messageWriter.writeMessage(message);
}

} // namespace gclens::envelope
