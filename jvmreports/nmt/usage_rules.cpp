#include "jvmreports/nmt/usage_rules.h"

#include "core/diagnosis/rule.h"
#include "core/formatting.h"
#include "logparse/analysis/sizing/heap_sizes.h"

#include <fmt/format.h>

namespace gclens::nmt {
namespace {

constexpr std::string_view growthId = "native-memory-growth";
constexpr std::string_view limitId = "memory-limit";

struct CategoryAdvice {
    std::string_view name;
    std::string_view description;
    std::string_view recommendation;
};

CategoryAdvice findCategoryAdvice(std::string_view name)
{
    constexpr std::string_view directBufferAdvice
        = "Take a heap dump with \"jcmd PID GC.heap_dump heap.hprof\": gclens lists the direct buffers and "
          "what retains them. With -XX:MaxDirectMemorySize, a leak of direct buffers ends in an "
          "OutOfMemoryError instead of an OOM kill.";
    constexpr std::string_view classAdvice
        = "Look for generated classes or a class loader leak with \"jcmd PID VM.classloader_stats\", or in a "
          "heap dump. -XX:MaxMetaspaceSize limits this memory.";
    constexpr CategoryAdvice table[] = {
        {heapCategoryName, "Java objects, and free space that the JVM keeps", ""},
        {"Other", "direct buffers and Unsafe.allocateMemory", directBufferAdvice},
        {"Internal", "JVM internals and, on JDK 8, direct buffers", directBufferAdvice},
        {"Thread", "thread stacks",
         "Take three thread dumps with \"jcmd PID Thread.print\": gclens names the pool that grows. A "
         "smaller -Xss reduces the size of each stack."},
        {"Class", "class metadata", classAdvice},
        {"Metaspace", "class metadata", classAdvice},
        {"Code", "compiled code", "The code cache grows during warm-up, up to -XX:ReservedCodeCacheSize."},
        {"GC", "card tables, marking bitmaps and remembered sets",
         "This memory grows with the committed heap, so allow for it in the memory limit."},
        {"GCCardSet", "G1's remembered sets", "A larger -XX:G1HeapRegionSize reduces the remembered sets."},
        {"Symbol", "symbols and the table of interned strings",
         "Look for generated classes, and for calls of String.intern on unbounded data."},
        {"Compiler", "working memory of the JIT compilers", ""},
        {"Arena Chunk", "freed arena memory, mostly of the JIT compilers", ""},
        {"Object Monitors", "inflated monitors", "Look for code that synchronizes on very many objects."},
        {"Tracing", "JFR's buffers", ""},
        {"Shared class space", "the CDS archive", ""},
        {"Native Memory Tracking", "NMT's own overhead", ""},
    };
    const auto* entry = std::ranges::find(table, name, &CategoryAdvice::name);
    return entry == std::end(table) ? CategoryAdvice{} : *entry;
}

std::string formatCategoryName(const CategorySeries& category)
{
    const std::string_view description = describeCategory(category.name);
    return description.empty() ? category.name : fmt::format("{} ({})", category.name, description);
}

std::string recommendForCategory(const CategorySeries& category)
{
    const std::string_view recommendation = findCategoryAdvice(category.name).recommendation;
    return std::string(recommendation.empty() ? "Restart with -XX:NativeMemoryTracking=detail. \"jcmd PID "
                                                "VM.native_memory detail.diff\" then names the call sites."
                                              : recommendation);
}

std::optional<Finding> detectGrowth(const UsageSeries& series)
{
    constexpr Bytes minGrowth = mebibytes(64);
    const CategorySeries* category = findLargestCategory(series, &CategorySeries::getGrowth);
    if (!category || !(category->getGrowth() >= minGrowth || series.nonHeap.getGrowth() >= minGrowth))
        return std::nullopt;
    const Bytes growth = category->getGrowth();
    const std::vector<Bytes>& sizes = category->committed;
    Finding finding{
        .id = growthId,
        .severity = Severity::Warning,
        .title = fmt::format("Native memory growth: {} grew by {}", formatCategoryName(*category),
                             formatBytes(growth)),
        .detail = fmt::format(
            "Its committed size rose from {} to {} {}. All memory outside the heap went from {} to {}. -Xmx "
            "does not limit it, and a GC log does not show it.",
            formatBytes(sizes.front()), formatBytes(sizes.back()),
            series.startsAtBaseline ? "since the baseline" : fmt::format("over {} summaries", sizes.size()),
            formatBytes(series.nonHeap.committed.front()), formatBytes(series.nonHeap.getCommitted())),
        .recommendation = recommendForCategory(*category),
        .evidence = {category->evidence}};
    // NMT has no timestamps, so a plateau has to span the second half of enough snapshots.
    if (sizes.size() >= 4 && sizes.back() - sizes[(sizes.size() - 1) / 2] < growth * 0.02) {
        finding.severity = Severity::Note;
        finding.detail += " It has levelled off, as it does after warm-up.";
    }
    return finding;
}

std::optional<Finding> detectMemoryLimit(const UsageSeries& series, const JvmMemory& jvm)
{
    const Bytes committed = series.total.getCommitted() - series.getOverstatedStackSize();
    const Bytes nonHeap = series.nonHeap.getCommitted() - series.getOverstatedStackSize();
    const CategorySeries* heap = series.findCategory(heapCategoryName);
    // ZGC reserves at least 16 times its max heap size.
    const Bytes maxHeap
        = jvm.maxHeap.valueOr(heap && heap->reserved < jvm.memoryLimit * 2 ? heap->reserved : Bytes());
    Finding finding{.id = limitId,
                    .severity = Severity::Warning,
                    .title = {},
                    .detail = describeFootprint(series),
                    .recommendation = {},
                    .evidence = {series.total.evidence}};
    if (committed >= jvm.memoryLimit * 0.9) {
        finding.severity = Severity::Critical;
        finding.title = fmt::format(
            "The JVM has committed {} of its {} memory limit, with {} outside the heap",
            formatPercent(committed / jvm.memoryLimit), formatBytes(jvm.memoryLimit), formatBytes(nonHeap));
    } else if (maxHeap + nonHeap > jvm.memoryLimit) {
        finding.title = fmt::format("A max heap of {} plus {} outside the heap exceeds the {} memory limit",
                                    formatBytes(maxHeap), formatBytes(nonHeap), formatBytes(jvm.memoryLimit));
    } else if (!jvm.memoryLimit.hasValue() && nonHeap >= mebibytes(256) && nonHeap >= committed * 0.4) {
        finding.severity = Severity::Note;
        finding.title
            = fmt::format("{} of the JVM's memory is outside the heap", formatPercent(nonHeap / committed));
    } else {
        return std::nullopt;
    }
    finding.detail += " A container's limit applies to the whole process, so the kernel can kill the JVM "
                      "(exit code 137) without an OutOfMemoryError";
    finding.detail += jvm.usedHeap < maxHeap * 0.8
        ? fmt::format(", although only {} of the {} heap was last in use.", formatBytes(jvm.usedHeap),
                      formatBytes(maxHeap))
        : ", however much of the heap is free.";
    if (series.getOverstatedStackSize() > committed * 0.01)
        finding.detail
            += fmt::format(" This JVM counts whole thread stacks as committed, so {} of them is disregarded.",
                           formatBytes(series.getOverstatedStackSize()));
    finding.recommendation
        = fmt::format("Keep the memory limit at least {} above -Xmx, or reduce the memory outside the heap.",
                      formatBytes(sizing::addNativeMemoryMargin(nonHeap)));
    if (const CategorySeries* largest = findLargestCategory(series, &CategorySeries::getCommitted))
        finding.recommendation += ' ' + recommendForCategory(*largest);
    return finding;
}

} // namespace

const CategorySeries* findLargestCategory(const UsageSeries& series, Bytes (CategorySeries::*getSize)() const)
{
    const CategorySeries* largest = nullptr;
    for (const CategorySeries& category : series.categories) {
        if (category.name != heapCategoryName
            && (category.*getSize)() > (largest ? (largest->*getSize)() : Bytes(0)))
            largest = &category;
    }
    return largest;
}

std::string describeFootprint(const UsageSeries& series)
{
    const CategorySeries* largest = findLargestCategory(series, &CategorySeries::getCommitted);
    std::string text = fmt::format("The JVM has committed {}", formatBytes(series.total.getCommitted()));
    if (series.nonHeap.getCommitted().hasValue())
        text += fmt::format(": {} for the heap and {} outside it",
                            formatBytes(series.total.getCommitted() - series.nonHeap.getCommitted()),
                            formatBytes(series.nonHeap.getCommitted()));
    if (largest)
        text += fmt::format(", of which {} is {}", formatBytes(largest->getCommitted()),
                            formatCategoryName(*largest));
    return text + '.';
}

Diagnosis diagnoseUsage(const UsageSeries& series, const JvmMemory& jvm)
{
    Diagnosis diagnosis;
    const auto skipRule = [&](std::string_view id, const char* description) {
        diagnosis.skippedRuleIds.push_back(id);
        diagnosis.skippedChecks.emplace_back(description);
    };
    if (series.labels.size() < 2)
        skipRule(growthId, "native memory growth (one summary; take another later)");
    if (!jvm.memoryLimit.hasValue())
        skipRule(limitId, "the memory limit (not in the input; specify it with --memory-limit)");
    for (const std::optional<Finding>& finding : {detectMemoryLimit(series, jvm), detectGrowth(series)}) {
        if (finding)
            diagnosis.findings.push_back(*finding);
    }
    diagnosis.findings = groupByRootCause(std::move(diagnosis.findings));
    diagnosis.verdict = joinProblemTitles(diagnosis);
    if (diagnosis.verdict.empty())
        diagnosis.verdict = describeFootprint(series);
    return diagnosis;
}

std::vector<std::string_view> getUsageFindingIds()
{
    return {growthId, limitId};
}

std::string_view describeCategory(std::string_view name)
{
    return findCategoryAdvice(name).description;
}

} // namespace gclens::nmt
