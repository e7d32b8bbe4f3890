#include "jvmreports/threads/parser/json_parser.h"

#include "core/char_search.h"
#include "core/errors.h"
#include "jvmreports/threads/parse.h"
#include "jvmreports/threads/parser/dump_builder.h"
#include "logparse/lexer/cursor.h"

#include <fmt/core.h>
#include <simdjson.h>

namespace gclens::threads {
namespace {

using JsonValue = simdjson::ondemand::value;

/// The JDK writes numbers as strings up to version 26. Returns an unknown value for null.
Count parseJsonNumber(JsonValue value)
{
    Cursor token(value.raw_json_token());
    token.skipLiteral('"');
    std::int64_t number = 0;
    return token.parseInteger(number) ? Count(number) : Count();
}

/// Returns an empty view for null, which stands for an eliminated lock, for example.
std::string_view readJsonString(JsonValue value)
{
    return value.raw_json_token().starts_with('"') ? value.get_string().value() : std::string_view();
}

/// Calls `callback` with each key and value.
void forEachJsonField(JsonValue object, const auto& callback)
{
    for (simdjson::ondemand::field field : object.get_object()) {
        const std::string_view key = field.unescaped_key().value();
        callback(key, field.value());
    }
}

// {"depth": 3, "locks": ["java.lang.Object@1b6d3586"]}
void parseOwnedMonitors(JsonValue object, DumpBuilder& builder)
{
    std::uint32_t frameIndex = 0;
    forEachJsonField(object, [&](std::string_view key, JsonValue value) {
        if (key == "depth") {
            frameIndex = static_cast<std::uint32_t>(parseJsonNumber(value).valueOr(0).getCount());
        } else if (key == "locks") {
            for (JsonValue lock : value.get_array())
                builder.addLockByIdentity(LockRelation::HoldsMonitor, readJsonString(lock), frameIndex);
        }
    });
}

void parseJsonThread(JsonValue object, DumpBuilder& builder)
{
    Thread& thread = builder.beginThread({}, 0);
    forEachJsonField(object, [&](std::string_view key, JsonValue value) {
        if (key == "stack") {
            for (JsonValue frame : value.get_array())
                builder.addFrame(readJsonString(frame));
        } else if (key == "tid") {
            thread.id = parseJsonNumber(value);
        } else if (key == "name") {
            thread.name = builder.getStorage().internString(readJsonString(value));
        } else if (key == "state") {
            thread.state = parseThreadState(readJsonString(value));
        } else if (key == "virtual") {
            thread.isVirtual = value.raw_json_token().starts_with("true");
        } else if (key == "blockedOn" || key == "waitingOn") {
            builder.addLockByIdentity(key == "blockedOn" ? LockRelation::EntersMonitor
                                                         : LockRelation::WaitsOnMonitor,
                                      readJsonString(value), 0);
        } else if (key == "parkBlocker") {
            forEachJsonField(value, [&](std::string_view blockerKey, JsonValue blockerValue) {
                if (blockerKey == "object")
                    builder.addLockByIdentity(LockRelation::Parks, readJsonString(blockerValue), 0);
                else if (blockerKey == "owner")
                    builder.setOwnerKey(static_cast<std::uint64_t>(parseJsonNumber(blockerValue).getCount()));
            });
        } else if (key == "monitorsOwned") {
            for (JsonValue monitors : value.get_array())
                parseOwnedMonitors(monitors, builder);
        }
    });
    // JDK 21 has no "virtual" field.
    const auto frames = builder.getFrames();
    thread.isVirtual |= !frames.empty() && frames.back()->method == "java.lang.VirtualThread.run";
}

void parseJsonRoot(JsonValue root, DumpBuilder& builder)
{
    forEachJsonField(root["threadDump"].value(), [&](std::string_view key, JsonValue value) {
        if (key == "processId")
            builder.getDump().processId = parseJsonNumber(value);
        else if (key == "time")
            Cursor(readJsonString(value)).parseGenericDate(builder.getDump().time);
    });
}

/// simdjson needs a complete document in memory, but a dump can be huge or truncated. This counts braces to
/// pass it one thread at a time: {"threadDump": {"threadContainers": [{"threads": [{"tid": ...
class JsonDumpReader {
public:
    explicit JsonDumpReader(std::string sourceName)
        : m_sourceName(std::move(sourceName))
    {
    }

