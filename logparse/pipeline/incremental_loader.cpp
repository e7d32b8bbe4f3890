#include "logparse/pipeline/incremental_loader.h"

#include "logparse/model/checkpoints.h"
#include "logparse/pipeline/source_order.h"

namespace gclens {

namespace {

/// Whether the committed events and runs of `earlier` are unchanged in `later`. New lines can change them,
/// for example by identifying the collector or providing a better time base.
bool isPrefixOf(const GcLog& earlier, const GcLog& later)
{
    const auto isCommitted = [&](const Run& run) { return run.getFirstRow() < earlier.committedEventCount; };
    const auto getRunProperties = [](const Run& run) {
        return std::tuple(run.jvm.collector, run.timeBase, run.hasJvmStart, run.segments.size());
    };
    // The count decreases if new jstat rows require the earlier ones to be reordered.
    return earlier.committedEventCount <= later.committedEventCount
        && earlier.events.hasEqualPrefix(later.events, earlier.committedEventCount)
        && std::ranges::equal(earlier.runs | std::views::take_while(isCommitted),
                              later.runs | std::views::take_while(isCommitted), {}, getRunProperties,
                              getRunProperties);
}

} // namespace

IncrementalLoader::IncrementalLoader(std::span<const PlannedSource> earlierSources, const std::string& path,
                                     const SourceContinuity& continuity, ParseOptions options,
                                     const std::stop_token& stop)
    : m_tail(path)
    , m_continuity(continuity)
    , m_options(std::move(options))
{
    runParsePipeline(m_dispatcher, earlierSources, m_options, stop, &m_lineIndexes);
}

bool IncrementalLoader::parseNewLines(const std::stop_token& stop)
{
    const bool hasNewData = m_tail.poll(stop);
    for (std::size_t index = std::max<std::size_t>(m_startedPartCount, 1) - 1;
         index < m_tail.getParts().size(); ++index) {
        const Tail::Part& part = m_tail.getParts()[index];
        const bool isContinuation = index < m_startedPartCount;
        if (!isContinuation)
            m_envelopeDecoder = {};
        const auto text = m_envelopeDecoder.decodeNewText(
            {m_tail.makeStreamFactory(index, part.completeLinesLength), part.completeLinesLength}, part.name);
        const TextSource source{.name = part.name, .open = text.open};
        const PlannedSource planned{&source, index == 0 ? m_continuity : SourceContinuity{.isSameJvm = true},
                                    isContinuation ? std::optional(m_parsedByteCount) : std::nullopt};
        // Pass no stop token: after a cancellation, some lines would be parsed twice.
        runParsePipeline(m_dispatcher, {&planned, 1}, m_options, {}, &m_lineIndexes);
        m_parsedByteCount = text.size;
        m_startedPartCount = index + 1;
    }
    return hasNewData;
}

GcLog IncrementalLoader::createSnapshot(Duration jstatInterval)
{
    const EventIndex committedEventCount = m_dispatcher.prepareSnapshot(jstatInterval);
    GcLog log = TokenDispatcher(m_dispatcher).finishLog(jstatInterval);
    log.committedEventCount = committedEventCount;
    log.checkpoints = m_latestSnapshot && isPrefixOf(*m_latestSnapshot, log)
        ? m_latestSnapshot->checkpoints
        : std::make_shared<Checkpoints>();
    m_latestSnapshot.emplace(log);

    if (m_dispatcher.needsReordering()) {
        log.warnings.push_back({"The lines may be out of order, duplicated or from several JVMs. Follow mode "
                                "parses them as they arrive, so open the log without it to have them sorted.",
                                false});
    }

    for (std::size_t index = log.sources.size() - m_startedPartCount + 1; index < log.sources.size();
         ++index) {
        if (areConsecutive(log.sources[index - 1], log.sources[index]) == false) {
            log.warnings.push_back(
                {"The log rotated faster than it could be read, so the input is incomplete. "
                 "Counts, totals and rates are lower bounds.",
                 true});
            break;
        }
    }
    if (m_tail.isFileDeleted()) {
        log.warnings.push_back({m_tail.getParts().back().name
                                    + " was deleted. Following continues only if the JVM still has it open, "
                                      "or if it is created again.",
                                true});
    }
    return log;
}

} // namespace gclens
