#include "tests/support/jfr_writer.h"

#include <algorithm>
#include <ranges>

namespace gclens {
namespace {

std::string encodeBigEndian(std::uint64_t value, int size = 8)
{
    std::string bytes;
    while (size-- > 0)
        bytes += static_cast<char>(value >> (8 * size));
    return bytes;
}

/// The size is padded to four bytes, as the JVM does.
std::string encodeRecord(std::uint64_t typeId, const std::string& content)
{
    const std::string body = encodeVarint(typeId) + content;
    std::string bytes;
    for (unsigned shift = 0; shift < 28; shift += 7)
        bytes += static_cast<char>(((body.size() + 4) >> shift & 0x7fU) | (shift < 21 ? 0x80U : 0U));
    return bytes + body;
}

std::int64_t toTicks(double milliseconds)
{
    return std::llround(milliseconds * 1000);
}

} // namespace

std::string encodeVarint(std::uint64_t value)
{
    std::string bytes;
    for (; value >= 0x80 && bytes.size() < 8; value >>= 7U)
        bytes += static_cast<char>(value | 0x80U);
    return bytes + static_cast<char>(value);
}

JfrValue::JfrValue(std::int64_t number)
    : JfrValue("long", encodeVarint(static_cast<std::uint64_t>(number)))
{
}

JfrValue::JfrValue(int number)
    : JfrValue("int", encodeVarint(static_cast<std::uint32_t>(number)))
{
}

JfrValue::JfrValue(double number)
    : JfrValue("float", encodeBigEndian(std::bit_cast<std::uint32_t>(static_cast<float>(number)), 4))
{
}

JfrValue::JfrValue(const char* text)
    : JfrValue("java.lang.String", '\3' + encodeVarint(std::strlen(text)) + text)
{
}

JfrValue::JfrValue(std::string type, std::string encodedBytes, bool isKey)
    : typeName(std::move(type))
    , bytes(std::move(encodedBytes))
    , isPooled(isKey)
{
}

JfrWriter::JfrWriter(std::int64_t startMs, std::int64_t endMs, std::int64_t jvmStartMs,
                     const char* jdkVersion)
    : m_startMs(startMs)
    , m_endMs(endMs)
    , m_jvmStartMs(jvmStartMs)
{
    for (const char* name : {"long", "int", "float", "java.lang.String"})
        declareType(name, {});
    const std::string version
        = std::string("OpenJDK 64-Bit Server VM (1) for linux-amd64 JRE (") + jdkVersion + "), built on";
    addEvent("JVMInformation", static_cast<double>(startMs), 0,
             {{"jvmVersion", version.c_str()},
              {"jvmArguments", "-Dpassword=hunter2"},
              {"jvmStartTime", jvmStartMs + 40},
              {"pid", 4711}});
}

JfrWriter::TypeDeclaration& JfrWriter::declareType(const std::string& name, const JfrFields& fields)
{
    return m_types.try_emplace(name, m_types.size() + 2, fields).first->second;
}

JfrValue JfrWriter::makeStruct(const std::string& typeName, const JfrFields& fields)
{
    declareType(typeName, fields);
    std::string bytes;
    for (const auto& [name, value] : fields)
        bytes += value.bytes;
    return {typeName, bytes};
}

JfrValue JfrWriter::addConstant(const std::string& typeName, const JfrFields& fields)
{
    const std::string bytes = makeStruct(typeName, fields).bytes;
    auto& keys = m_types.at(typeName).keysByValue;
    return {typeName, encodeVarint(keys.try_emplace(bytes, keys.size() + 1).first->second), true};
}

JfrValue JfrWriter::addClass(const std::string& name)
{
    return addConstant("java.lang.Class",
                       {{"name", addConstant("jdk.types.Symbol", {{"string", name.c_str()}})}});
}

JfrValue JfrWriter::addThread(const std::string& name)
{
    return addConstant("java.lang.Thread", {{"osName", "native"}, {"javaName", name.c_str()}});
}

JfrValue JfrWriter::addStack(std::string_view frames, bool isTruncated)
{
    JfrValue array("jdk.types.StackFrame", "");
    std::size_t frameCount = 0;
    for (const auto part : std::views::split(frames, ';')) {
        const std::string frame(part.begin(), part.end());
        std::string className = frame.substr(0, frame.rfind('.'));
        std::ranges::replace(className, '.', '/');
        const JfrValue method = addConstant(
            "jdk.types.Method",
            {{"type", addClass(className)},
             {"name", addConstant("jdk.types.Symbol", {{"string", frame.c_str() + className.size() + 1}})}});
        array.bytes.insert(
            0,
            makeStruct(array.typeName, {{"method", method}, {"lineNumber", 7}, {"bytecodeIndex", -1}}).bytes);
        ++frameCount;
    }
    array.bytes.insert(0, encodeVarint(frameCount));
    array.isArray = true;
    return addConstant("jdk.types.StackTrace", {{"truncated", isTruncated ? 1 : 0}, {"frames", array}});
}

void JfrWriter::addEvent(const std::string& name, double startMs, double durationMs, JfrFields fields)
{
    fields.insert(fields.begin(), {{"startTime", toTicks(startMs)}, {"duration", toTicks(durationMs)}});
    const std::string bytes = makeStruct("jdk." + name, fields).bytes;
    m_events += encodeRecord(m_types.at("jdk." + name).id, bytes);
}

void JfrWriter::addEnabledSetting(const std::string& name, const char* value)
{
    const auto typeId = static_cast<std::int64_t>(declareType("jdk." + name, {}).id);
    addEvent("ActiveSetting", 0, 0, {{"id", typeId}, {"name", "enabled"}, {"value", value}});
}

void JfrWriter::addCpuSample(double timeMs, std::string_view frames, const std::string& thread)
{
    addEvent("ExecutionSample", timeMs, 0,
             {{"sampledThread", addThread(thread)}, {"stackTrace", addStack(frames)}});
}

void JfrWriter::addAllocationSample(double timeMs, std::string_view frames, std::int64_t weight,
                                    const std::string& className, const std::string& thread)
{
    addEvent("ObjectAllocationSample", timeMs, 0,
             {{"eventThread", addThread(thread)},
              {"stackTrace", addStack(frames)},
              {"objectClass", addClass(className)},
              {"weight", weight}});
}

void JfrWriter::addConfiguration(const char* youngCollector, const char* oldCollector, std::int64_t maxHeapMb)
{
    const auto startMs = static_cast<double>(m_startMs);
    addEvent("GCConfiguration", startMs, 0,
             {{"youngCollector", youngCollector}, {"oldCollector", oldCollector}});
    addEvent("GCHeapConfiguration", startMs, 0,
             {{"maxSize", maxHeapMb << 20}, {"initialSize", maxHeapMb << 20}});
}

void JfrWriter::addCollection(int gcId, double startMs, double durationMs, const char* collector,
                              const char* cause, std::int64_t beforeMb, std::int64_t afterMb,
                              const char* pauseName)
{
    const JfrValue space
        = makeStruct("jdk.types.VirtualSpace", {{"start", 1}, {"committedSize", std::int64_t{256} << 20}});
    for (const auto& [when, timeMs, usedMb] :
         {std::tuple("Before GC", startMs, beforeMb), {"After GC", startMs + durationMs, afterMb}})
        addEvent("GCHeapSummary", timeMs, 0,
                 {{"gcId", gcId},
                  {"when", addConstant("jdk.types.GCWhen", {{"when", when}})},
                  {"heapSpace", space},
                  {"heapUsed", usedMb << 20}});
    addEvent("GarbageCollection", startMs, durationMs,
             {{"gcId", gcId}, {"name", collector}, {"cause", cause}});
    if (pauseName)
        addEvent("GCPhasePause", startMs, durationMs, {{"gcId", gcId}, {"name", pauseName}});
}

std::string JfrWriter::encodeMetadata() const
{
    std::string strings;
    std::size_t stringCount = 0;
    const auto addString = [&](const std::string& text) {
        strings += JfrValue(text.c_str()).bytes;
        return encodeVarint(stringCount++);
    };
    const auto encodeElement = [&](const char* name, const std::map<std::string, std::string>& attributes,
                                   std::size_t childCount) {
        std::string bytes = addString(name) + encodeVarint(attributes.size());
        for (const auto& [key, value] : attributes) {
            bytes += addString(key);
            bytes += addString(value);
        }
        return bytes + encodeVarint(childCount);
    };
    std::string tree = encodeElement("root", {}, 2);
    tree += encodeElement("region", {{"gmtOffset", "0"}}, 0);
    tree += encodeElement("metadata", {}, m_types.size());
    for (const auto& [typeName, type] : m_types) {
        tree += encodeElement("class", {{"name", typeName}, {"id", std::to_string(type.id)}},
                              type.fields.size());
        for (const auto& [name, value] : type.fields)
            tree += encodeElement("field",
                                  {{"name", name},
                                   {"class", std::to_string(m_types.at(value.typeName).id)},
                                   {"constantPool", value.isPooled ? "true" : "false"},
                                   {"dimension", value.isArray ? "1" : "0"}},
                                  0);
    }
    return encodeRecord(0, std::string(3, '\0') + encodeVarint(stringCount) + strings + tree);
}

std::string JfrWriter::writeChunk() const
{
    std::string pools = std::string(4, '\0') + encodeVarint(m_types.size());
    for (const auto& [name, type] : m_types) {
        pools += encodeVarint(type.id) + encodeVarint(type.keysByValue.size());
        for (const auto& [bytes, key] : type.keysByValue)
            pools += encodeVarint(key) + bytes;
    }
    constexpr std::int64_t headerSize = 68;
    const std::string metadata = encodeMetadata();
    const std::string body = metadata + encodeRecord(1, pools) + m_events;
    std::string header("FLR\0\0\2\0\1", 8);
    for (const std::int64_t value :
         {headerSize + std::ssize(body), headerSize + std::ssize(metadata), headerSize,
          (m_jvmStartMs + m_startMs) * 1'000'000, (m_endMs - m_startMs) * 1'000'000, m_startMs * 1000,
          std::int64_t{1'000'000}})
        header += encodeBigEndian(static_cast<std::uint64_t>(value));
    return header + encodeBigEndian(1, 4) + body;
}

jfr::RecordingSet readRecordingBytes(const std::vector<std::string>& contents)
{
    std::vector<jfr::RecordingFile> files;
    files.reserve(contents.size());
    for (const std::string_view content : contents)
        files.push_back(
            {std::to_string(files.size()) + ".jfr", std::ssize(content), [content](std::int64_t offset) {
                 return makeMemoryStream(content.substr(static_cast<std::size_t>(offset)));
             }});
    return jfr::readRecordings(files);
}

JfrWriter makeShopRecording(std::int64_t jvmStartMs)
{
    JfrWriter writer(0, 60'000, jvmStartMs);
    writer.addConfiguration("G1New", "G1Old");
    writer.addEvent("InitialEnvironmentVariable", 0, 0, {{"key", "TOKEN"}, {"value", "hunter2"}});
    writer.addEvent("StringFlag", 0, 0,
                    {{"name", "OnError"}, {"value", "hunter2"}, {"origin", "Command line"}});
    for (int second = 0; second < 60; ++second) {
        const double timeMs = 1000.0 * second;
        if (second < 30)
            writer.addAllocationSample(timeMs + 100, "shop.Main.run;shop.Cart.add;java.util.Arrays.copyOf",
                                       1 << 20);
        else
            writer.addAllocationSample(timeMs + 100, "shop.Main.run;shop.Report.render", 3 << 20,
                                       "java/lang/String", "reporter");
        writer.addCpuSample(timeMs + 200,
                            second % 3 == 0 ? "shop.Main.run;shop.Cart.add"
                                            : "shop.Main.run;shop.Price.compute");
        writer.addEvent("CPULoad", timeMs, 0,
                        {{"jvmUser", 0.25}, {"jvmSystem", 0.125}, {"machineTotal", 0.5}});
        if (second % 10 != 5) {
            writer.addCollection(second, timeMs + 300, 5 + 0.01 * second, "G1New", "G1 Evacuation Pause", 120,
                                 40);
            continue;
        }
        writer.addCollection(second, timeMs + 300, 500, "G1Full", "System.gc()", 120, 30);
        writer.addEvent(
            "SystemGC", timeMs + 300, 500,
            {{"stackTrace", writer.addStack("shop.Cache.trim;java.lang.System.gc;java.lang.Runtime.gc")}});
    }
    return writer;
}

} // namespace gclens
