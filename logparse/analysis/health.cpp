#include "logparse/analysis/health.h"

namespace gclens {
namespace {

Health compareWithGoal(double value, double goal, double criticalValue)
{
    if (!(value > goal))
        return Health::Good;
    return value >= criticalValue ? Health::Critical : Health::Warning;
}

Health getFindingHealth(const Diagnosis& diagnosis, std::string_view findingId)
{
    const Finding* finding = diagnosis.find(findingId);
    return finding ? toHealth(finding->severity) : Health::Unrated;
}

} // namespace

Health toHealth(Severity severity)
{
    return severity == Severity::Critical ? Health::Critical
        : severity == Severity::Warning   ? Health::Warning
                                          : Health::Unrated;
}

Health evaluateHealth(const Diagnosis& diagnosis)
{
    if (!diagnosis.findings.empty() && diagnosis.findings.front().severity > Severity::Note)
        return toHealth(diagnosis.findings.front().severity);
    return diagnosis.verdict.starts_with("Healthy") ? Health::Good : Health::Unrated;
}

Health evaluateMetricHealth(const GcMetric& metric, const Statistics& statistics, const Diagnosis& diagnosis,
                            const Goals& goals)
{
    const std::string_view id = metric.descriptor.id;
    const double value = metric.getValue({statistics});
    if (std::isnan(value))
        return Health::Unrated;
    if (id == "pause_max_s" || id == "pause_p99_s")
        return compareWithGoal(value, goals.maxPause.toSeconds(),
                               goals.maxPause.toSeconds() * criticalPauseFactor);
    if (id == "throughput_pct" && statistics.logDuration >= minEvaluatedDuration)
        return compareWithGoal(1 - statistics.throughput, goals.maxGcOverheadRatio, criticalGcOverheadRatio);
    if (id == "full" && statistics.oldGenFullGcCount > 0)
        return getFindingHealth(diagnosis, "old-full");
    if (id == "allocation_stalls")
        return value > 0 ? getFindingHealth(diagnosis, "allocation-stall") : Health::Good;
    if (id == "live_set_bytes")
        return getFindingHealth(diagnosis, "heap-leak");
    return Health::Unrated;
}

} // namespace gclens
