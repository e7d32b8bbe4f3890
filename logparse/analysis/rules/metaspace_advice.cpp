#include "logparse/analysis/rules/metaspace_advice.h"

#include "logparse/analysis/advice/advice.h"

#include <fmt/core.h>

namespace gclens::rules {

void recommendLargerMetaspace(const RuleContext& context, GcFinding& finding)
{
    finding.recommendation
        = "Raise the limit if the application legitimately loads that many classes. If the "
          "error recurs later, it is a class loader leak, most often after a redeployment.";
    // The used size can be a fraction of the limit, and twice that would lower the limit.
    const bool isCommittedKnown = context.run.format == Format::unified || context.run.format == Format::jfr;
    const Bytes limit = context.run.jvm.maxMetaspace.valueOr(
        isCommittedKnown ? context.statistics.lastUsage[MemoryPool::Metaspace].committed : Bytes());
    if (const Bytes size = roundUpOptionSize(limit * 2); size.hasValue())
        finding.flags.push_back(fmt::format(
            "-XX:Max{}Size={}", context.run.jvm.hasPermGen ? "Perm" : "Metaspace", formatOptionSize(size)));
}

} // namespace gclens::rules
