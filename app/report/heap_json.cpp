#include "app/report/heap_report.h"
#include "app/report/json.h"
#include "core/formatting.h"

namespace gclens {
namespace {

class DumpJsonBuilder {
public:
    explicit DumpJsonBuilder(const heapdump::HeapDump& dump)
        : m_dump(dump)
        , m_graph(dump.graph)
    {
    }

    Json buildDigest(std::span<const heapdump::Suspect> suspects, DumpContents contents) const
    {
        const heapdump::ReachabilityTotals& totals = m_dump.reachability;
        const heapdump::Waste& waste = m_dump.waste;
        Json result = buildTotals(m_dump.getHistogram(), m_graph.getWarnings());
        result.update(Json{
            {"strongly_reachable_bytes", m_dump.getStronglyReachableBytes()},
            {"weakly_reachable_count", totals.weaklyReachableCount},
            {"weakly_reachable_bytes", totals.weaklyReachableBytes},
            {"unreachable_count", totals.unreachableCount},
            {"unreachable_bytes", totals.unreachableBytes},
            {"suspects", buildArray(suspects)},
            {"wasted_bytes",
             {{"duplicate_strings", waste.duplicateStrings.wastedBytes},
              {"duplicate_arrays", waste.duplicateArrays.wastedBytes},
              {"empty_collections", waste.emptyCollections.wastedBytes},
              {"sparse_collections", waste.sparseCollections.wastedBytes},
              {"boxed_values", waste.boxedValues.wastedBytes}}},
            {"direct_buffers", buildArray(m_dump.directBuffers)},
        });
        if (contents == DumpContents::Included)
            result["duplicate_strings"] = buildArray(waste.duplicateStrings.entries);
        return result;
    }

    Json buildReport(const heapdump::HeapDifference* difference) const
    {
        constexpr std::size_t maxDominatorCount = 20;
        const Diagnosis diagnosis = heapdump::diagnoseDump(m_dump, difference);
        Json result
            = buildDigest(difference ? difference->suspects : m_dump.suspects, DumpContents::Included);
        result["verdict"] = diagnosis.verdict;
        result["unchecked"] = diagnosis.skippedChecks;
        result["findings"] = buildFindingsJson(diagnosis.findings);
        result["duplicate_arrays"] = buildArray(m_dump.waste.duplicateArrays.entries);
        result["empty_collections"] = buildArray(m_dump.waste.emptyCollections.entries);
        result["sparse_collections"] = buildArray(m_dump.waste.sparseCollections.entries);
        result["boxed_values"] = buildArray(m_dump.waste.boxedValues.entries);
        result["dominators"]
            = buildArray(m_dump.dominators.findLargestChildren(heapdump::noObject, maxDominatorCount));
        result["class_loaders"] = buildArray(m_dump.classLoaders);
        result["duplicate_classes"] = buildArray(m_dump.duplicateClasses);
        result["threads"] = buildArray(m_graph.getThreads());
        result["classes"] = buildClasses();
        if (difference)
            result["changes"] = buildArray(difference->changes);
        return result;
    }

    static Json buildTotals(const heapdump::HeapHistogram& histogram,
                            const std::vector<std::string>& warnings)
    {
        const heapdump::ObjectLayout& layout = histogram.layout;
        return {
            {"truncated", histogram.isTruncated},
            {"file", histogram.file.getName()},
            {"time", histogram.dumpTime.hasValue() ? Json(formatIsoDateTime(histogram.dumpTime)) : Json()},
            {"warnings", warnings},
            {"object_count", histogram.objectCount},
            {"shallow_bytes", histogram.shallowBytes},
            {"layout",
             {{"header_bytes", layout.headerSize},
              {"reference_bytes", layout.referenceSize},
              {"alignment_bytes", layout.alignment},
              {"inferred", layout.isInferred}}}};
    }

    static Json buildClass(const heapdump::JavaClass& javaClass)
    {
        return {{"name", javaClass.name},
                {"instance_count", javaClass.instanceCount},
                {"shallow_bytes", javaClass.shallowBytes}};
    }

private:
    template <typename Entries>
    Json buildArray(const Entries& entries) const
    {
        Json array = Json::array();
        for (const auto& entry : entries)
            array.push_back(buildEntry(entry));
        return array;
    }

    template <typename Value>
    static Json buildOptional(const std::optional<Value>& value)
    {
        return value ? Json(*value) : Json();
    }

    Json buildId(heapdump::ObjectIndex object) const
    {
        return object == heapdump::noObject ? Json() : Json(m_graph.getId(object));
    }

    Json buildRetainedSize(heapdump::ObjectIndex object) const
    {
        return object == heapdump::noObject ? Json() : Json(m_dump.dominators.getRetainedSize(object));
    }

