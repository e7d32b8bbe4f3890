// Benchmarks of thread dump analysis.
#include "tests/support/thread_dumps.h"
#include "tests/bench/bench.h"

#include <filesystem>
#include <fstream>
#include <random>

namespace gclens::bench {
namespace {

constexpr std::streamoff threadInputBytes = 200'000'000;

/// The 400 threads of a server, whose stacks of 60 frames are paths through 20,000 methods.
std::string writeServerDump(int second, std::minstd_rand& random)
{
    std::vector<test::WrittenThread> threads;
    for (int index = 0; index < 400; ++index) {
        threads.push_back(test::makeIdleWorker(fmt::format("http-exec-{}", index)));
        if (index % 2 == 0)
            continue;
        threads.back() = {threads.back().name, "RUNNABLE", {}, 10.0 * second};
        for (std::size_t method = random() % 100; threads.back().lines.size() < 60;) {
            method = (method * 31 + 7 + (random() % 8 == 0 ? random() % 4 : 0)) % 20'000;
            threads.back().lines.push_back(
                fmt::format("com.example.shop.orders.Service{0}.handleRequest(Service{0}.java:{1})", method,
                            method % 900));
        }
    }
    return test::writeThreadDump(threads, second);
}

void writeThreadSeries(const std::string& path, std::string_view prefix)
{
    std::minstd_rand random; // NOLINT(bugprone-random-generator-seed): the input must be repeatable.
    std::ofstream file(path);
    for (int second = 1; file.tellp() < threadInputBytes; ++second) {
        const std::string text = writeServerDump(second, random);
        for (std::size_t start = 0, end = 0; (end = text.find('\n', start) + 1) != 0; start = end)
            file << prefix << std::string_view(text).substr(start, end - start);
    }
}

void writeVirtualThreads(const std::string& path)
{
    std::ofstream file(path);
    file << R"({"threadDump": {"processId": "1", "threadContainers": [{"threads": [)";
    for (int id = 1; id <= 100'000; ++id) {
        file << fmt::format(
            R"({0}{{"tid": "{1}", "virtual": true, "name": "request-{1}", "state": {2}, "stack": [)",
            id > 1 ? ",\n" : "", id,
            id % 50 == 0 ? R"("BLOCKED", "blockedOn": "shop.Cart@1")" : R"("WAITING")");
        for (int depth = 0; depth < 20; ++depth)
            file << fmt::format(
                "\n              "
                "\"app\\/\\/"
                "com.example.shop.orders.OrderService{0}.handleRequest(OrderService{0}.java:{1})\",",
                depth, 100 + id % 50);
        file << R"json("java.base\/java.lang.VirtualThread.run(VirtualThread.java:456)"]})json";
    }
    file << "]}]}}\n";
}

} // namespace

void writeThreadInputs(const std::string& directory)
{
    if (std::filesystem::exists(directory))
        return;
    const std::string unfinishedDirectory = directory + ".unfinished";
    std::filesystem::create_directories(unfinishedDirectory);
    writeThreadSeries(unfinishedDirectory + "/jstack", "");
    writeThreadSeries(unfinishedDirectory + "/prefixed", "[pod/shop-1/app] 2027-01-03T07:47:10.123456789Z ");
    writeVirtualThreads(unfinishedDirectory + "/virtual-threads");
    std::filesystem::rename(unfinishedDirectory, directory);
}

void benchmarkThreadCommands(const StringList& inputs)
{
    printHeader("threads. Target: twice md5sum's time.",
                {"Input", "md5sum", "threads", "Ratio", "Memory", "--json", "Ratio", "Memory"});
    for (const std::string& input : inputs) {
        const std::vector<ResourceUsage> usages
            = measureCommands({{"md5sum", input},
                               {GCLENS_BINARY, "threads", input},
                               {GCLENS_BINARY, "threads", input, "--json"}},
                              3);
        StringList row{
            fmt::format("{}, {} MB", getFileName(input), std::filesystem::file_size(input) / 1'000'000),
            fmt::format("{:.2f} s", usages[0].seconds)};
        row.append_range(formatUsageCells(usages[1], usages[0]));
        row.append_range(formatUsageCells(usages[2], usages[0]));
        printRow(row);
    }
}

} // namespace gclens::bench
