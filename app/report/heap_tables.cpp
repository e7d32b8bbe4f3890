#include "app/report/heap_tables.h"

#include "app/report/heap_report.h"
#include "app/report/tables.h"
#include "core/formatting.h"

#include <QString>
#include <fmt/core.h>

namespace gclens {
namespace {

using heapdump::HeapDump;
using heapdump::noObject;
using heapdump::ObjectIndex;

constexpr std::size_t maxDumpRowCount = 10;

template <typename Entry>
std::span<const Entry> takeFirstEntries(const std::vector<Entry>& entries,
                                        std::size_t maxCount = maxDumpRowCount)
{
    return std::span(entries).first(std::min(entries.size(), maxCount));
}

TextTable::Cell makeSizeCell(std::int64_t byteCount)
{
    return makeCell(Bytes(byteCount));
}

TextTable::Cell makeRetainedCell(const HeapDump& dump, ObjectIndex object)
{
    return object == noObject ? TextTable::Cell{"", 0}
                              : makeSizeCell(dump.dominators.getRetainedSize(object));
}

TextTable::Cell makeIdCell(const HeapDump& dump, ObjectIndex object)
{
    return {object == noObject ? "" : fmt::format("{:#x}", dump.graph.getId(object))};
}

template <typename Unit>
TextTable::Cell makeSignedCell(std::int64_t delta)
{
    return {(delta > 0       ? "+"
                 : delta < 0 ? "-"
                             : "")
                + makeCell(Unit(std::abs(delta))).text,
            static_cast<double>(delta)};
}

/// Keeps a text from the dump within one line of a table.
std::string quoteText(const std::string& text)
{
    constexpr qsizetype maxLength = 70;
    QString line = QString::fromStdString(text);
    const bool isShortened = line.size() > maxLength;
    line.truncate(isShortened && line[maxLength].isLowSurrogate() ? maxLength - 1 : maxLength);
    return '"' + line.replace(u'\n', QStringLiteral("\\n")).toStdString() + (isShortened ? "\"..." : "\"");
}

std::string describeObject(const HeapDump& dump, ObjectIndex object)
{
    return (dump.graph.isClassObject(object) ? "class " : "") + dump.graph.getDisplayClassName(object);
}

std::string formatFrame(const heapdump::StackFrame& frame)
{
    const std::string location = frame.isNative ? "native"
        : frame.lineNumber                      ? fmt::format("{}:{}", frame.sourceFile, *frame.lineNumber)
                                                : frame.sourceFile;
    return location.empty() ? frame.method : fmt::format("{} ({})", frame.method, location);
}

std::vector<const heapdump::JavaThread*> listThreadsBySize(const HeapDump& dump)
{
    std::vector<const heapdump::JavaThread*> threads;
    for (const heapdump::JavaThread& thread : dump.graph.getThreads()) {
        if (thread.object != noObject)
            threads.push_back(&thread);
    }
    std::ranges::stable_sort(threads, std::greater(), [&](const heapdump::JavaThread* thread) {
        return dump.dominators.getRetainedSize(thread->object);
    });
    return threads;
}

} // namespace

TextTable buildDumpHistogramTable(const heapdump::HeapHistogram& histogram)
{
    TextTable table{{"Shallow", "Instances", "Class"}};
    for (const heapdump::ClassIndex index : listClassesBySize(histogram)) {
        const heapdump::JavaClass& javaClass = histogram.classes[index];
        table.rows.push_back({makeSizeCell(javaClass.shallowBytes),
                              makeCell(Count(javaClass.instanceCount)),
                              {javaClass.name}});
    }
    return table;
}

TextTable buildPathTable(const HeapDump& dump, const heapdump::RootPath& path)
{
    TextTable table{{"Retained", "Id", "Object", "Reference"}};
    for (const heapdump::PathStep& step : path.steps) {
        if (step.omittedCount > 0)
            table.rows.push_back({{}, {}, {fmt::format("({} more)", formatCount(step.omittedCount))}, {}});
        const bool isRoot = table.rows.empty();
        table.rows.push_back({makeRetainedCell(dump, step.object),
                              makeIdCell(dump, step.object),
                              {describeObject(dump, step.object)
                               + (isRoot && path.threadName ? ' ' + quoteText(*path.threadName) : "")},
                              {isRoot && path.method ? "a local variable in " + *path.method
                                                     : (step.isStatic ? "static " : "") + step.field}});
    }
    return table;
}

TextTable buildClassChangeTable(const heapdump::HeapDifference& difference)
{
    TextTable table{{"Shallow", "Retained", "Instances", "Class"}};
    const std::vector<heapdump::ClassChange>& changes = difference.changes;
    for (std::size_t index = 0; index < changes.size(); ++index) {
        const heapdump::ClassChange& change = changes[index];
        if (change.shallowBytesDelta > 0
                ? index < maxDumpRowCount
                : change.shallowBytesDelta < 0 && index + maxDumpRowCount / 2 >= changes.size())
            table.rows.push_back({makeSignedCell<Bytes>(change.shallowBytesDelta),
                                  makeSignedCell<Bytes>(change.retainedBytesDelta),
                                  makeSignedCell<Count>(change.instanceCountDelta),
                                  {change.name}});
    }
    return table;
}

TextTable buildDumpOverviewTable(const HeapDump& dump)
{
    const heapdump::HeapHistogram& histogram = dump.getHistogram();
    const heapdump::ReachabilityTotals& totals = dump.reachability;
    const heapdump::ObjectLayout& layout = histogram.layout;
    TextTable table;
    const auto addRow = [&](const char* label, std::int64_t byteCount, std::int64_t objectCount) {
        table.rows.push_back(
            {{label},
             {fmt::format("{} in {}", formatBytes(Bytes(byteCount)), formatCount(objectCount, "object"))}});
    };
    addRow("Strongly reachable", dump.getStronglyReachableBytes(),
           histogram.objectCount - totals.weaklyReachableCount - totals.unreachableCount);
    addRow("Softly or weakly reachable", totals.weaklyReachableBytes, totals.weaklyReachableCount);
    addRow("Unreachable", totals.unreachableBytes, totals.unreachableCount);
    table.rows.push_back(
        {{"Object layout"},
         {fmt::format("{}-byte headers, {}-byte references, {}-byte alignment{}", layout.headerSize,
                      layout.referenceSize, layout.alignment, layout.isInferred ? "" : " (assumed)")}});
    if (histogram.dumpTime.hasValue())
        table.rows.push_back({{"Taken at"}, {formatDate(histogram.dumpTime) + " UTC"}});
    return table;
}

TextTable buildDumpClassTable(const HeapDump& dump)
{
    TextTable table{{"Shallow", "Retained", "Instances", "Class"}};
    for (const heapdump::ClassIndex index :
         takeFirstEntries(listClassesBySize(dump.getHistogram()), 2 * maxDumpRowCount)) {
        const heapdump::JavaClass& javaClass = dump.graph.getClasses()[index];
        table.rows.push_back({makeSizeCell(javaClass.shallowBytes),
                              makeSizeCell(dump.dominators.getClassRetainedSize(index)),
                              makeCell(Count(javaClass.instanceCount)),
                              {javaClass.name}});
    }
    return table;
}

TextTable buildDominatorTable(const HeapDump& dump)
{
    TextTable table{{"Retained", "Id", "Object"}};
    for (const ObjectIndex object : dump.dominators.findLargestChildren(noObject, maxDumpRowCount))
        table.rows.push_back(
            {makeRetainedCell(dump, object), makeIdCell(dump, object), {describeObject(dump, object)}});
    return table;
}

TextTable buildDumpThreadTable(const HeapDump& dump)
{
    TextTable table{{"Retained", "Thread", "Top frame"}};
    for (const heapdump::JavaThread* thread : takeFirstEntries(listThreadsBySize(dump))) {
        table.rows.push_back({makeRetainedCell(dump, thread->object),
                              {quoteText(thread->name)},
                              {thread->frames.empty() ? "" : thread->frames.front().method}});
    }
    return table;
}

TextTable buildLargestStackTable(const HeapDump& dump)
{
    constexpr std::size_t maxFrameCount = 50;
    TextTable table{{"Frame", "Largest local variable", "Retained"}};
    const std::vector<const heapdump::JavaThread*> threads = listThreadsBySize(dump);
    if (threads.empty()
        || 100 * dump.dominators.getRetainedSize(threads.front()->object) < dump.getStronglyReachableBytes())
        return table;
    for (const heapdump::StackFrame& frame : takeFirstEntries(threads.front()->frames, maxFrameCount)) {
        const auto getSize = [&](ObjectIndex object) { return dump.dominators.getRetainedSize(object); };
        const ObjectIndex local
            = frame.locals.empty() ? noObject : std::ranges::max(frame.locals, {}, getSize);
        table.rows.push_back({{formatFrame(frame)},
                              {local == noObject ? "" : describeObject(dump, local)},
                              makeRetainedCell(dump, local)});
    }
    return table;
}

TextTable buildClassLoaderTable(const HeapDump& dump)
{
    TextTable table{{"Classes", "Instances", "Retained", "Id", "Loader"}};
    for (const heapdump::ClassLoader& loader : takeFirstEntries(dump.classLoaders)) {
        table.rows.push_back({makeCell(Count(loader.classCount)),
                              makeCell(Count(loader.instanceCount)),
                              makeRetainedCell(dump, loader.object),
                              makeIdCell(dump, loader.object),
                              {loader.name}});
    }
    return table;
}

TextTable buildDuplicateClassTable(const HeapDump& dump)
{
    TextTable table{{"Definitions", "Class"}};
    for (const heapdump::DuplicateClass& duplicate : takeFirstEntries(dump.duplicateClasses))
        table.rows.push_back({makeCell(Count(duplicate.classes.size())), {duplicate.name}});
    return table;
}

TextTable buildWasteTable(const HeapDump& dump)
{
    const heapdump::Waste& waste = dump.waste;
    TextTable table{{"Wasted", "Kind", "Largest part"}};
    const auto addRow = [&]<typename Entry>(const char* kind, const heapdump::WasteList<Entry>& list,
                                            const auto& describeEntry) {
        if (list.entries.empty())
            return;
        const Entry& entry = list.entries.front();
        table.rows.push_back({makeSizeCell(list.wastedBytes),
                              {kind},
                              {fmt::format("{} in {} {}", formatBytes(Bytes(entry.wastedBytes)),
                                           formatCount(entry.count), describeEntry(entry))}});
    };
    const auto describeClass = [&](const heapdump::ClassWaste& entry) {
        return "of " + dump.graph.getClasses()[entry.classIndex].name;
    };
    addRow("Duplicate strings", waste.duplicateStrings, [](const heapdump::DuplicateString& entry) {
        return "copies of " + formatCount(entry.length, "character");
    });
    addRow("Duplicate arrays", waste.duplicateArrays, [&](const heapdump::DuplicateArray& entry) {
        return fmt::format("copies of a {} of length {}", dump.graph.getClass(entry.array).name,
                           dump.graph.getArrayLength(entry.array));
    });
    addRow("Empty collections", waste.emptyCollections, describeClass);
    addRow("Sparse collections", waste.sparseCollections, describeClass);
    addRow("Boxed values", waste.boxedValues, describeClass);
    return table;
}

TextTable buildDuplicateStringTable(const HeapDump& dump)
{
    TextTable table{{"Wasted", "Copies", "Value"}};
    for (const heapdump::DuplicateString& entry : takeFirstEntries(dump.waste.duplicateStrings.entries))
        table.rows.push_back(
            {makeSizeCell(entry.wastedBytes), makeCell(Count(entry.count)), {quoteText(entry.value)}});
    return table;
}

TextTable buildDirectBufferTable(const HeapDump& dump)
{
    TextTable table{{"Capacity", "Buffers", "Kind", "Held by"}};
    for (const heapdump::DirectBufferGroup& group : takeFirstEntries(dump.directBuffers)) {
        table.rows.push_back({makeSizeCell(group.capacityBytes),
                              makeCell(Count(group.count)),
                              {group.isMapped ? "mapped file" : "native memory"},
                              {group.owner}});
    }
    return table;
}

} // namespace gclens
