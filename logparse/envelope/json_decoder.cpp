#include "logparse/envelope/escapes.h"
#include "logparse/envelope/json_layout.h"
#include "logparse/envelope/syntax_decoder.h"
#include "logparse/lexer/cursor.h"

#include <algorithm>

// A record is a top-level value or an array element that has a message, at any depth:
// {"hits":{"hits":[{"_source":{"@timestamp":"2027-01-02T19:00:00.003Z","message":"[0.003s][info][gc] Using
// G1"}}]}} simdjson needs a complete, valid document in memory. An export may be one truncated array of any
// size, and a console log mixes JSON with plain lines, so this tokenizer is incremental and tolerates errors.
namespace gclens::envelope {
namespace {

/// Distinguishes a JSON object or array from "{Heap before GC" and "[0.003s][info][gc]".
bool startsContainer(Cursor text)
{
    const bool isArray = text.skipLiteral('[');
    if (!isArray && !text.skipLiteral('{'))
        return false;
    text.skipWhitespace();
    if (isArray && text.peekChar() == '[') {
        text.takeWhile([](char c) { return c == '[' || c == ' '; });
        return text.isAtEnd() || std::string_view("\"{\n").contains(text.peekChar());
    }
    return text.isAtEnd() || std::string_view(isArray ? "\"{]\n" : "\"}\n").contains(text.peekChar());
}

/// Whether a line inside a container can be JSON. If not, the container was truncated.
bool continuesContainer(Cursor text)
{
    if (text.isAtEnd() || std::string_view("\"}],:\n").contains(text.peekChar()) || startsContainer(text))
        return true;
    const bool isArray = text.skipLiteral('[') && text.skipWhitespace();
    if (text.takeWhile(isScalarCharacter).empty())
        return false;
    text.skipWhitespace();
    if (!text.skipLiteral(','))
        return !isArray && (text.isAtEnd() || text.peekChar() == '\n');
    return !isDigit(text.peekChar()); // A decimal comma, as in "0,326: [GC".
}

class JsonDecoder final : public SyntaxDecoder {
public:
    /// If `hasSeveralLines` is false, each message gets a line of its own.
    explicit JsonDecoder(bool hasSeveralLines)
        : m_hasSeveralLines(hasSeveralLines)
    {
    }

    std::size_t decodeText(std::string_view text, bool isAtEnd) override
    {
        m_isAtEnd = isAtEnd;
        m_layout.abortLearning();
        Cursor cursor(text);
        while (!cursor.isAtEnd()
               && (m_isAtLineStart || m_depth == 0 ? startLine(cursor) : readToken(cursor))) { }
        if (isAtEnd)
            closeAllContainers();
        return text.size() - cursor.getRemainingSize();
    }

private:
    struct Container {
        std::string key; ///< The key of the container itself. An array element has the key of its array.
        std::size_t firstFieldIndex = 0;
        bool isArray = false;
        bool isElement = false; ///< It is a top-level value or an array element.
        bool hasRecords = false; ///< A message inside it has been written.
        bool isLineArray = false; ///< Each of its strings is a message.
    };

    static constexpr std::size_t maxDepth = 64;

    // startLine() and readToken() return false if they need more text.

    bool startLine(Cursor& cursor)
    {
        constexpr std::size_t lookaheadBytes = 64;
        Cursor content = cursor;
        content.takeWhile([&](char c) { return c == ' ' || c == '\t' || (c == ',' && m_depth == 0); });
        if (!m_isAtEnd && content.getRemainingSize() < lookaheadBytes
            && !content.getRemainingText().contains('\n'))
            return false;
        if (m_depth > 0) {
            const bool expectsKey = !getContainer().isArray && !m_hasKey;
            const bool isContainer = content.peekChar() == '{' || content.peekChar() == '[';
            if (!continuesContainer(content)
                || (isContainer && (expectsKey || (m_hasKey && cursor.startsWith("{\"")))))
                closeAllContainers();
        }
        if (m_depth > 0 || startsContainer(content)) {
            if (m_depth == 0 && m_hasSeveralLines && m_lastCheckedLineNumber != lineNumber) {
                // The messages of a short line share it, so that later lines keep their numbers.
                const std::string_view start = content.getRemainingText().substr(0, maxSharedLineBytes);
                if (start.contains('\n') || (m_isAtEnd && start.size() < maxSharedLineBytes))
                    writer.getMessageWriter().shareLine(lineNumber);
                else if (start.size() < maxSharedLineBytes)
                    return false;
                m_lastCheckedLineNumber = lineNumber;
            }
            cursor = content;
            m_isAtLineStart = false;
            return cursor.isAtEnd() || readToken(cursor);
        }
        const std::string_view rest = cursor.getRemainingText();
        const std::size_t lineEnd = rest.find('\n');
        if (lineEnd == std::string_view::npos && !m_isAtEnd)
            return false;
        if (lineEnd > 0)
            writer.writeLine(rest.substr(0, lineEnd), lineNumber);
        ++lineNumber;
        cursor.advancePosition(std::min(lineEnd, rest.size() - 1) + 1);
        return true;
    }

