#include "tests/app/window/window_fixture.h"

namespace gclens {
namespace {

TEST_F(MainWindowTest, ExportsDoNotReplaceAnotherGcLog)
{
    const auto selectOutputAndExpectError = [&](const char* name, const char* labelName) {
        const std::string path = directory.writeFile(name, makeHealthyLog());
        // Emitting the signal skips the dialog's confirmation prompt.
        auto* dialog = window.findChildren<QFileDialog*>().back();
        emit dialog->fileSelected(QString::fromStdString(path));
        dialog->close();
        EXPECT_TRUE(QTest::qWaitFor(
            [&] { return getLabelText(labelName).contains(path + " was not overwritten: it is a GC log"); },
            timeoutMs));
        EXPECT_EQ(readFile(path), makeHealthyLog());
    };
    openLog(healthyLogPath);
    pressKey(Qt::Key_E, Qt::ControlModifier | Qt::ShiftModifier);
    selectOutputAndExpectError("other.csv", "banner");
    pressKey(Qt::Key_E);
    clickButton("save");
    selectOutputAndExpectError("other.png", "error");
}

} // namespace
} // namespace gclens
