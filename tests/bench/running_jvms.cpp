// Benchmarks of the commands for running JVMs.
#include "tests/bench/bench.h"
#include "tests/support/test_jvm.h"

#include <fmt/core.h>

#include <sys/resource.h>

namespace gclens::bench {
namespace {

double readChildCpuSeconds()
{
    rusage usage{};
    getrusage(RUSAGE_CHILDREN, &usage);
    return static_cast<double>(usage.ru_utime.tv_sec + usage.ru_stime.tv_sec)
        + static_cast<double>(usage.ru_utime.tv_usec + usage.ru_stime.tv_usec) / 1e6;
}

} // namespace

void benchmarkRunningJvms()
{
    const TestJvm jvms[3];
    printHeader("With 3 running JVMs. Targets: ps in 30 ms; watch below 1 % of a core.",
                {"ps", "jps", "CPU usage of watch over 10 s, start included"});
    const std::vector<ResourceUsage> usages
        = measureCommands({{GCLENS_BINARY, "ps"}, {TestJvm::getToolPath("jps"), "-l"}}, 11);
    const double initialCpuSeconds = readChildCpuSeconds();
    const double watchSeconds
        = measureCommands({{GCLENS_BINARY, "watch", jvms[0].getPidText(), "--duration", "10s"}}, 1)
              .front()
              .seconds;
    printRow({fmt::format("{:.0f} ms", 1000 * usages[0].seconds),
              fmt::format("{:.0f} ms", 1000 * usages[1].seconds),
              fmt::format("{:.2f} %", 100 * (readChildCpuSeconds() - initialCpuSeconds) / watchSeconds)});
}

} // namespace gclens::bench