    void consumeChunk(std::string_view chunk)
    {
        std::size_t start = 0; // Of the text that is not yet in a buffer.
        const auto bufferText = [&](std::size_t end) {
            std::string* buffer = m_depth >= threadDepth  ? &m_threadText
                : m_depth > 0 && m_depth < containerDepth ? &m_rootText
                                                          : nullptr;
            if (buffer && buffer->append(chunk.substr(start, end - start)).size() > maxJsonObjectBytes)
                throw InputError(fmt::format("{}: the JSON of one thread exceeds the limit of {} MB.",
                                             m_sourceName, maxJsonObjectBytes >> 20));
            start = end;
        };
        std::size_t offset = std::exchange(m_isEscaped, false) ? 1 : 0;
        for (; (offset = m_isInString ? findAnyOf<'"', '\\'>(chunk, offset)
                                      : findAnyOf<'"', '{', '}'>(chunk, offset))
             < chunk.size();
             ++offset) {
            if (chunk[offset] == '\\') {
                m_isEscaped = ++offset == chunk.size();
            } else if (chunk[offset] == '"') {
                m_isInString = !m_isInString && m_depth > 0;
            } else if (chunk[offset] == '{') {
                bufferText(offset);
                openObject();
            } else if (m_depth > 0) {
                bufferText(offset + 1);
                closeObject();
            }
        }
        bufferText(chunk.size());
    }

    ParsedDumps finishInput()
    {
        if (m_builder) {
            m_builder->getDump().isTruncated = true;
            m_rootText.erase(m_rootText.find_last_not_of(", \t\r\n") + 1).append("]}}");
            finishDump();
        }
        return std::move(m_result);
    }

private:
    static constexpr std::size_t containerDepth = 3;
    static constexpr std::size_t threadDepth = 4;

    void openObject()
    {
        if (++m_depth == 1)
            m_builder.emplace(m_storage,
                              ThreadDump{.format = DumpFormat::DumpToFile, .sourceName = m_sourceName});
        else if (m_depth == containerDepth)
            m_rootText += '0';
    }

    void closeObject()
    {
        if (m_depth-- == threadDepth && !parseObject(m_threadText, parseJsonThread))
            m_builder->getDump().isTruncated = true;
        if (m_depth == 0)
            finishDump();
    }

    void finishDump()
    {
        parseObject(m_rootText, parseJsonRoot); // After an error, the time and the process id are unknown.
        m_builder->finishDump(m_result);
        m_builder.reset();
    }

    /// Clears `text`. Returns false if it is invalid.
    bool parseObject(std::string& text, void (*parseValue)(JsonValue, DumpBuilder&))
    {
        const std::size_t size = text.size();
        text.resize(size + simdjson::SIMDJSON_PADDING);
        bool isValid = true;
        try {
            simdjson::ondemand::document document = m_parser.iterate(text.data(), size, text.size());
            parseValue(document.get_value(), *m_builder);
        } catch (const simdjson::simdjson_error&) {
            isValid = false;
        }
        text.clear();
        return isValid;
    }

    std::string m_sourceName;
    std::shared_ptr<DumpStorage> m_storage = std::make_shared<DumpStorage>();
    std::optional<DumpBuilder> m_builder;
    simdjson::ondemand::parser m_parser;
    ParsedDumps m_result;
    std::string m_rootText; // The document, with 0 for each container.
    std::string m_threadText;
    std::size_t m_depth = 0;
    bool m_isInString = false;
    bool m_isEscaped = false; // The previous chunk ended in a backslash.
};

} // namespace

ParsedDumps parseJsonDumps(ByteStream& content, const std::string& sourceName, const std::stop_token& stop)
{
    JsonDumpReader reader(sourceName);
    std::vector<char> chunk(std::size_t{128} << 10);
    std::string readError;
    try {
        while (const std::size_t size = content.read(chunk)) {
            if (stop.stop_requested())
                throw Cancelled();
            reader.consumeChunk({chunk.data(), size});
        }
    } catch (const CorruptInputError& error) {
        readError = error.what();
    }
    ParsedDumps result = reader.finishInput();
    if (!readError.empty())
        result.warnings.push_back(formatReadError(sourceName, readError));
    return result;
}

} // namespace gclens::threads
