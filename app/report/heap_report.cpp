#include "app/report/heap_report.h"

#include "app/report/heap_tables.h"
#include "core/formatting.h"
#include "workspace/importers/heap_dump_importer.h"

#include <fmt/core.h>

namespace gclens {
namespace {

std::string describeDump(const heapdump::HeapHistogram& histogram)
{
    return fmt::format("{}heap dump, {}, {}", histogram.isTruncated ? "truncated " : "",
                       formatCount(histogram.objectCount, "object"),
                       formatBytes(Bytes(histogram.shallowBytes)));
}

ReportSection buildSuspectSection(const heapdump::HeapDump& dump, std::span<const heapdump::Suspect> suspects)
{
    constexpr std::size_t maxSuspectCount = 10;
    ReportSection section{suspects.empty() ? "" : "Suspects"};
    for (const heapdump::Suspect& suspect : suspects.first(std::min(suspects.size(), maxSuspectCount))) {
        section.blocks.emplace_back(ReportParagraph{.text = heapdump::describeSuspect(dump, suspect) + '.'});
        section.blocks.emplace_back(buildPathTable(dump, suspect.path));
    }
    return section;
}

void addDumpTable(std::vector<ReportSection>& sections, std::string title, TextTable table)
{
    if (!table.rows.empty())
        sections.push_back({std::move(title), {std::move(table)}});
}

} // namespace

std::vector<heapdump::ClassIndex> listClassesBySize(const heapdump::HeapHistogram& histogram)
{
    std::vector<heapdump::ClassIndex> indexes;
    for (heapdump::ClassIndex index = 0; index < histogram.classes.size(); ++index) {
        if (histogram.classes[index].instanceCount > 0)
            indexes.push_back(index);
    }
    std::ranges::stable_sort(indexes, std::greater(), [&](heapdump::ClassIndex index) {
        return histogram.classes[index].shallowBytes;
    });
    return indexes;
}

Report buildHistogramReport(const heapdump::HeapHistogram& histogram)
{
    return {fmt::format("{}: {}", histogram.file.getName(), describeDump(histogram)),
            {{"", {buildDumpHistogramTable(histogram)}}}};
}

Report buildHeapReport(const heapdump::HeapDump& dump, const heapdump::HeapDifference* difference)
{
    const Diagnosis diagnosis = heapdump::diagnoseDump(dump, difference);
    Report report{
        fmt::format("{}: {}", dump.getHistogram().file.getName(), describeDump(dump.getHistogram())),
        {{"", {ReportParagraph{.text = diagnosis.verdict, .style = ReportParagraph::Style::Headline}}},
         buildFindingSection(diagnosis)}};
    std::vector<ReportSection>& sections = report.sections;
    sections.push_back(buildSuspectSection(dump, difference ? difference->suspects : dump.suspects));
    if (difference)
        addDumpTable(sections, "Changes since the baseline", buildClassChangeTable(*difference));
    addDumpTable(sections, "Heap", buildDumpOverviewTable(dump));
    addDumpTable(sections, "Largest classes", buildDumpClassTable(dump));
    addDumpTable(sections, "Largest top-level dominators", buildDominatorTable(dump));
    addDumpTable(sections, "Threads", buildDumpThreadTable(dump));
    addDumpTable(sections, "Stack of the largest thread", buildLargestStackTable(dump));
    addDumpTable(sections, "Class loaders", buildClassLoaderTable(dump));
    addDumpTable(sections, "Duplicate classes", buildDuplicateClassTable(dump));
    addDumpTable(sections, "Waste", buildWasteTable(dump));
    addDumpTable(sections, "Duplicate strings", buildDuplicateStringTable(dump));
    addDumpTable(sections, "Direct buffers", buildDirectBufferTable(dump));
    return report;
}

ArtifactDigest buildDumpDigest(const heapdump::HeapDump& dump, DumpContents contents)
{
    ArtifactDigest digest{.description = describeDump(dump.getHistogram()),
                          .diagnosis = heapdump::diagnoseDump(dump),
                          .sections = {buildSuspectSection(dump, dump.suspects)},
                          .json = formatDumpDigestJson(dump, contents),
                          .warnings = dump.graph.getWarnings()};
    digest.dumpFacts = std::make_shared<DumpFacts>(collectDumpFacts(dump));
    digest.isComplete = !digest.diagnosis.find("truncated-dump");
    std::vector<ReportSection>& sections = digest.sections;
    addDumpTable(sections, "Heap", buildDumpOverviewTable(dump));
    addDumpTable(sections, "Largest classes", buildDumpClassTable(dump));
    addDumpTable(sections, "Waste", buildWasteTable(dump));
    if (contents == DumpContents::Included)
        addDumpTable(sections, "Duplicate strings", buildDuplicateStringTable(dump));
    addDumpTable(sections, "Direct buffers", buildDirectBufferTable(dump));
    return digest;
}

ReadDumpResult readDump(const HeapDumpArtifact& artifact, bool isHistogramOnly, const DigestContext& context)
{
    heapdump::LoadProgress progress;
    const heapdump::LoadContext loadContext{context.stop, &progress};
    ReadDumpResult result;
    context.runWithProgress(
        [&] {
            result.histogram = heapdump::readHistogram(artifact.openFile(loadContext), loadContext);
            result.dump = isHistogramOnly ? nullptr : heapdump::analyseDump(result.histogram, loadContext);
        },
        [&] {
            return fmt::format("{:.0f} %: {}", 100 * progress.getRatio(), getStageLabel(progress.getStage()));
        });
    return result;
}

extern constexpr ArtifactReporter heapDumpReporter{
    .kind = "heap-dump",
    .label = "heap dump",
    .format = "hprof",
    .jsonArrayField = "heap_dumps",
    .listFindingIds = heapdump::getDumpFindingIds,
    .buildDigest =
        [](const Artifact& artifact, const DigestContext& context) {
            return buildDumpDigest(
                *readDump(dynamic_cast<const HeapDumpArtifact&>(artifact), false, context).dump,
                context.contents);
        },
};

} // namespace gclens
