#include "core/formatting.h"
#include "jvmreports/oom_kill.h"
#include "live/capture.h"
#include "workspace/importers/heap_dump_importer.h"
#include "workspace/importers/native_memory_importer.h"
#include "workspace/incident/chain_builder.h"

#include <fmt/core.h>

// From a killed container to the native memory category that grew, and to what holds that memory.
namespace gclens {
namespace {

/// `size` is what has to be explained, and may be unknown.
void addDirectBufferLink(ChainBuilder& builder, Bytes size)
{
    const DiagnosedArtifact* dump = builder.process.findArtifact<HeapDumpArtifact>();
    if (!dump || !dump->dumpFacts) {
        builder.requestCapture(live::CaptureKind::HeapDump,
                               "To name the field that holds the direct buffers");
        return;
    }
    const std::optional<DumpFacts::Group>& buffers = dump->dumpFacts->directBuffers;
    if (!buffers || buffers->size < size * 0.25)
        return;
    const std::string text
        = fmt::format("{} holds {} with {}.", buffers->owner, formatCount(buffers->count, "direct buffer"),
                      formatBytes(buffers->size));
    if (const Finding* finding = dump->diagnosis.find("direct-buffers"))
        builder.addLink({finding, dump}, text);
    else
        builder.addFact(*dump, "direct-buffers", text, {});
    builder.chain.recommendation = fmt::format(
        "Remove the buffers from {} when they are no longer needed, or reuse them. "
        "With -XX:MaxDirectMemorySize, such growth ends in an OutOfMemoryError instead of an OOM kill.",
        buffers->owner);
}

void addThreadLink(ChainBuilder& builder)
{
    if (const SourcedFinding leak = builder.findProblem("thread-leak", Severity::Note)) {
        builder.addLink(leak, leak->title + '.');
        builder.chain.recommendation = leak->recommendation;
    } else {
        builder.requestCapture(live::CaptureKind::Threads, "To name the thread pool that grows");
    }
}

void addCategoryLinks(ChainBuilder& builder, const DiagnosedArtifact& origin, SourcedFinding growth)
{
    const nmt::UsageSeries& series = static_cast<const NativeMemoryArtifact&>(*origin.artifact).series;
    const auto getSize = growth ? &nmt::CategorySeries::getGrowth : &nmt::CategorySeries::getCommitted;
    const nmt::CategorySeries* category = nmt::findLargestCategory(series, getSize);
    if (growth)
        builder.addLink(growth, growth->title + '.');
    else
        builder.addFact(origin, {}, nmt::describeFootprint(series), {});
    if (!category || (!growth && category->getCommitted() < series.total.getCommitted() * 0.25))
        return;
    if (category->name == "Other" || category->name == "Internal")
        addDirectBufferLink(builder, (category->*getSize)());
    else if (category->name == "Thread")
        addThreadLink(builder);
    else if (category->name == "Class" || category->name == "Metaspace")
        addClassLoaderLink(builder);
}

} // namespace

void buildNativeMemoryChain(ChainBuilder& builder)
{
    const SourcedFinding kill = builder.findProblem(oom_kill::findingId);
    const SourcedFinding limit = builder.findProblem("memory-limit");
    const std::vector<SourcedFinding> errors = builder.listErrors(ExhaustedMemory::Native);
    const bool hasSymptom = kill || limit || !errors.empty();
    const SourcedFinding growth
        = builder.findProblem("native-memory-growth", hasSymptom ? Severity::Note : Severity::Warning);
    if (!hasSymptom && !growth)
        return;
    builder.coverFinding(growth);
    for (const SourcedFinding symptom : {kill, errors.empty() ? SourcedFinding() : errors.front(), limit}) {
        if (symptom)
            builder.addLink(symptom, symptom->title + '.');
    }
    std::ranges::for_each(errors, std::bind_front(&ChainBuilder::coverFinding, &builder));
    builder.coverDuplicates(oom_kill::findingId);
    const std::string_view message = errors.empty() ? std::string_view() : errors.front()->title;
    if (message.contains("irect buffer"))
        addDirectBufferLink(builder, {});
    else if (message.contains("native thread"))
        addThreadLink(builder);
    else if (const DiagnosedArtifact* summary = builder.process.findArtifact<NativeMemoryArtifact>())
        addCategoryLinks(builder, growth ? *growth.origin : *summary, growth);
    else
        builder.requestCapture(live::CaptureKind::NativeMemory,
                               "To name the category of native memory that grows",
                               "twice, on a JVM that was started with -XX:NativeMemoryTracking=summary");
}

} // namespace gclens
