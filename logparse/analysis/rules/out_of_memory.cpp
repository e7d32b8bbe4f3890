#include "core/formatting.h"
#include "logparse/analysis/advice/advice.h"
#include "logparse/analysis/event_explanation.h"
#include "logparse/analysis/rules/gc_rule.h"
#include "logparse/analysis/rules/metaspace_advice.h"
#include "logparse/analysis/wall_clock.h"

#include <fmt/format.h>

namespace gclens::rules {
namespace {

struct ErrorCategory {
    std::string_view messageSubstring;
    std::string_view explanation;
    std::string_view recommendation;
};

ErrorCategory classifyError(std::string_view message)
{
    const std::string_view arrayExplanation
        = "The requested array length exceeds the JVM limit of about two billion "
          "elements, regardless of heap size.";
    const std::string_view arrayRecommendation
        = "The error's stack trace identifies the allocation site. The usual cause "
          "is unbounded buffer doubling, or a length read from corrupt input.";
    const std::string_view nativeExplanation
        = "The OS refused a native memory allocation. The Java heap is not "
          "exhausted, and a larger heap leaves less native memory.";
    const std::string_view nativeRecommendation = "Compare the size of the process with the memory of the "
                                                  "host or container, and with ulimit -v. Native "
                                                  "memory tracking shows what the JVM itself allocates.";

    const ErrorCategory categories[] = {
        {"Java heap space", "A heap allocation failed even after a Full GC.", ""},
        {"C heap space", nativeExplanation, nativeRecommendation},
        {"swap space", nativeExplanation, nativeRecommendation},
        {gcLockerFailureMessage,
         "The JVM abandoned an allocation because threads in JNI critical sections kept blocking the GC that "
         "it "
         "needed. That normally throws \"OutOfMemoryError: Java heap space\", even if most of the heap is "
         "garbage.",
         "Allow more retries, or reduce the concurrency of JNI calls such as compression. From JDK 22, G1 "
         "pins "
         "regions instead of blocking GCs."},
        {"GC overhead",
         "The GC overhead limit was exceeded: the JVM spent 98 % of its time in GC and reclaimed under 2 % "
         "of the heap. The heap is exhausted; disabling the check only changes the error message.",
         ""},
        {"Metaspace",
         "Class metadata reached -XX:MaxMetaspaceSize. Metaspace is native memory, so raising -Xmx does not "
         "help.",
         ""},
        {"Compressed class",
         "Class metadata reached -XX:CompressedClassSpaceSize. The compressed class space is native memory, "
         "so raising -Xmx does not help.",
         "Raise that limit if the application legitimately loads that many classes. Otherwise, look for a "
         "class loader leak."},
        {"PermGen",
         "Class metadata and interned strings reached the permanent generation limit (MaxPermSize, up to JDK "
         "7). Raising -Xmx does not help.",
         ""},
        {"irect buffer",
         "Direct byte buffers, which are off-heap, reached -XX:MaxDirectMemorySize (by default equal to "
         "-Xmx).",
         "Look for a direct buffer leak, or raise that limit. Direct memory is freed only when a GC finds "
         "the buffer unreachable, so do not disable System.gc(), which the JDK calls for that purpose."},
        {"native thread",
         "The OS could not create another native thread. The heap is not the cause, and a larger heap leaves "
         "less native memory for thread stacks.",
         "Check the thread count with \"jstack PID\": thousands of threads indicate an unbounded thread "
         "pool. Otherwise, raise the process limit (ulimit -u, or the container's pids limit)."},
        {"array size", arrayExplanation, arrayRecommendation},
        {"Required array length", arrayExplanation, arrayRecommendation},
        {"exceeds implementation limit", arrayExplanation, arrayRecommendation},
    };

    for (const ErrorCategory& category : categories) {
        if (message.contains(category.messageSubstring))
            return category;
    }
    return {"",
            "The message names no JVM memory pool, so native memory was exhausted or a library reached its "
            "own limit.",
            "The error's stack trace identifies the allocation site."};
}

GcFinding makeStackOverflowFinding(const RuleContext& context, EventIndexSpan errors)
{
    GcFinding finding{
        {.severity = Severity::Note,
         .title = formatCount(errors.size(), "StackOverflowError") + " (not a heap problem)",
         .detail
         = "A thread's call depth exceeded its stack size. Thread stacks are off-heap and unrelated to GC.",
         .recommendation
         = "Look for repeating frames in the stack trace: the cause is almost always infinite recursion. If "
           "the call depth is intended, increase the thread stack size with -Xss."}};
    finding.events = context.findLongestEvents(errors);
    return finding;
}

} // namespace

RuleResult detectOutOfMemory(const RuleContext& context)
{
    const std::vector<EventIndex> errors
        = filterEvents(context.view.getEventsOfKind(EventKind::OutOfMemory),
                       [&](EventIndex row) { return !isOutsideAllRuns(context.log, row); });
    if (errors.empty()) {
        const EventIndexSpan overflows = context.view.getEventsOfKind(EventKind::StackOverflow);
        return overflows.empty() ? RuleResult(NoFinding{}) : makeStackOverflowFinding(context, overflows);
    }
    // The first error with a message is the root cause; later errors may be secondary failures.
    const auto firstWithMessage = std::ranges::find_if(
        errors, [&](EventIndex row) { return !context.log.getCauseText(row).empty(); });
    const std::string_view message
        = firstWithMessage == errors.end() ? "" : context.log.getCauseText(*firstWithMessage);
    const ErrorCategory category = classifyError(message);

    GcFinding finding{
        {.severity = Severity::Critical,
         .title = fmt::format("OutOfMemoryError{}{}", message.empty() ? "" : ": ", message),
         .detail
         = std::string(message.empty() ? "The error has no message, so the exhausted memory pool is unknown."
                                       : category.explanation),
         .recommendation = std::string(category.recommendation)}};
    finding.events = context.findLongestEvents(errors);
    finding.affectedEvents = {firstWithMessage == errors.end() ? errors.front() : *firstWithMessage};
    appendSentence(finding.detail,
                   fmt::format("The error {} {}.",
                               errors.size() > 1
                                   ? fmt::format("is logged {} times, first", formatCount(errors.size()))
                                   : "occurred",
                               formatEventTime(context.log, errors.front())));
    if (category.messageSubstring == "Metaspace" || category.messageSubstring == "PermGen") {
        recommendLargerMetaspace(context, finding);
    } else if (category.messageSubstring == gcLockerFailureMessage) {
        finding.title = "Allocation failure: " + std::string(message);
        finding.flags = {"-XX:+UnlockDiagnosticVMOptions", "-XX:GCLockerRetryAllocationCount=100"};
        // A full heap needs a GC for every allocation, so the GCLocker is then only the trigger.
        if (const std::vector<EventIndex> heapErrors = context.findOutOfMemoryErrors(MemoryPool::Heap);
            !heapErrors.empty())
            finding.affectedEvents = {heapErrors.front()};
    } else if (category.recommendation.empty()) {
        appendSentence(finding.detail, formatHeadroom(context));
        recommendLargerHeap(context, finding);
        appendSentence(finding.recommendation,
                       "If a larger heap only delays the error, the cause is a memory leak.");
        recommendHeapDump(context, finding);
    }
    return finding;
}

} // namespace gclens::rules
