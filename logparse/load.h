#pragma once

#include "core/errors.h"
#include "logparse/log_text.h"
#include "logparse/pipeline/pipeline.h"

#include <mutex>

namespace gclens {

/// User-supplied defaults for values that the log may omit. Logged values take precedence.
struct JvmDefaults {
    Bytes maxHeap;
    Bytes maxMetaspace;
    WallTime startTime; ///< The start time of the first run that has no dates.
    std::string timeZone = {}; ///< The display time zone. Ignored unless TimeZone::parse() accepts it.
    Bytes memoryLimit = {}; ///< It takes precedence, as a log can have the memory of the host instead.
};

struct LoadOptions {
    JvmDefaults defaults;
    ParseOptions parsing;
};

class IncrementalLoader;

/// Whether to keep reading the newest file, or standard input, as it grows. Requires SourceAccess::Seekable.
enum class FollowMode : std::uint8_t { Disabled, Enabled };

/// The input is readable, but contains no GC data.
class NoGcDataError : public InputError {
public:
    using InputError::InputError;
};

/// Expands inputs to the sources that are parsed as a GC log. Has the contract of findSources().
using SourceProvider
    = std::function<SourceList(const std::vector<Input>&, SourceAccess, Progress&, const std::stop_token&)>;

/// The logs of an input whose JVMs are parsed separately.
struct SeparateLogs {
    struct Entry {
        GcLog log;
        LogText text;
    };

    std::vector<Entry> logs; ///< Never empty.
    std::vector<ParseWarning> warnings; ///< About sources that belong to none of `logs`.
};

/// The files, directories or pasted texts that make up one log.
class LogInput {
public:
    /// Without `sourceProvider`, every source of `inputs` is parsed. With it, the caller decides which
    /// sources need warnAboutUnusedSources().
    explicit LogInput(std::vector<Input> inputs, SourceAccess sourceAccess = SourceAccess::Streaming,
                      FollowMode followMode = FollowMode::Disabled, SourceProvider sourceProvider = {});
    LogInput(const LogInput&) = delete;
    LogInput& operator=(const LogInput&) = delete;
    ~LogInput();

    /// Becomes false when a followed pipe reaches end of file.
    bool isFollowing() const { return m_isFollowing; }
    /// Reads data appended to a followed log. Returns true if load() would now return more data. Throws the
    /// same exceptions as load().
    bool pollInput(const std::stop_token& stop = {});

    /// Throws InputError if the input is unreadable, NoGcDataError if it contains no GC data, and Cancelled
    /// if `stop` is requested. In follow mode it waits for GC data instead, and parses only new input.
    GcLog load(const LoadOptions& options = {}, const std::stop_token& stop = {});

    /// As above, and sets `text` to the parsed text. Requires SourceAccess::Seekable.
    GcLog load(LogText& text, const LoadOptions& options = {}, const std::stop_token& stop = {});

    /// As load(), but parses the files of different JVMs as separate logs, in parallel. Follow mode gives one
    /// log.
    SeparateLogs loadSeparately(const LoadOptions& options = {}, const std::stop_token& stop = {});

    /// Returns the sources without their envelopes. Each can be opened again at offset 0. Must not be called
    /// during a load. Throws InputError and Cancelled.
    const SourceList& listSources(const std::stop_token& stop = {});

    const std::vector<Input>& getInputs() const { return m_inputs; }
    /// The result may be read from another thread.
    const Progress& getProgress() const { return m_progress; }

private:
    SourceList createSourceList(const std::vector<Input>& inputs, const std::stop_token& stop);
    void enableReopening(TextSource& source, const std::stop_token& stop);
    void prepareSources(const std::stop_token& stop);
    GcLog parsePlan(std::span<const PlannedSource> plan, const LoadOptions& options,
                    const std::stop_token& stop);
    void finishLog(GcLog& log, LogText& text, const LoadOptions& options);
    GcLog loadAll(const LoadOptions& options, const std::stop_token& stop);
    void startFollowing(const LoadOptions& options, const std::stop_token& stop);
    GcLog loadIncrementally(const LoadOptions& options, const std::stop_token& stop);

    std::vector<Input> m_inputs;
    SourceAccess m_sourceAccess;
    SourceProvider m_sourceProvider;
    std::atomic<bool> m_isFollowing;
    std::unique_ptr<IncrementalLoader> m_incrementalLoader;
    Progress m_progress;
    std::mutex m_loadMutex; // A cancelled load may still be running when the next one starts.
    std::optional<SourceList> m_sources;
    std::vector<LineIndex> m_lineIndexes; // Built by the load in progress.
};

/// Adds "No GC data in ..." to `warnings`, unless `sourceNames` is empty.
void warnAboutUnusedSources(std::vector<std::string_view> sourceNames, std::vector<ParseWarning>& warnings);

/// Sets the values that `log` lacks, and its display time zone.
void applyDefaults(const JvmDefaults& defaults, GcLog& log);

/// Returns the text of `content` without its envelope, if it has one. `content` must outlive the result.
StreamPtr decodeEnvelope(ByteStream& content);

/// Reads `content` up to the first JVM output that the parser recognises, including a log that has no event
/// yet. Returns its format, which may be Format::unknown, or nullopt if there is none. Throws Cancelled.
std::optional<Format> detectLogFormat(const TextSource& source, ByteStream& content,
                                      const ParseOptions& options, const std::stop_token& stop);

/// The JVM flags that enable GC logging, as two lines for use in a message.
constexpr std::string_view loggingHint
    = "JDK 9 and later:  -Xlog:gc*,safepoint:file=gc.log:time,uptime,level,tags\n"
      "JDK 8 and older:  -Xloggc:gc.log -XX:+PrintGCDetails -XX:+PrintGCDateStamps";

} // namespace gclens
