// Fuzzes the heap dump reader and every analysis. With GCLENS_FUZZ_SEEDS set, it first writes seeds to that
// directory.
#include "heapdump/diagnosis.h"
#include "heapdump/object_reader.h"
#include "tests/support/hprof_writer.h"

#include <cstdlib>
#include <fstream>

namespace {

using namespace gclens;
using namespace gclens::heapdump;

std::string writeSeed(std::uint32_t idSize)
{
    HprofWriter writer(idSize == 4 ? ObjectLayout{8, 4, 12} : ObjectLayout{}, idSize);
    writer.addClass("java.nio.DirectByteBuffer", {{"capacity", ValueType::Int}, {"att"}});
    writer.addClass("java.lang.Long", {{"value", ValueType::Long}});
    writer.addClass("Link", {{"next"}, {"item"}}, "java.lang.Object",
                    writer.addInstance("java.lang.ClassLoader"));
    ObjectId head = 0;
    for (const ObjectId item :
         {writer.addString("ab"), writer.addString("ab"), writer.addString("ab", true),
          writer.addInstance("java.lang.Long"), writer.addInstance("java.nio.DirectByteBuffer", {9})})
        head = writer.addInstance("Link", {head, item});
    writer.addStaticField("Main", "links", writer.addArrayList({head}, 5));
    writer.addRoot(writer.addInstance("java.lang.ref.Reference", {writer.addArrayList({})}));
    writer.addThread("main", {{"Main", "run", {head}}});
    return writer.writeDump(20);
}

void checkInvariants(const HeapDump& dump)
{
    const ReachabilityTotals& totals = dump.reachability;
    if (dump.getStronglyReachableBytes() + totals.weaklyReachableBytes + totals.unreachableBytes
        != dump.getHistogram().shallowBytes)
        std::abort();
    ObjectReader reader(dump.graph);
    for (ObjectIndex object = 0; object < dump.graph.getObjectCount(); ++object) {
        reader.readString(object);
        reader.readElements(object, 0, 4);
        reader.readReferences(object);
        if (dump.findPath(object).steps.empty() != (dump.dominators.getRetainedSize(object) == 0))
            std::abort();
    }
    const HeapDifference difference = compareDumps(dump, dump);
    diagnoseDump(dump, &difference);
}

} // namespace

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer requires this name.
extern "C" int LLVMFuzzerInitialize(int* /*argc*/, char*** /*argv*/)
{
    if (const char* directory = std::getenv("GCLENS_FUZZ_SEEDS")) { // NOLINT(concurrency-mt-unsafe)
        for (const std::uint32_t idSize : {4U, 8U})
            std::ofstream(std::string(directory) + "/seed-" + std::to_string(idSize), std::ios::binary)
                << writeSeed(idSize);
    }
    return 0;
}

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer requires this name.
extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size)
try {
    checkInvariants(*analyseDump(readDumpHistogram({data, size}), {}, mebibytes(1024)));
    return 0;
} catch (const InputError&) {
    return 0;
}