    bool readToken(Cursor& cursor)
    {
        switch (const char c = cursor.peekChar()) {
        case '"': return readString(cursor);
        case '{':
            if ((m_depth == 0 || getContainer().isArray) && m_depth < maxDepth)
                return readElementObject(cursor);
            openContainer(false);
            break;
        case '[':
            m_layout.invalidate(); // The meaning of an array depends on its values.
            openContainer(true);
            break;
        case '}':
        case ']':
            if (getContainer().isElement && m_ignoredDepth == 0)
                m_layout.endObject(cursor.getPosition() + 1);
            closeContainer();
            break;
        case '\n':
            ++lineNumber;
            m_isAtLineStart = true;
            break;
        default:
            if (isScalarCharacter(c))
                return readScalar(cursor);
        }
        cursor.advancePosition();
        return true;
    }

    bool readElementObject(Cursor& cursor)
    {
        openContainer(false);
        if (m_layout.readObject(cursor, m_fields, lineNumber)) {
            closeContainer();
        } else {
            m_layout.beginObject(cursor.getPosition(), m_fields.size());
            cursor.advancePosition();
        }
        return true;
    }

    bool readString(Cursor& cursor)
    {
        const std::string_view rest = cursor.getRemainingText().substr(1);
        const std::string_view content = rest.substr(0, readQuotedString(rest, m_string));
        if (content.size() == rest.size() && !m_isAtEnd)
            return false;
        cursor.advancePosition(1 + content.size());
        const bool isTerminated = cursor.skipLiteral('"');
        if (!getContainer().isArray && !m_hasKey) {
            m_key = content.substr(0, maxKeyBytes);
            m_hasKey = true;
            cursor.skipLiteral(':');
        } else {
            addField(content, true).value.swap(m_string);
            if (getContainer().isArray)
                writeLineArrayElements();
            else
                cursor.skipLiteral(',');
        }
        if (!isTerminated)
            closeAllContainers();
        return true;
    }

    bool readScalar(Cursor& cursor)
    {
        Cursor next = cursor;
        const std::string_view scalar = next.takeWhile(isScalarCharacter);
        if (next.isAtEnd() && !m_isAtEnd)
            return false;
        cursor = next;
        if (scalar != "null" && !getContainer().isLineArray)
            addField(scalar, false).value = scalar;
        else if (getContainer().isArray && getContainer().isElement && !m_columnNames.empty())
            addField(scalar, false); // An empty cell keeps the later ones in their columns.
        m_hasKey = false;
        return true;
    }

    Field& addField(std::string_view text, bool isString)
    {
        m_layout.addValue(text, isString);
        // The byte count is reset by each record, so this bounds the memory of a document without records.
        m_recordByteCount += text.size();
        if (m_recordByteCount > 2 * maxRecordBytes || m_fields.size() == FieldList::maxFieldCount)
            writeOversizedRecord();
        const Container& container = getContainer();
        m_hasKey = false;
        if (!container.isArray)
            return m_fields.addField(container.key, m_key, lineNumber);
        if (!container.isElement)
            return m_fields.addField({}, container.key, lineNumber);
        const std::size_t index = m_fields.size() - container.firstFieldIndex;
        return m_fields.addField(
            {}, index < m_columnNames.size() ? m_columnNames[index] : std::to_string(index), lineNumber);
    }

    void writeOversizedRecord()
    {
        m_layout.invalidate();
        writer.writeRecord(m_fields.getFields());
        m_fields.truncateFields(0);
        for (Container& container : m_containers)
            container.firstFieldIndex = 0;
        m_recordByteCount = 0;
    }

    /// Handles ["line", "line"]. Elasticsearch's "message": ["line"] is a single field, and Loki's
    /// [["time", "line"]] has a record in each inner array.
    void writeLineArrayElements()
    {
        Container& array = getContainer();
        const std::span<const Field> fields = m_fields.getFields();
        const std::span<const Field> elements = fields.subspan(array.firstFieldIndex);
        if (!array.isLineArray && !(array.isElement && m_depth > 1) && elements.size() > 1)
            array.isLineArray
                = containsJvmSyntax(elements.back().value) || containsJvmSyntax(elements.front().value);
        if (!array.isLineArray)
            return;
        for (const Field& element : elements)
            writer.writeField(element, fields.first(array.firstFieldIndex));
        m_fields.truncateFields(array.firstFieldIndex);
        m_recordByteCount = 0;
        array.hasRecords = true;
    }

