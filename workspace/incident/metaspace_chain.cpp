#include "core/formatting.h"
#include "live/capture.h"
#include "workspace/importers/heap_dump_importer.h"
#include "workspace/incident/chain_builder.h"

#include <fmt/core.h>

// From the growth of Metaspace to the class loaders, and to the field that holds them.
namespace gclens {

void addClassLoaderLink(ChainBuilder& builder)
{
    const DiagnosedArtifact* dump = builder.process.findArtifact<HeapDumpArtifact>();
    if (!dump || !dump->dumpFacts) {
        builder.requestCapture(live::CaptureKind::HeapDump, "To name the class loader and what holds it");
        return;
    }
    const DumpFacts& facts = *dump->dumpFacts;
    const Finding* finding = dump->diagnosis.find("class-loader-leak");
    const auto formatClassCount
        = [](Count count) { return formatCount(count) + (count == 1 ? " class" : " classes"); };
    if (!facts.classLoaders || (!finding && facts.classLoaders->classCount < facts.classCount * 0.05)) {
        builder.addFact(*dump, "class-loader-leak",
                        fmt::format("The JDK's own class loaders define nearly all {}.",
                                    formatClassCount(facts.classCount)),
                        {});
        return;
    }
    const DumpFacts::Group& loaders = *facts.classLoaders;
    const std::string text = fmt::format("{} holds {} of class {}, with {} of the {}.", loaders.owner,
                                         formatCount(loaders.count, "class loader"), loaders.className,
                                         formatCount(loaders.classCount), formatClassCount(facts.classCount));
    if (finding)
        builder.addLink({finding, dump}, text);
    else
        builder.addFact(*dump, "class-loader-leak", text, {});
    builder.chain.recommendation = loaders.count > 1
        ? fmt::format("Remove the reference from {} when a loader is no longer used, so that the JVM can "
                      "unload its classes.",
                      loaders.owner)
        : fmt::format("Reuse the classes that {} defines, or raise the Metaspace limit if all are needed.",
                      loaders.className);
    // The loaders also retain heap objects.
    if (!facts.suspects.empty() && facts.suspects.front().owner == loaders.owner)
        builder.coverFinding(builder.findProblem("heap-leak").origin == dump
                                 ? builder.findProblem("heap-leak")
                                 : SourcedFinding());
}

void buildMetaspaceChain(ChainBuilder& builder)
{
    const SourcedFinding leak = builder.findLogProblem("metaspace-leak");
    const std::vector<SourcedFinding> errors = builder.listErrors(ExhaustedMemory::Metaspace);
    const SourcedFinding fullGcs = builder.findLogProblem("metaspace-gc");
    const std::string_view poolName
        = builder.process.run ? builder.process.run->getRun().jvm.getMetaspaceName() : "Metaspace";

    if (leak)
        builder.addLink(leak,
                        fmt::format("{} {}{}.", poolName,
                                    builder.describeLeak(*leak.finding, MemoryPool::Metaspace),
                                    errors.empty() ? "" : ", and ran out" + builder.formatErrorTime(errors)));
    else if (!errors.empty())
        builder.addLink(errors.front(), builder.describeErrors(poolName, errors));
    else if (fullGcs && fullGcs->severity == Severity::Critical)
        builder.addLink(fullGcs, fullGcs->title + '.');
    else if (!builder.findProblem("class-loader-leak"))
        return;
    addClassLoaderLink(builder);
    builder.coverFinding(fullGcs);
    std::ranges::for_each(errors, std::bind_front(&ChainBuilder::coverFinding, &builder));
    if (leak)
        builder.addConsequences(leak, findFirstEvent(leak));
}

} // namespace gclens
