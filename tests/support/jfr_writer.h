#pragma once

#include "jfr/recording.h"

#include <map>

namespace gclens {

/// An encoded value, and the type that a field needs to hold it.
struct JfrValue {
    JfrValue(std::int64_t number);
    JfrValue(int number);
    JfrValue(double number);
    JfrValue(const char* text);
    JfrValue(std::string type, std::string encodedBytes, bool isKey = false);

    std::string typeName;
    std::string bytes;
    bool isPooled = false;
    bool isArray = false;
};

using JfrFields = std::vector<std::pair<std::string, JfrValue>>;

std::string encodeVarint(std::uint64_t value);

/// Writes one chunk. Each type is declared by its first value, so ids differ between chunks, as between JVMs.
/// Times are uptimes in milliseconds, and a tick is a microsecond.
class JfrWriter {
public:
    static constexpr std::int64_t defaultJvmStartMs = 1'799'000'000'000; // 2027-01-03 18:13:20 UTC.

    explicit JfrWriter(std::int64_t startMs = 0, std::int64_t endMs = 60'000,
                       std::int64_t jvmStartMs = defaultJvmStartMs, const char* jdkVersion = "21.0.1+12");

    JfrValue makeStruct(const std::string& typeName, const JfrFields& fields);
    JfrValue addConstant(const std::string& typeName, const JfrFields& fields);
    JfrValue addClass(const std::string& name);
    JfrValue addThread(const std::string& name);
    /// `frames` is "a.B.outer;a.B.inner". The line number of each frame is 7.
    JfrValue addStack(std::string_view frames, bool isTruncated = false);

    /// `name` lacks the prefix "jdk.".
    void addEvent(const std::string& name, double startMs, double durationMs, JfrFields fields);
    /// Adds the setting "enabled" of an event type that has no event in this chunk.
    void addEnabledSetting(const std::string& name, const char* value);
    void addCpuSample(double timeMs, std::string_view frames, const std::string& thread = "main");
    void addAllocationSample(double timeMs, std::string_view frames, std::int64_t weight,
                             const std::string& className = "[B", const std::string& thread = "main");
    void addConfiguration(const char* youngCollector, const char* oldCollector, std::int64_t maxHeapMb = 256);
    /// Adds a GarbageCollection and its heap summaries. Unless `pauseName` is null, it is one pause.
    void addCollection(int gcId, double startMs, double durationMs, const char* collector, const char* cause,
                       std::int64_t beforeMb, std::int64_t afterMb, const char* pauseName = "GC Pause");

    /// As in a chunk of JDK 14 or later, the metadata and the constants precede the events.
    std::string writeChunk() const;

private:
    struct TypeDeclaration {
        std::size_t id = 0;
        JfrFields fields = {};
        std::map<std::string, std::size_t> keysByValue = {};
    };

    TypeDeclaration& declareType(const std::string& name, const JfrFields& fields);
    std::string encodeMetadata() const;

    std::int64_t m_startMs;
    std::int64_t m_endMs;
    std::int64_t m_jvmStartMs;
    std::map<std::string, TypeDeclaration> m_types;
    std::string m_events;
};

/// Each of `contents` is a file named "0.jfr", "1.jfr" and so on.
jfr::RecordingSet readRecordingBytes(const std::vector<std::string>& contents);

/// A G1 JVM that allocates in Cart.add for 30 s and then in Report.render, and calls System.gc() every 10 s.
JfrWriter makeShopRecording(std::int64_t jvmStartMs = JfrWriter::defaultJvmStartMs);

} // namespace gclens
