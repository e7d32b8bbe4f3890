#include "app/cli/command_line.h"

#include <clocale>

#ifdef __GLIBC__
#include <malloc.h>
#endif

int main(int argc, char** argv)
{
    using namespace gclens;
#ifdef __GLIBC__
    // With the default thresholds, glibc returns memory to the kernel after each small file, which takes a
    // third of the load time for 1,000 rotated files. NOLINTBEGIN(concurrency-mt-unsafe)
    mallopt(M_TRIM_THRESHOLD, 64 << 20);
    mallopt(M_MMAP_THRESHOLD, 32 << 20);
    // NOLINTEND(concurrency-mt-unsafe)
#endif
    // libarchive converts zip entry names to this encoding. NOLINTNEXTLINE(concurrency-mt-unsafe)
    std::setlocale(LC_CTYPE, "C.UTF-8");
    const std::expected<Command, ExitStatus> command = parseCommandLine(argc, argv);
    return static_cast<int>(command ? runCommand(*command) : command.error());
}
