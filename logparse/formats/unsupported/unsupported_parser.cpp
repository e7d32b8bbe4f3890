#include "logparse/formats/unsupported/unsupported_parser.h"

#include <fmt/core.h>

namespace gclens::unsupported {

void UnsupportedParser::consumeToken(LogBuilder& builder, const UnsupportedVm& vm)
{
    const std::uint32_t sourceIndex = builder.getLocation().sourceIndex;
    const auto position = std::ranges::lower_bound(m_sources, sourceIndex, {}, &Source::index);
    if (position == m_sources.end() || position->index != sourceIndex)
        m_sources.insert(position, {sourceIndex, vm});
}

bool UnsupportedParser::hasSupportedData(const GcLog& log) const
{
    for (EventIndex row = 0; row < log.events.size(); ++row) {
        const EventKind kind = log.events.getKind(row);
        const std::uint32_t sourceIndex = log.events.getLocation(row).sourceIndex;
        const auto source = std::ranges::lower_bound(m_sources, sourceIndex, {}, &Source::index);
        if ((isPause(kind) || kind == EventKind::Cycle || kind == EventKind::Sample)
            && (source == m_sources.end() || source->index != sourceIndex || !source->vm.sharesHotSpotSyntax))
            return true;
    }
    return false;
}

void UnsupportedParser::finalizeLog(GcLog& log) const
{
    if (m_sources.empty())
        return;
    const Source& source = m_sources.front();
    log.warnings.insert(log.warnings.begin(),
                        {fmt::format("{} contains GC output of {}, which gclens does not support.",
                                     log.sources[source.index].name, source.vm.name),
                         true});
    if (!hasSupportedData(log)) {
        log.events = {};
        log.runs.assign(1, {});
        log.histograms.clear();
    }
}

} // namespace gclens::unsupported
