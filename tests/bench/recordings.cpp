// Benchmarks of flight recordings.
#include "tests/bench/bench.h"

#include <fmt/format.h>

#include <filesystem>

namespace gclens::bench {

void benchmarkProfileCommand(const std::string& recording)
{
    printHeader("profile. Target: the allocation profile within md5sum's time and 100 MB.",
                {"Recording", "md5sum", "profile", "Ratio", "Memory"});
    const std::vector<ResourceUsage> usages
        = measureCommands({{"md5sum", recording}, {GCLENS_BINARY, "profile", recording, "--json"}});
    printRow(
        {fmt::format("{}, {} MB", getFileName(recording), std::filesystem::file_size(recording) / 1'000'000),
         fmt::format("{:.2f} s", usages[0].seconds), fmt::format("{:.2f} s", usages[1].seconds),
         fmt::format("{:.2f}", usages[1].seconds / usages[0].seconds),
         fmt::format("{:.0f} MB", usages[1].peakMegabytes)});
}

} // namespace gclens::bench