    void openContainer(bool isArray)
    {
        if (m_depth == maxDepth) {
            ++m_ignoredDepth;
            m_hasKey = false;
            return;
        }
        Container& container = m_containers[m_depth];
        container.isElement = m_depth == 0 || getContainer().isArray;
        container.key = m_depth == 0 ? std::string_view() : container.isElement ? getContainer().key : m_key;
        container.firstFieldIndex = m_fields.size();
        container.isArray = isArray;
        container.hasRecords = container.isLineArray = m_hasKey = false;
        ++m_depth;
    }

    void closeContainer()
    {
        m_hasKey = false;
        if (m_ignoredDepth > 0) {
            --m_ignoredDepth;
            return;
        }
        Container& container = m_containers[--m_depth];
        if (container.isArray && !container.isElement && container.key == "columns")
            readColumnNames(container);
        if (container.isElement && (m_depth == 0 || container.hasRecords || !mergeKeyValuePair(container)))
            container.hasRecords |= writeElement(container);
        if (m_depth > 0)
            getContainer().hasRecords |= container.hasRecords;
        // An element without a message is metadata of the enclosing record, unless its siblings are records.
        if (m_depth == 0 || (container.isElement && getContainer().hasRecords)) {
            m_fields.truncateFields(container.firstFieldIndex);
            m_recordByteCount = 0;
        }
    }

    /// Azure and Elasticsearch's SQL name the cells of their rows once: "columns":[{"name":"PodName"}].
    void readColumnNames(const Container& columns)
    {
        m_columnNames.clear();
        for (const Field& field : m_fields.getFields().subspan(columns.firstFieldIndex)) {
            if (field.key == "name" || field.key == "columns")
                m_columnNames.push_back(field.value.substr(0, maxKeyBytes));
        }
        m_fields.truncateFields(columns.firstFieldIndex);
    }

    bool writeElement(const Container& element)
    {
        const std::span<const Field> fields = m_fields.getFields();
        if (m_depth == 0 && !element.hasRecords) {
            writer.writeRecord(fields);
            return true;
        }
        const Field* messageField = writer.findMessageField(fields.subspan(element.firstFieldIndex));
        if (messageField)
            writer.writeField(*messageField, fields);
        return messageField != nullptr;
    }

    /// Replaces {"field": "@message", "value": "text"} (CloudWatch) and {"key": "host.name", "value":
    /// {"stringValue": "text"}} (OpenTelemetry) with one field.
    bool mergeKeyValuePair(const Container& element)
    {
        const std::size_t index = element.firstFieldIndex;
        if (m_fields.size() != index + 2 || (m_fields[index].key != "field" && m_fields[index].key != "key")
            || (m_fields[index + 1].key != "value" && m_fields[index + 1].parentKey != "value"))
            return false;
        m_layout.invalidate();
        Field& field = m_fields[index];
        field.setKey({}, std::string_view(field.value).substr(0, maxKeyBytes));
        field.value.swap(m_fields[index + 1].value);
        field.lineNumber = m_fields[index + 1].lineNumber;
        m_fields.truncateFields(index + 1);
        return true;
    }

    void closeAllContainers()
    {
        m_layout.abortLearning();
        for (m_ignoredDepth = 0; m_depth > 0;)
            closeContainer();
    }

    Container& getContainer() { return m_containers[m_depth - 1]; }

    static constexpr std::size_t maxKeyBytes = 256;
    static constexpr std::size_t maxSharedLineBytes = 16'384;

    std::vector<Container> m_containers = std::vector<Container>(maxDepth);
    std::size_t m_depth = 0;
    std::size_t m_ignoredDepth = 0; // Containers below maxDepth add their fields to the one at maxDepth.
    FieldList m_fields;
    std::size_t m_recordByteCount = 0;
    std::vector<std::string> m_columnNames;
    JsonLayout m_layout;
    std::string m_string;
    std::string m_key;
    std::uint64_t m_lastCheckedLineNumber = 0;
    bool m_hasSeveralLines;
    bool m_hasKey = false;
    bool m_isAtLineStart = true;
    bool m_isAtEnd = false;
};

} // namespace

DecoderPtr detectJson(const Sample& sample)
{
    if (std::ranges::none_of(sample.lines,
                             [](std::string_view line) { return startsContainer(Cursor(trimSpaces(line))); }))
        return nullptr;
    auto decoder = std::make_unique<JsonDecoder>(sample.lines.size() > 1);
    if (sample.text.contains(R"(\n","stream":")"))
        decoder->writer.expectLineTerminators();
    return decoder;
}

} // namespace gclens::envelope
