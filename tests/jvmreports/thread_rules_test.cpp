#include "jvmreports/threads/lock_diagram.h"
#include "jvmreports/threads/stack_groups.h"
#include "tests/jvmreports/thread_fixture.h"

namespace gclens::threads {
namespace {

using WrittenThreads = std::vector<WrittenThread>;

/// Appends `count` copies of `thread`, whose name is a format string for their number.
WrittenThreads addThreads(WrittenThreads threads, int count, WrittenThread thread)
{
    const std::string namePattern = thread.name;
    for (int number = 1; number <= count; ++number) {
        thread.name = fmt::format(fmt::runtime(namePattern), number);
        threads.push_back(thread);
    }
    return threads;
}

WrittenThread makeParkedThread(std::string name, const std::string& className, int address)
{
    return {std::move(name),
            "WAITING (parking)",
            {"jdk.internal.misc.Unsafe.park(Native Method)",
             fmt::format("- parking to wait for  <{:#018x}> (a java.util.concurrent.{})", address, className),
             "shop.Cart.add(Cart.java:5)"}};
}

WrittenThread makeSocketReader(std::string name, bool isInPool)
{
    WrittenThread thread{std::move(name),
                         "RUNNABLE",
                         {"sun.nio.ch.SocketDispatcher.read0(Native Method)",
                          "sun.nio.ch.NioSocketImpl.read(NioSocketImpl.java:350)",
                          "db.Connection.query(Connection.java:9)"}};
    if (isInPool)
        thread.lines.emplace_back(
            "java.util.concurrent.ThreadPoolExecutor.runWorker(ThreadPoolExecutor.java:1136)");
    return thread;
}

/// One dump every 10 s.
ThreadAnalysisPtr analyseSeries(int dumpCount,
                                const std::function<WrittenThreads(int dumpIndex)>& makeThreads)
{
    std::string text;
    for (int index = 0; index < dumpCount; ++index)
        text += writeThreadDump(makeThreads(index), 10 * (index + 1));
    return analyseText(text);
}

TEST(ThreadDeadlock, CycleExcludesTheThreadsThatWaitForIt)
{
    const auto analysis = analyseText(writeDeadlockDump());
    EXPECT_THAT(analysis->lockGraphs[0].deadlocks, ElementsAre(ElementsAre(1, 2)));
    EXPECT_EQ(analysis->diagnosis.verdict, "Deadlock of 2 threads, blocking 1 more.");
    EXPECT_THAT(
        analysis->diagnosis.findings[0].detail,
        HasSubstr(
            R"("pay-1" waits in shop.Ledger.post(Ledger.java:40) for Account <0xa0>, which "pay-2" holds.)"));
    EXPECT_EQ(formatEvidenceLocations(analysis->diagnosis.findings[0].evidence), "dump.txt:8, 16");
}

TEST(ThreadDeadlock, SectionNamesTheOwnersOfSynchronizersDespiteEqualNames)
{
    const std::string lockClass = "locks.ReentrantLock$NonfairSync";
    const std::string threads
        = writeThreadDump({makeParkedThread("w", lockClass, 0xc0), makeParkedThread("w", lockClass, 0xa0),
                           makeParkedThread("w", lockClass, 0xb0)});
    EXPECT_THAT(analyseText(threads)->lockGraphs[0].deadlocks, IsEmpty());
    std::string section = "Found one Java-level deadlock:\n=====\n";
    for (const char* address : {"a0", "b0"})
        section += fmt::format(
            "\"w\":\n  waiting for ownable synchronizer 0x00{}, (a x.Sync),\n  which is held by \"w\"\n",
            address);
    const auto analysis
        = analyseText(threads + section + "\"w\":\n\tat a.B.c(B.java:1)\n\nFound 1 deadlock.\n");
    EXPECT_THAT(analysis->lockGraphs[0].deadlocks, ElementsAre(ElementsAre(2, 3)));
    EXPECT_EQ(analysis->getLastDump().threads.size(), 4);
}

TEST(ThreadDeadlock, IncludesClassInitializationWhichTheJvmDoesNotReport)
{
    const auto makeInitializer = [](const std::string& own, const std::string& other) {
        return WrittenThread{
            own,
            "RUNNABLE",
            {own + ".<clinit>(A.java:1)", "- waiting on the Class initialization monitor for " + other}};
    };
    EXPECT_THAT(listFindings(analyseText(
                    writeThreadDump({makeInitializer("a.A", "a.B"), makeInitializer("a.B", "a.A")}))),
                ElementsAre("deadlock critical"));
}

TEST(ThreadDeadlock, EarlierDumpCountsOnlyIfTheLastIsTruncated)
{
    const std::string healthyDump = writeThreadDump({makeIdleWorker("a")}, 2);
    EXPECT_THAT(listFindings(analyseText(writeDeadlockDump() + healthyDump)), IsEmpty());
    EXPECT_THAT(
        listFindings(analyseText(writeDeadlockDump() + healthyDump.substr(0, healthyDump.find("JNI")))),
        ElementsAre("deadlock critical"));
}

TEST(LockDiagram, CycleIsInTheFirstColumnAndEqualWaitersShareANode)
{
    const auto analysis = analyseText(
        writeThreadDump(addThreads({makeBlockedThread("a", 0xa0, 0xb0), makeBlockedThread("b", 0xb0, 0xa0),
                                    makeBlockedThread("lone", 0xc0)},
                                   7, makeBlockedThread("http-{}", 0xa0))));
    const auto describeNodes = [&](std::string_view query) {
        ThreadFilter filter(query);
        std::vector<std::string> nodes;
        for (const DiagramTree& tree :
             buildLockDiagram(analysis->getLastDump(), analysis->lockGraphs[0], filter).trees) {
            for (const DiagramNode& node : tree.nodes)
                nodes.push_back(fmt::format("{},{} {} > {}", node.column, node.row, node.title,
                                            node.target ? tree.nodes[*node.target].title : ""));
        }
        return nodes;
    };
    EXPECT_THAT(describeNodes("http"),
                ElementsAre("0,0 a > Account", "0,1 Account > a", "0,2 b > Account", "0,3 Account > b",
                            "1,4 7 × http-N > Account"));
    EXPECT_THAT(describeNodes("lone"), ElementsAre("0,0 Account > ", "0,1 lone > Account"));
}

TEST(ThreadContention, ObjectWaitNeitherOwnsNorContends)
{
    const auto makeListener = [](const char* state, const char* waitLine) {
        return WrittenThread{"listener",
                             state,
                             {"java.lang.Object.wait(Native Method)", waitLine, "shop.Bus.take(Bus.java:1)",
                              "- locked <0x00000000000000a0> (a shop.Account)"}};
    };
    const char* relockLine = "- waiting to re-lock in wait() <0x00000000000000a0> (a shop.Account)";
    const auto analysis = analyseText(writeThreadDump(
        addThreads({{"owner",
                     "RUNNABLE",
                     {"shop.Ledger.flush(Ledger.java:7)", "- locked <0x00000000000000a0> (a shop.Account)"}},
                    makeListener("WAITING", "- waiting on <no object reference available>"),
                    makeListener("WAITING", relockLine),
                    makeListener("BLOCKED", relockLine)},
                   11, makeBlockedThread("http-{}", 0xa0))));
    ASSERT_EQ(analysis->lockGraphs[0].locks.size(), 1);
    EXPECT_EQ(analysis->lockGraphs[0].locks[0].owner, 1);
    EXPECT_EQ(analysis->lockGraphs[0].locks[0].waiters.size(), 12);
    EXPECT_THAT(listFindings(analysis), ElementsAre("lock-contention warning"));
    EXPECT_THAT(analysis->diagnosis.findings[0].detail,
                HasSubstr(R"(Its owner "owner" is in shop.Ledger.flush(Ledger.java:7).)"));
}

TEST(ThreadContention, IdlePoolsLatchesAndAcceptorsAreNoFinding)
{
    WrittenThreads threads = addThreads({}, 20, makeIdleWorker("worker-{}"));
    threads = addThreads(threads, 20, makeParkedThread("latch-{}", "CountDownLatch$Sync", 0xa0));
    threads = addThreads(threads, 20, makeParkedThread("permit-{}", "Semaphore$NonfairSync", 0xb0));
    threads = addThreads(threads, 20,
                         {"acceptor-{}",
                          "BLOCKED",
                          {"sun.nio.ch.ServerSocketChannelImpl.accept(ServerSocketChannelImpl.java:234)",
                           "- waiting to lock <0x00000000000000c0> (a java.lang.Object)"}});
    threads.push_back(makeSocketReader("reader", false));
    threads.push_back({"selector", "RUNNABLE", {"sun.nio.ch.EPoll.wait(Native Method)"}});
    const auto analysis = analyseSeries(3, [&](int) { return threads; });
    EXPECT_THAT(listFindings(analysis), IsEmpty());
    EXPECT_THAT(analysis->diagnosis.skippedChecks, IsEmpty());
    EXPECT_EQ(analysis->lockGraphs[0].locks.size(), 1);
}

TEST(HotThread, UsesTheGrowthOfCpuTimeAndTheRunningSample)
{
    const auto analysis = analyseSeries(2, [](int index) {
        WrittenThread spinner{
            "spinner", "RUNNABLE", {"java.util.HashMap.get(HashMap.java:1)", "shop.Cart.sum(Cart.java:2)"}};
        if (index == 1)
            spinner = makeIdleWorker("spinner");
        spinner.cpuMilliseconds = 100 + 9000 * index;
        WrittenThread veteran = makeIdleWorker("veteran");
        veteran.cpuMilliseconds = 9900;
        return WrittenThreads{veteran, spinner};
    });
    ASSERT_EQ(analysis->cpuUsage->threads.size(), 1);
    EXPECT_EQ(analysis->diagnosis.verdict, R"(Hot thread: "spinner" uses 90 % of a core in Cart.sum.)");
    EXPECT_FALSE(analyseText(writeDeadlockDump())->cpuUsage);
}

TEST(HotThread, UsesTheLastIterationOfTopIfItsThreadsAreInTheDump)
{
    const auto writeTop = [](const char* command) {
        const std::string header
            = "top - 07:47:10 up 1 day\n\n    PID USER  PR S  %CPU  %MEM   TIME+ COMMAND\n";
        return header + "   1000 app   20 R  99.9   0.6 0:01.52 java\n\n" + header
            + fmt::format("   1001 app   20 R  75,5   0,6 0:01.52 {}\n", command);
    };
    const std::string dump = writeThreadDump(
        {makeIdleWorker("idle"), {"order worker", "RUNNABLE", {"shop.Cart.sum(Cart.java:2)"}}});

    const auto analysis = analyseText(writeTop("order wo+") + dump);
    ASSERT_EQ(analysis->cpuUsage->threads.size(), 1);
    EXPECT_EQ(analysis->cpuUsage->threads[0].cpuPercent, 75.5);
    EXPECT_EQ(analysis->cpuUsage->threads[0].sample.thread->name, "order worker");
    const std::string otherTop = writeTop("nginx");
    EXPECT_THAT(analyseText(dump + otherTop.substr(otherTop.rfind("top - ")))->series.warnings,
                ElementsAre(HasSubstr("top lists no thread of the dump")));
}

TEST(ThreadLeak, RequiresGrowthUpToTheLastDump)
{
    const auto analyseCounts = [](const char* namePattern, const std::vector<int>& counts) {
        return analyseSeries(static_cast<int>(counts.size()), [&](int index) {
            return addThreads({}, counts[static_cast<std::size_t>(index)], makeIdleWorker(namePattern));
        });
    };
    const auto leak = analyseCounts("pool-{}-thread-1", {5, 15, 30});
    EXPECT_EQ(leak->diagnosis.verdict, R"(Thread leak: "pool-N-thread-N" grew by 25 to 30 threads.)");
    EXPECT_THAT(leak->growingGroups[0].counts, ElementsAre(5, 15, 30));
    EXPECT_THAT(listFindings(analyseCounts("pool-{}-thread-1", {0, 4, 4, 8, 8, 12, 12, 16, 16})),
                ElementsAre("thread-leak warning"));
    EXPECT_THAT(listFindings(analyseCounts("pool-{}-thread-1", {5, 30, 30})), IsEmpty());
    EXPECT_THAT(listFindings(analyseCounts("pool-{}-thread-1", {5, 20, 30, 30})), IsEmpty());
    EXPECT_THAT(listFindings(analyseCounts("http-nio-8080-exec-{}", {5, 15, 30})),
                ElementsAre("thread-leak note"));
}

TEST(StuckThreads, RequireATaskWithoutCpuProgress)
{
    const auto analyseReaders = [](int count, double cpuMillisecondsPerDump) {
        return analyseSeries(3, [=](int index) {
            WrittenThread reader = makeSocketReader("http-{}", true);
            reader.cpuMilliseconds = index * cpuMillisecondsPerDump;
            return addThreads({}, count, reader);
        });
    };
    EXPECT_EQ(analyseReaders(6, 0)->diagnosis.verdict, "6 threads stuck for 20 s in Connection.query.");
    EXPECT_THAT(listFindings(analyseReaders(1, 0)), ElementsAre("stuck-threads note"));
    EXPECT_THAT(listFindings(analyseReaders(6, 40)), IsEmpty());
}

TEST(StuckThreads, IncludeAnyWaitWithinARequest)
{
    const auto analyseWaiters = [](const char* caller) {
        return analyseSeries(3, [=](int) {
            return addThreads(
                {}, 8,
                {"http-{}",
                 "TIMED_WAITING",
                 {"java.lang.Object.wait(Native Method)", "net.Socket.fill(Socket.java:1)", caller}});
        });
    };
    EXPECT_THAT(listFindings(analyseWaiters("jakarta.servlet.http.HttpServlet.service(HttpServlet.java:1)")),
                ElementsAre("stuck-threads warning"));
    EXPECT_THAT(listFindings(analyseWaiters("shop.Consumer.loop(Consumer.java:1)")), IsEmpty());
}

TEST(ThreadActivity, ConnectionPoolWaitIsNotIdle)
{
    const auto analysis = analyseText(
        writeThreadDump({{"request",
                          "TIMED_WAITING",
                          {"jdk.internal.misc.Unsafe.park(Native Method)",
                           "java.util.concurrent.SynchronousQueue.poll(SynchronousQueue.java:1)",
                           "com.zaxxer.hikari.util.ConcurrentBag.borrow(ConcurrentBag.java:1)"}},
                         makeIdleWorker("worker")}));
    EXPECT_EQ(classifyActivity(analysis->getLastDump().threads[1]), Activity::ResultWait);
    EXPECT_EQ(classifyActivity(analysis->getLastDump().threads[2]), Activity::Idle);
}

TEST(ThreadSearch, EveryWordMustMatchSomePart)
{
    const auto analysis = analyseText(writeDeadlockDump());
    const ThreadDump& dump = analysis->getLastDump();
    const auto countMatches = [&](std::string_view query) {
        ThreadFilter filter(query);
        return std::ranges::count_if(dump.threads,
                                     [&](const Thread& thread) { return filter.matchesThread(thread); });
    };
    EXPECT_EQ(countMatches(""), 6);
    EXPECT_EQ(countMatches("ledger.java:40 blocked"), 3);
    EXPECT_EQ(countMatches("ledger worker"), 0);
    EXPECT_EQ(countMatches("worker-N"), 2);
    EXPECT_EQ(countMatches("0x00000000000000b0"), 2);
    EXPECT_EQ(countMatches("1003 0x3EB"), 1);
    EXPECT_EQ(summarizeNames(dump, groupByStack(dump)[0].threads), "pay-N");
}

} // namespace
} // namespace gclens::threads