    Json buildClasses() const
    {
        Json classes = Json::array();
        for (const heapdump::ClassIndex index : listClassesBySize(m_dump.getHistogram())) {
            Json row = buildClass(m_graph.getClasses()[index]);
            row["retained_bytes"] = m_dump.dominators.getClassRetainedSize(index);
            row["weakly_reachable_count"] = m_dump.classReachability[index].weaklyReachableCount;
            row["unreachable_count"] = m_dump.classReachability[index].unreachableCount;
            classes.push_back(std::move(row));
        }
        return classes;
    }

    Json buildEntry(heapdump::ObjectIndex object) const
    {
        return {{"id", buildId(object)},
                {"class_name", m_graph.getDisplayClassName(object)},
                {"is_class", m_graph.isClassObject(object)},
                {"retained_bytes", buildRetainedSize(object)}};
    }

    Json buildEntry(const heapdump::PathStep& step) const
    {
        return {{"class_name", step.className},
                {"field", step.field.empty() ? Json() : Json(step.field)},
                {"is_static", step.isStatic},
                {"id", buildId(step.object)},
                {"omitted_count", step.omittedCount}};
    }

    Json buildEntry(const heapdump::Suspect& suspect) const
    {
        Json result = {{"class_name", suspect.className},
                       {"id", buildId(suspect.object)},
                       {"instance_count", suspect.instanceCount},
                       {"retained_bytes", suspect.retainedBytes},
                       {"description", heapdump::describeSuspect(m_dump, suspect)},
                       {"thread_name", buildOptional(suspect.path.threadName)},
                       {"method", buildOptional(suspect.path.method)},
                       {"path", buildArray(suspect.path.steps)}};
        if (suspect.retainedBytesDelta)
            result["retained_bytes_delta"] = *suspect.retainedBytesDelta;
        return result;
    }

    static Json buildEntry(const heapdump::DuplicateString& entry)
    {
        return {{"value", entry.value},
                {"length", entry.length},
                {"count", entry.count},
                {"wasted_bytes", entry.wastedBytes}};
    }

    Json buildEntry(const heapdump::DuplicateArray& entry) const
    {
        return {{"class_name", m_graph.getClass(entry.array).name},
                {"id", buildId(entry.array)},
                {"length", m_graph.getArrayLength(entry.array)},
                {"count", entry.count},
                {"wasted_bytes", entry.wastedBytes}};
    }

    Json buildEntry(const heapdump::ClassWaste& entry) const
    {
        return {{"class_name", m_graph.getClasses()[entry.classIndex].name},
                {"count", entry.count},
                {"wasted_bytes", entry.wastedBytes}};
    }

    Json buildEntry(const heapdump::DirectBufferGroup& group) const
    {
        return {{"owner", group.owner},
                {"is_mapped", group.isMapped},
                {"count", group.count},
                {"capacity_bytes", group.capacityBytes},
                {"path", buildArray(group.path.steps)}};
    }

    Json buildEntry(const heapdump::ClassLoader& loader) const
    {
        return {{"class_name", loader.name},
                {"id", buildId(loader.object)},
                {"class_count", loader.classCount},
                {"instance_count", loader.instanceCount},
                {"retained_bytes", buildRetainedSize(loader.object)}};
    }

    static Json buildEntry(const heapdump::DuplicateClass& duplicate)
    {
        return {{"name", duplicate.name}, {"count", duplicate.classes.size()}};
    }

    Json buildEntry(const heapdump::StackFrame& frame) const
    {
        return {{"method", frame.method},
                {"file", frame.sourceFile.empty() ? Json() : Json(frame.sourceFile)},
                {"line", buildOptional(frame.lineNumber)},
                {"locals", buildArray(frame.locals)}};
    }

    Json buildEntry(const heapdump::JavaThread& thread) const
    {
        return {{"name", thread.name},
                {"id", buildId(thread.object)},
                {"retained_bytes", buildRetainedSize(thread.object)},
                {"frames", buildArray(thread.frames)}};
    }

    static Json buildEntry(const heapdump::ClassChange& change)
    {
        return {{"name", change.name},
                {"instance_count_delta", change.instanceCountDelta},
                {"shallow_bytes_delta", change.shallowBytesDelta},
                {"retained_bytes_delta", change.retainedBytesDelta}};
    }

    const heapdump::HeapDump& m_dump;
    const heapdump::ObjectGraph& m_graph;
};

} // namespace

std::string formatHeapJson(const heapdump::HeapDump& dump, const heapdump::HeapDifference* difference)
{
    return formatJson(DumpJsonBuilder(dump).buildReport(difference));
}

std::string formatDumpDigestJson(const heapdump::HeapDump& dump, DumpContents contents)
{
    return formatJson(DumpJsonBuilder(dump).buildDigest(dump.suspects, contents));
}

std::string formatHistogramJson(const heapdump::HeapHistogram& histogram)
{
    Json result = DumpJsonBuilder::buildTotals(histogram, histogram.warnings);
    Json& classes = result["classes"] = Json::array();
    for (const heapdump::ClassIndex index : listClassesBySize(histogram))
        classes.push_back(DumpJsonBuilder::buildClass(histogram.classes[index]));
    return formatJson(result);
}

} // namespace gclens
