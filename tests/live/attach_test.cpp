// Each process here is a child of the test, and must survive.
#include "live/capture.h"
#include "tests/live/jvm_fixture.h"

#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>

namespace gclens::live {
namespace {

using namespace testing;

/// A signal without the trigger file makes a JVM print a thread dump.
void expectUnharmed(const TestJvm& jvm)
{
    EXPECT_EQ(jvm.runCommand("nothing"), "");
    EXPECT_FALSE(std::filesystem::exists("/tmp/.attach_pid" + jvm.getPidText()));
}

TEST(Attach, JvmAnswersAndPrintsNoThreadDump)
{
    const TestJvm jvm;
    EXPECT_EQ(getAttachError(jvm.getPid()), "");
    EXPECT_THAT([&] { executeCommand(*openJvm(jvm.getPid()), "No.such_command", {}); },
                ThrowsMessage<InputError>(HasSubstr("Unknown diagnostic command")));
    expectUnharmed(jvm);
}

TEST(Attach, StartingJvmIsAwaited)
{
    const ChildProcess jvm(
        {TestJvm::getToolPath("java"), "-cp", TestJvm::getClassPath(), "gclens.test.Workload"});
    EXPECT_EQ(getAttachError(jvm.getPid()), "");
    EXPECT_EQ(jvm.runCommand({}), "");
}

TEST(Attach, ProcessWithStaleFileAndSigquitHandlerIsNotJvm)
{
    const TestJvm jvm;
    const ChildProcess shell({"sh", "-c", "trap 'exit 1' QUIT; echo done; read line; echo done; read line"});
    shell.runCommand({});
    std::filesystem::copy_file(getPerfDataPath(jvm), getPerfDataPath(shell));
    EXPECT_THAT(getAttachError(shell.getPid()), HasSubstr("(sh) is not a JVM"));
    EXPECT_FALSE(findListedJvm(shell.getPid()));
    std::filesystem::remove(getPerfDataPath(shell));
    EXPECT_EQ(shell.runCommand("continue"), "");
}

TEST(Attach, KilledJvmIsNotListed)
{
    const TestJvm jvm;
    const JvmPtr handle = openJvm(jvm.getPid());
    jvm.killProcess();
    EXPECT_FALSE(findListedJvm(jvm.getPid()));
    EXPECT_THAT([&] { executeCommand(*handle, "VM.version", {}); },
                ThrowsMessage<InputError>(HasSubstr("has exited")));
    std::filesystem::remove(getPerfDataPath(jvm));
}

TEST(Attach, ThreadIdIsRejected)
{
    const TestJvm jvm;
    const int threadId = std::stoi(Process(jvm.getPid()).listTaskDirectories().back().substr(5));
    EXPECT_THAT(getAttachError(threadId), HasSubstr("a thread of process " + jvm.getPidText()));
    expectUnharmed(jvm);
}

TEST(Attach, JvmWithXrsIsReachedOnlyThroughItsSocket)
{
    const TestJvm jvm({"-Xrs"});
    EXPECT_EQ(getAttachError(jvm.getPid()), "");
    std::filesystem::remove(getSocketPath(jvm));
    EXPECT_THAT(getAttachError(jvm.getPid()), AllOf(HasSubstr("-Xrs"), HasSubstr("No signal was sent")));
    expectUnharmed(jvm);
}

TEST(Attach, DisabledMechanismIsNamedWithAndWithoutCounters)
{
    for (const char* option : {"-XX:+UsePerfData", "-XX:-UsePerfData"}) {
        const TestJvm jvm({"-XX:+DisableAttachMechanism", option});
        EXPECT_THAT(getAttachError(jvm.getPid()), HasSubstr("attach is disabled"));
        expectUnharmed(jvm);
    }
}

TEST(Attach, JvmWithoutCountersIsListedAndAnswers)
{
    const TestJvm jvm({"-XX:+PerfDisableSharedMem"});
    const JvmSummary summary = findListedJvm(jvm.getPid()).value();
    EXPECT_EQ(summary.mainClass, "gclens.test.Workload");
    EXPECT_FALSE(summary.usedHeap.hasValue());
    EXPECT_THAT(summary.unavailableReason, HasSubstr("-XX:+PerfDisableSharedMem"));
    EXPECT_EQ(getAttachError(jvm.getPid()), "");
    expectUnharmed(jvm);
}

TEST(Attach, StoppedJvmIsListedButNotSignalled)
{
    const TestJvm jvm;
    jvm.suspend();
    EXPECT_EQ(findListedJvm(jvm.getPid()).value().formatRemarks(), "stopped");
    EXPECT_THAT(getAttachError(jvm.getPid()), HasSubstr("it is stopped"));
    jvm.resume();
    expectUnharmed(jvm);
}

TEST(Attach, BusyJvmTimesOut)
{
    const TestJvm jvm;
    ASSERT_EQ(getAttachError(jvm.getPid()), "");
    // The JVM serves one connection at a time, and waits for the request on this one.
    const FileDescriptor idleConnection(socket(AF_UNIX, SOCK_STREAM, 0));
    sockaddr_un address{.sun_family = AF_UNIX, .sun_path = {}};
    getSocketPath(jvm).copy(address.sun_path, sizeof address.sun_path - 1);
    ASSERT_EQ(connect(idleConnection.get(), reinterpret_cast<const sockaddr*>(&address), sizeof address), 0);
    EXPECT_THAT(getAttachError(jvm.getPid(), 100ms), HasSubstr("no answer within the timeout of 100 ms"));
    expectUnharmed(jvm);
}

TEST(Attach, SocketOfAnotherProcessReceivesNoRequest)
{
    const TestJvm jvm;
    const TestJvm otherJvm({"-Xrs"});
    ASSERT_EQ(getAttachError(otherJvm.getPid()), "");
    std::filesystem::rename(getSocketPath(otherJvm), getSocketPath(jvm));
    EXPECT_THAT(getAttachError(jvm.getPid()),
                HasSubstr("process " + otherJvm.getPidText() + " listens on it"));
    std::filesystem::remove(getSocketPath(jvm));
}

TEST(Attach, RootReachesJvmOfAnotherUserInContainer)
{
    if (!ChildProcess({"sh", "-c", "unshare --pid --fork --mount-proc true 2>&1; echo done"})
             .runCommand({})
             .empty())
        GTEST_SKIP() << "Namespaces require root.";
    // The class is copied, as the build directory can be below /tmp, or unreadable for the other user.
    const std::string script
        = "cd \"$0\" && mount -t tmpfs tmpfs /tmp && cp -r gclens /tmp && cd /tmp && "
          "exec setpriv --reuid=65534 --regid=65534 --clear-groups java gclens.test.Workload";
    const ChildProcess container(
        {"unshare", "--pid", "--fork", "--mount-proc", "sh", "-c", script, TestJvm::getClassPath()});
    container.runCommand({});
    const int pid = std::stoi(
        Process(container.getPid()).readFile("task/" + container.getPidText() + "/children").value());
    const JvmSummary summary = findListedJvm(pid).value();
    EXPECT_EQ(summary.namespacePid, 1);
    EXPECT_TRUE(summary.maxHeap.hasValue());

    const TemporaryDirectory directory;
    captureToFile(*openJvm(pid), CaptureKind::HeapDump, directory.getPath("heap.hprof"), {});
    struct stat status{};
    ASSERT_EQ(stat(directory.getPath("heap.hprof").c_str(), &status), 0);
    EXPECT_THAT(std::pair(status.st_uid, status.st_mode & 0777), Pair(0U, 0600U));
    EXPECT_THAT(readFile(directory.getPath("heap.hprof")), StartsWith("JAVA PROFILE"));
    EXPECT_EQ(container.runCommand("nothing"), "");
}

TEST(AttachDeathTest, JvmOfAnotherUserIsNamedAsSuch)
{
    if (geteuid() != 0)
        GTEST_SKIP() << "Becoming another user requires root.";
    const TestJvm jvm;
    const auto printErrors = [&] {
        if (setuid(65534) == 0)
            std::fputs((getAttachError(jvm.getPid()) + findListedJvm(jvm.getPid()).value().mainClass).c_str(),
                       stderr);
        std::_Exit(0);
    };
    EXPECT_EXIT(printErrors(), ExitedWithCode(0), "belongs to another user, root.*gclens.test.Workload");
    expectUnharmed(jvm);
}

} // namespace
} // namespace gclens::live
