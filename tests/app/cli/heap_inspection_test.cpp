#include "tests/app/cli/process.h"
#include "tests/support/hprof_writer.h"
#include "tests/support/logs.h"

#include <nlohmann/json.hpp>

namespace gclens {
namespace {

class HeapInspectionCommandTest : public testing::Test {
protected:
    const TemporaryDirectory directory;
    const std::string dumpPath = directory.writeFile("orders.hprof", writeOrderLeak(3).writeDump());
};

TEST_F(HeapInspectionCommandTest, QueryFindsObjectToInspect)
{
    const std::string sql
        = "SELECT id, size(id), dominator_id > 0, NULL FROM objects WHERE class_name = 'java.util.ArrayList'";
    const auto result
        = nlohmann::json::parse(runGclens({"heap", dumpPath, "--query", sql, "--json"}).standardOutput);
    EXPECT_EQ(result["columns"][1], "size(id)");
    const auto id = result["rows"][0][0].get<std::uint64_t>();
    EXPECT_EQ(result["rows"], nlohmann::json::array({nlohmann::json::array({id, 3, 1, nullptr})}));

    const auto object = nlohmann::json::parse(
        runGclens({"heap", dumpPath, "--object", std::to_string(id), "--json"}).standardOutput);
    EXPECT_EQ(object["retained_bytes"], 24 + 32 + 3 * 100'032);
    EXPECT_EQ(object["contents"][2]["value"]["class_name"], "shop.Order");
    EXPECT_EQ(object["incoming_references"][0]["field"], "orders");
    EXPECT_EQ(object["path"][0]["class_name"], "shop.OrderCache");

    const std::string text = runGclens({"heap", dumpPath, "--query", sql}).standardOutput;
    const std::string hexadecimalId
        = text.substr(text.find("0x"), text.find(' ', text.find("0x")) - text.find("0x"));
    EXPECT_THAT(runGclens({"heap", dumpPath, "--object", hexadecimalId}).standardOutput,
                testing::ContainsRegex("size = 3.*\\[2\\] +shop.Order 0x.*static orders"));
}

TEST_F(HeapInspectionCommandTest, InvalidQueryOrIdIsUsageError)
{
    const std::string databasePath = directory.getPath("copy.db");
    const std::array<std::string, 3> cases[]
        = {{"--query", "SELECT nmae FROM classes", "line 1, column 8"},
           {"--query", "ATTACH '" + databasePath + "' AS other", "read-only"},
           {"--query", "VACUUM INTO '" + databasePath + "'", "read-only"},
           {"--object", "0x", "expected an id"},
           {"--object", "0x8", "no object"}};
    for (const auto& [option, value, message] : cases) {
        const ProcessResult result = runGclens({"heap", dumpPath, option, value});
        EXPECT_EQ(result.exitStatus, 2) << value;
        EXPECT_THAT(result.standardError, testing::HasSubstr(message));
    }
    EXPECT_FALSE(std::filesystem::exists(databasePath));
}

} // namespace
} // namespace gclens
