#include "heapdump/histogram.h"

#include "core/formatting.h"
#include "heapdump/hprof/class_table.h"
#include "heapdump/hprof/layout_inference.h"

#include <fmt/core.h>

#include <algorithm>

namespace gclens::heapdump {
namespace {

void addIntegrityWarnings(const FileScan& scan, HeapHistogram& histogram)
{
    const DumpFile& file = histogram.file;
    if (!file.getReadError().empty())
        histogram.warnings.push_back(fmt::format("Extraction ended with an error: {}.", file.getReadError()));
    if (scan.isTruncated) {
        histogram.warnings.push_back(
            fmt::format("The dump is truncated after {}. All values describe only that part.",
                        formatBytes(Bytes(static_cast<std::int64_t>(file.getSize())))));
    }
    if (const std::uint64_t byteCount = scan.contents.skippedByteCount; byteCount > 0) {
        histogram.warnings.push_back(fmt::format("The dump has corrupt or unknown records, so {} could not "
                                                 "be read. All values describe only the rest.",
                                                 formatBytes(Bytes(static_cast<std::int64_t>(byteCount)))));
    }
    histogram.isTruncated = scan.isTruncated || scan.contents.skippedByteCount > 0;
}

/// HotSpot writes UTF-16 strings in the byte order of its processor.
bool hasBigEndianStrings(const HeapHistogram& histogram)
{
    const ClassIndex index = histogram.findClass("java.lang.StringUTF16");
    return index != noClass
        && std::ranges::any_of(histogram.classes[index].staticFields, [](const StaticField& field) {
               return field.name == "HI_BYTE_SHIFT" && field.value.bits == 8;
           });
}

void completeFileIndex(FileScan& scan, const HeapHistogram& histogram, FileIndex& fileIndex)
{
    SegmentContents& contents = scan.contents;
    fileIndex.chunks = std::move(contents.chunks);
    std::uint64_t nextObject = fileIndex.classObjectCount;
    for (Chunk& chunk : fileIndex.chunks) {
        chunk.firstObject = nextObject;
        nextObject += chunk.objectCount;
    }
    fileIndex.roots = std::move(contents.roots);
    for (const RootRecord& root : fileIndex.roots) {
        if (root.kind == RootKind::Thread)
            fileIndex.threads.push_back(
                {root.id, *root.threadSerial, scan.metadata.takeStackTrace(root.frameIndexOrTraceSerial)});
    }
    fileIndex.minId = contents.minId;
    fileIndex.maxId = contents.maxId;
    fileIndex.idBitUnion = contents.idBitUnion;
    for (const ClassRecord& record : contents.classes) {
        fileIndex.minId = std::min(fileIndex.minId, record.id);
        fileIndex.maxId = std::max(fileIndex.maxId, record.id);
        fileIndex.idBitUnion |= record.id;
    }
    if (fileIndex.minId == 0)
        throw InputError(histogram.file.getName() + " is corrupt: an object has the id 0, which is null.");
    fileIndex.hasBigEndianStrings = hasBigEndianStrings(histogram);
}

} // namespace

ClassIndex HeapHistogram::findClass(std::string_view name) const
{
    const auto match = std::ranges::find(classes, name, &JavaClass::name);
    return match == classes.end() ? noClass : static_cast<ClassIndex>(match - classes.begin());
}

bool HeapHistogram::isSubclassOf(ClassIndex classIndex, std::string_view baseName) const
{
    while (classIndex != noClass && classes[classIndex].name != baseName)
        classIndex = classes[classIndex].superclass;
    return classIndex != noClass;
}

std::optional<FieldLocation> HeapHistogram::findField(ClassIndex classIndex, std::string_view name,
                                                      std::string_view declaringClassName) const
{
    std::uint32_t offset = 0;
    for (; classIndex != noClass; classIndex = classes[classIndex].superclass) {
        const bool isCandidate = declaringClassName.empty() || classes[classIndex].name == declaringClassName;
        for (const Field& field : classes[classIndex].fields) {
            if (isCandidate && field.name == name)
                return FieldLocation{offset, field.type};
            offset += getValueSize(field.type, idSize);
        }
    }
    return std::nullopt;
}

std::shared_ptr<const HeapHistogram> readHistogram(DumpFile file, const LoadContext& context)
{
    const FileHeader header = readFileHeader(file);
    FileScan scan = scanFile(file, header, context);
    const auto fileIndex = std::make_shared<FileIndex>();
    auto histogram = std::make_shared<HeapHistogram>(HeapHistogram{.file = std::move(file),
                                                                   .dumpTime = header.dumpTime,
                                                                   .idSize = header.idSize,
                                                                   .fileIndex = fileIndex});
    addIntegrityWarnings(scan, *histogram);
    const std::vector<ClassIndex> tallyClasses = buildClassTable(scan, *histogram, *fileIndex);
    computeSizes(*histogram, scan.contents, tallyClasses);
    completeFileIndex(scan, *histogram, *fileIndex);
    if (!histogram->layout.isInferred && histogram->objectCount > 0)
        histogram->warnings.emplace_back(
            "The addresses do not reveal the object layout, so sizes assume the JVM's default.");
    return histogram;
}

} // namespace gclens::heapdump
