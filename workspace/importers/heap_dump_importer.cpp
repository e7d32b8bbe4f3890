#include "workspace/importers/heap_dump_importer.h"

#include "core/io/file_stream.h"
#include "heapdump/hprof/metadata.h"
#include "logparse/model/source_path.h"
#include "workspace/importer.h"

namespace gclens {
namespace {

/// A dump that is truncated within its compressed stream keeps the bytes before the error.
heapdump::DumpFile copyToTemporaryFile(const std::string& name, ByteStream& content,
                                       const std::stop_token& stop)
{
    Spool spool;
    std::string readError;
    try {
        spool.append(content, stop);
    } catch (const CorruptInputError& error) {
        readError = error.what();
    }
    return {name, spool.size(), spool.makeStreamFactory(0, spool.size()), readError};
}

bool isHeapDumpHeader(std::string_view header)
{
    return header.starts_with("JAVA PROFILE 1.");
}

heapdump::DumpFile extractDump(const std::string& path, const std::string& name,
                               const heapdump::LoadContext& context)
{
    context.startStage(heapdump::LoadStage::Extraction, 0);
    std::optional<heapdump::DumpFile> file;
    const auto extractIfSelected = [&](const TextSource& source, ByteStream& content) {
        if (source.name == name && isHeapDumpHeader(source.header)) {
            file = copyToTemporaryFile(name, content, context.stop);
            throw Cancelled(); // Ends the traversal, which would decompress the rest of an archive.
        }
        return false;
    };
    Progress progress;
    try {
        findSources({{path}}, SourceAccess::Streaming, progress, context.stop, extractIfSelected);
    } catch (const Cancelled&) {
        if (!file)
            throw;
        return *std::move(file);
    }
    throw InputError(path + " was replaced after it was opened.");
}

WallTime readDumpTime(const TextSource& source)
try {
    return heapdump::readFileHeader(heapdump::DumpFile::fromMemory(source.name, source.header)).dumpTime;
} catch (const InputError&) {
    return {}; // The analysis reports the error.
}

ArtifactList importHeapDump(const TextSource& source, const std::stop_token& stop)
{
    HeapDumpArtifact::FileOpener opener;
    if (source.isFile)
        opener = [path = source.name](const heapdump::LoadContext&) { return heapdump::DumpFile(path); };
    else if (const std::optional<std::string> path
             = source.open ? std::nullopt : findContainerFile(source.name))
        opener = std::bind_front(extractDump, *path, source.name);
    else
        opener = [file = copyToTemporaryFile(source.name, *source.open(0), stop)](
                     const heapdump::LoadContext&) { return file; };
    return {std::make_shared<HeapDumpArtifact>(source.name, std::move(opener), readDumpTime(source))};
}

} // namespace

// A dump's strings can resemble JVM output, so it must not reach the GC log parser.
extern constexpr Importer heapDumpImporter{
    .description = "a heap dump",
    .matchesHeader = isHeapDumpHeader,
    .readsContent = true,
    .extractsOnDemand = true,
    .importSource = importHeapDump,
};

ProcessIdentity HeapDumpArtifact::getIdentity() const
{
    return {.pid = findProcessId(getSourceFileName(getName())),
            .times = {{dumpTime}},
            .captureKind = CaptureMark::Kind::HeapDump,
            .isUtc = true};
}

HeapDumpList findHeapDumps(const ArtifactList& artifacts)
{
    HeapDumpList dumps;
    for (const auto& artifact : artifacts) {
        if (auto dump = std::dynamic_pointer_cast<const HeapDumpArtifact>(artifact))
            dumps.push_back(std::move(dump));
    }
    return dumps;
}

} // namespace gclens
