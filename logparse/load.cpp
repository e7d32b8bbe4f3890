#include "logparse/load.h"

#include "core/io/block_reader.h"
#include "core/parallel.h"
#include "logparse/details/log_details.h"
#include "logparse/envelope/envelope_stream.h"
#include "logparse/model/source_path.h"
#include "logparse/pipeline/incremental_loader.h"
#include "logparse/pipeline/ordering/recorded_stream.h"
#include "logparse/pipeline/source_groups.h"
#include "logparse/pipeline/source_order.h"

#include <fmt/format.h>

#include <ranges>
#include <thread>

namespace gclens {
namespace {

bool containsGcData(const GcLog& log)
{
    return log.events.size() > 0 || !log.histograms.empty()
        || std::ranges::any_of(log.runs, [](const Run& run) { return run.snapshot.has_value(); });
}

/// Binary files are parsed, because a log may contain invalid bytes. This detects a binary file in which only
/// an error name such as OutOfMemoryError matched, which is not a GC log.
bool isFalsePositiveInBinary(const GcLog& log, const TextSource& source)
{
    return !source.nonLogDescription.empty() && log.histograms.empty()
        && std::ranges::all_of(log.runs, [](const Run& run) { return run.format == Format::unknown; });
}

bool isMostlyGcOutput(const GcLog& log)
{
    return log.lineCounts.parsedLineCount > log.lineCounts.nonGcLineCount
        && std::ranges::any_of(log.sources, &SourceInfo::hasGcData);
}

/// Returns true for a banner, a rotation header or a truncated record: a GC log without a complete event.
bool containsPartialGcOutput(const GcLog& log)
{
    const auto isIdentified = [](const Run& run) {
        return run.format != Format::unknown || run.jvm.collector != Collector::Unknown
            || !run.jvm.version.empty() || !run.jvm.flags.empty();
    };
    const SourceInfo& source = log.sources.front();
    const bool hasTruncatedRecord = source.hasGcData && !log.warnings.empty();
    return std::ranges::any_of(log.runs, isIdentified) || source.createdAt.hasValue() || hasTruncatedRecord
        || isMostlyGcOutput(log)
        || std::ranges::any_of(log.lineCounts.unrecognisedLines,
                               &LineCounts::UnrecognisedLine::mayContainPause);
}

/// Appends to `text` until it has `targetSize` bytes. Returns false at the end of `content` or on a read
/// error.
bool fillBuffer(ByteStream& content, std::string& text, std::size_t targetSize)
{
    std::size_t filledBytes = text.size();
    text.resize(targetSize);
    try {
        while (const std::size_t size
               = filledBytes < targetSize ? content.read(std::span(text).subspan(filledBytes)) : 0)
            filledBytes += size;
    } catch (const CorruptInputError&) {
        text.resize(filledBytes); // The bytes before the error are valid.
        return false;
    }
    text.resize(filledBytes);
    return filledBytes == targetSize;
}

std::string formatNoDataError(const GcLog& log, const SourceList& sourceList,
                              const std::vector<Input>& inputs)
{
    if (const auto dataLossWarning = std::ranges::find_if(log.warnings, &ParseWarning::hasDataLoss);
        dataLossWarning != log.warnings.end())
        return dataLossWarning->message;
    const bool isSingleSource = sourceList.sources.size() == 1;
    std::string name = isSingleSource ? sourceList.sources.front().name : inputs.front().path;
    if (isSingleSource && !sourceList.sources.front().nonLogDescription.empty())
        return fmt::format("{} is {}.", name, sourceList.sources.front().nonLogDescription);
    if (inputs.size() > 1)
        name = fmt::format("The input ({} and {} more)", name, inputs.size() - 1);
    if (!log.lineCounts.unrecognisedLines.empty()) {
        return fmt::format(
            "{} contains no complete GC event. Line {} resembles GC output but is unrecognised.", name,
            log.lineCounts.unrecognisedLines.front().location.lineNumber);
    }
    if (!log.warnings.empty())
        return fmt::format("{} contains no complete GC event. {}", name, log.warnings.front().message);
    if (!log.runs.front().jvm.version.empty() || log.runs.front().jvm.collector != Collector::Unknown)
        return fmt::format("{} contains JVM startup output but no GC event yet.", name);
    if (isMostlyGcOutput(log))
        return fmt::format("{} contains GC output but no complete GC event.", name);
    return fmt::format("{} contains no GC data. To enable GC logging, start the JVM with:\n{}", name,
                       loggingHint);
}

TimeZone parseDisplayTimeZone(const JvmDefaults& defaults)
{
    return defaults.timeZone.empty() ? TimeZone() : TimeZone::parse(defaults.timeZone).value_or(TimeZone());
}

void applyDefaults(const JvmDefaults& defaults, const TimeZone& timeZone, GcLog& log)
{
    WallTime startTime = defaults.startTime;
    for (Run& run : log.runs) {
        run.jvm.maxHeap = run.jvm.maxHeap.valueOr(defaults.maxHeap);
        run.jvm.physicalMemory = defaults.memoryLimit.valueOr(run.jvm.physicalMemory);
        run.jvm.maxMetaspace = run.jvm.maxMetaspace.valueOr(defaults.maxMetaspace);
        if (!run.timeBaseOrigin.hasValue() && run.timeBase != TimeBase::None)
            run.timeBaseOrigin = std::exchange(startTime, {});
    }
    log.displayTimeZone = timeZone;
}

/// Adds each read error to the logs of the file or archive that it names, or else to `result.warnings`.
void distributeReadErrors(const std::vector<std::string>& readErrors, SeparateLogs& result)
{
    for (const std::string& message : readErrors) {
        const auto isAffected = [&](const SourceInfo& source) {
            std::string_view name = source.name;
            while (!name.empty() && !(message.starts_with(name) && message[name.size()] == ' '))
                name = getSourceDirectory(name);
            return !name.empty();
        };
        bool isAssigned = false;
        for (SeparateLogs::Entry& entry : result.logs) {
            if (std::ranges::any_of(entry.log.sources, isAffected)) {
                entry.log.warnings.push_back({message, true});
                isAssigned = true;
            }
        }
        if (!isAssigned)
            result.warnings.push_back({message, true});
    }
}

/// The result has no log if no group has GC data.
SeparateLogs parseGroups(const std::vector<std::vector<PlannedSource>>& plans, const SourceList& sourceList,
                         SourceAccess sourceAccess, const LoadOptions& options, const std::stop_token& stop)
{
    std::vector<SeparateLogs::Entry> entries(plans.size());
    parallelFor(plans.size(), true, [&](std::size_t index) {
        // The other groups occupy the cores, so a pipeline of several threads pays only for a large group.
        constexpr std::int64_t minParallelBytes = std::int64_t{32} << 20;
        std::int64_t byteCount = 0;
        for (const PlannedSource& planned : plans[index])
            byteCount += planned.source->size.value_or(0);
        ParseOptions parsing = options.parsing;
        parsing.threadCount = byteCount < minParallelBytes ? 1 : parsing.threadCount;
        std::vector<LineIndex> lineIndexes;
        auto& [log, text] = entries[index];
        log = parseSources(plans[index], parsing, stop,
                           sourceAccess == SourceAccess::Seekable ? &lineIndexes : nullptr);
        text = LogText(std::move(lineIndexes), log.isReordered);
        log.detailCache = makeDetailCache(text);
    });
    SeparateLogs result;

    const TimeZone timeZone = parseDisplayTimeZone(options.defaults);
    for (auto [entry, plan] : std::views::zip(entries, plans)) {
        GcLog& log = entry.log;
        if (containsGcData(log) && !isFalsePositiveInBinary(log, *plan.front().source)) {

            applyDefaults(options.defaults, timeZone, log);
            result.logs.push_back(std::move(entry));
            continue;
        }

        std::ranges::copy_if(log.warnings, std::back_inserter(result.warnings), &ParseWarning::hasDataLoss);
    }

    distributeReadErrors(sourceList.readErrors, result);
    if (result.logs.empty())
        result.warnings.clear();
    return result;
}

} // namespace

LogInput::LogInput(std::vector<Input> inputs, SourceAccess sourceAccess, FollowMode followMode,
                   SourceProvider sourceProvider)
    : m_inputs(std::move(inputs))
    , m_sourceAccess(sourceAccess)
    , m_sourceProvider(std::move(sourceProvider))
    , m_isFollowing(followMode == FollowMode::Enabled)
{
}

LogInput::~LogInput() = default;

GcLog LogInput::load(const LoadOptions& options, const std::stop_token& stop)
{
    LogText unused;
    return load(unused, options, stop);
}

GcLog LogInput::load(LogText& text, const LoadOptions& options, const std::stop_token& stop)
{
    const std::scoped_lock lock(m_loadMutex);
    GcLog log = m_isFollowing ? loadIncrementally(options, stop) : loadAll(options, stop);
    finishLog(log, text, options);
    return log;
}

SeparateLogs LogInput::loadSeparately(const LoadOptions& options, const std::stop_token& stop)
{
    const std::scoped_lock lock(m_loadMutex);
    SeparateLogs result;
    std::vector<std::vector<PlannedSource>> plans;
    if (!m_isFollowing) {
        prepareSources(stop);
        plans = groupSources(m_sources->sources, stop);
    }
    if (plans.size() > 1) {
        result = parseGroups(plans, *m_sources, m_sourceAccess, options, stop);
        if (!result.logs.empty())
            return result;
        plans = {orderSources(m_sources->sources, stop)}; // The combined log gives the error message.
    }
    auto& [log, text] = result.logs.emplace_back();
    log = plans.empty() ? loadIncrementally(options, stop) : parsePlan(plans.front(), options, stop);
    finishLog(log, text, options);
    return result;
}

void LogInput::finishLog(GcLog& log, LogText& text, const LoadOptions& options)
{
    for (const std::string& readError : m_sources->readErrors)
        log.warnings.push_back({readError, true});
    if (!containsGcData(log)
        || (m_sources->sources.size() == 1 && isFalsePositiveInBinary(log, m_sources->sources.front())))
        throw NoGcDataError(formatNoDataError(log, *m_sources, m_inputs));
    // In follow mode, a newly created file has no GC data yet.
    if (!m_isFollowing && !m_sourceProvider) {
        std::vector<std::string_view> unusedNames;
        for (const SourceInfo& source : log.sources) {
            if (!source.hasGcData)
                unusedNames.push_back(source.name);
        }
        warnAboutUnusedSources(std::move(unusedNames), log.warnings);
    }
    applyDefaults(options.defaults, log);
    text = LogText(std::move(m_lineIndexes), log.isReordered);
    log.detailCache = makeDetailCache(text);
}

SourceList LogInput::createSourceList(const std::vector<Input>& inputs, const std::stop_token& stop)
{
    SourceList sources = m_sourceProvider ? m_sourceProvider(inputs, m_sourceAccess, m_progress, stop)
                                          : findSources(inputs, m_sourceAccess, m_progress, stop);
    envelope::decodeSources(sources, m_sourceAccess, m_progress, stop);
    return sources;
}

/// A sole source is streamed without a temporary file, but reordering reads it a second time.
void LogInput::enableReopening(TextSource& source, const std::stop_token& stop)
{
    const Input& input = m_inputs.front();
    std::error_code ignoredError;
    if (!input.text
        && (input.openStream || input.path == "-"
            || !std::filesystem::is_regular_file(input.path, ignoredError))) {
        source.open = makeRecordingFactory(std::move(source.open));
        return;
    }
    source.open = [this, stop, openOnce = std::move(source.open)](std::int64_t offset) mutable {
        if (openOnce)
            return std::exchange(openOnce, nullptr)(offset);
        m_progress.completedUnits = m_progress.totalUnits = 0;
        const SourceList sourceList = createSourceList(m_inputs, stop);
        if (sourceList.sources.size() != 1)
            throw InputError(m_inputs.front().path + " was replaced while it was being read.");
        return sourceList.sources.front().open(offset);
    };
}

void LogInput::prepareSources(const std::stop_token& stop)
{
    m_progress.completedUnits = 0;
    if (!m_sources) {
        m_sources = createSourceList(m_inputs, stop);
        if (m_sources->sources.size() == 1 && !m_sources->sources.front().size)
            enableReopening(m_sources->sources.front(), stop);
    }
}

const SourceList& LogInput::listSources(const std::stop_token& stop)
{
    if (!m_sources)
        prepareSources(stop);
    return *m_sources;
}

GcLog LogInput::loadAll(const LoadOptions& options, const std::stop_token& stop)
{
    prepareSources(stop);
    return parsePlan(orderSources(m_sources->sources, stop), options, stop);
}

GcLog LogInput::parsePlan(std::span<const PlannedSource> plan, const LoadOptions& options,
                          const std::stop_token& stop)
{
    m_lineIndexes.clear();
    return parseSources(plan, options.parsing, stop,
                        m_sourceAccess == SourceAccess::Seekable ? &m_lineIndexes : nullptr);
}

void LogInput::startFollowing(const LoadOptions& options, const std::stop_token& stop)
{
    if (m_inputs.size() == 1 && m_inputs.front().path == "-") {
        m_sources.emplace();
        m_incrementalLoader = std::make_unique<IncrementalLoader>(std::span<const PlannedSource>(), "-",
                                                                  SourceContinuity(), options.parsing, stop);
        return;
    }
    m_sources = createSourceList(m_inputs, stop);
    std::vector<PlannedSource> plan = orderSources(m_sources->sources, stop);
    // Files without events are ordered last, so select the active file by modification time.
    const auto newest = std::ranges::max_element(plan, {}, [](const PlannedSource& planned) {
        std::error_code ignoredError;
        return planned.source->isFile ? std::filesystem::last_write_time(planned.source->name, ignoredError)
                                      : std::filesystem::file_time_type::min();
    });
    if (newest == plan.end() || !newest->source->isFile)
        throw InputError(m_inputs.front().path
                         + " cannot be followed: follow mode requires an uncompressed UTF-8 file or a pipe.");
    const PlannedSource activeSource = *newest;
    plan.erase(newest);
    m_incrementalLoader = std::make_unique<IncrementalLoader>(plan, activeSource.source->name,
                                                              activeSource.continuity, options.parsing, stop);
}

GcLog LogInput::loadIncrementally(const LoadOptions& options, const std::stop_token& stop)
{
    if (!m_incrementalLoader)
        startFollowing(options, stop);
    for (m_incrementalLoader->parseNewLines(stop); !m_incrementalLoader->getTail().hasEnded();) {
        GcLog log = m_incrementalLoader->createSnapshot(options.parsing.jstatInterval);
        m_lineIndexes = m_incrementalLoader->getLineIndexes();
        if (containsGcData(log))
            return log;
        do {
            if (stop.stop_requested())
                throw Cancelled();
            std::this_thread::sleep_for(50ms);
        } while (!m_incrementalLoader->parseNewLines(stop));
    }
    // The piped data may be compressed or archived, so load it again as a regular input.
    const Tail& tail = m_incrementalLoader->getTail();
    const Input pipeInput{tail.getParts().front().name, std::nullopt,
                          [&tail] { return tail.makeStreamFactory(0, tail.getParts().front().size)(0); }};
    m_sources = createSourceList({pipeInput}, stop);
    m_isFollowing = false;
    return loadAll(options, stop);
}

bool LogInput::pollInput(const std::stop_token& stop)
{
    const std::scoped_lock lock(m_loadMutex);
    return m_isFollowing && m_incrementalLoader && m_incrementalLoader->parseNewLines(stop);
}

void warnAboutUnusedSources(std::vector<std::string_view> sourceNames, std::vector<ParseWarning>& warnings)
{
    constexpr std::size_t maxListedNameCount = 3;
    // macOS adds a "._" metadata file for every file in a zip.
    std::erase_if(sourceNames, [](std::string_view name) { return name.contains("/._"); });
    if (sourceNames.empty())
        return;
    const std::size_t omittedCount = sourceNames.size() - std::min(sourceNames.size(), maxListedNameCount);
    sourceNames.resize(sourceNames.size() - omittedCount);
    warnings.push_back({fmt::format("No GC data in {}{}.", fmt::join(sourceNames, ", "),
                                    omittedCount > 0 ? fmt::format(" and {} more", omittedCount) : ""),
                        false});
}

void applyDefaults(const JvmDefaults& defaults, GcLog& log)
{
    applyDefaults(defaults, parseDisplayTimeZone(defaults), log);
}

StreamPtr decodeEnvelope(ByteStream& content)
{
    return envelope::makeDecodingStream(content);
}

std::optional<Format> detectLogFormat(const TextSource& source, ByteStream& content,
                                      const ParseOptions& options, const std::stop_token& stop)
{
    // The first chunk identifies almost every log. Larger chunks let the parser use all cores.
    constexpr std::size_t maxChunkBytes = std::size_t{16} << 20;
    std::size_t chunkBytes = std::size_t{64} << 10;
    const StreamPtr decodedContent = envelope::makeDecodingStream(content);
    std::string text;
    for (bool hasMoreContent = true; hasMoreContent; chunkBytes = std::min(4 * chunkBytes, maxChunkBytes)) {
        hasMoreContent = fillBuffer(*decodedContent, text, text.size() + chunkBytes);
        const std::size_t completeLength = hasMoreContent ? findCompleteLinesLength(text) : 0;
        const std::string_view chunk(text.data(), completeLength > 0 ? completeLength : text.size());
        const TextSource chunkSource{
            source.name, {}, [chunk](std::int64_t) { return makeMemoryStream(chunk); }};
        const PlannedSource plan{&chunkSource, {}};
        const GcLog log = parseSources({&plan, 1}, options, stop);
        if ((containsGcData(log) || containsPartialGcOutput(log)) && !isFalsePositiveInBinary(log, source))
            return log.runs.front().format;
        text.erase(0, chunk.size());
    }
    return std::nullopt;
}

} // namespace gclens
