#include "tests/app/cli/process.h"
#include "tests/support/logs.h"

#include <nlohmann/json.hpp>

namespace gclens {
namespace {

constexpr const char* healthySamplePath = SOURCE_DIR "/resources/samples/g1-healthy.log";

TEST(SizeCommand, PrintsOnePredictionForEachHeapOption)
{
    const ProcessResult result
        = runGclens({"size", "--heap", "4g", "--heap", "1m", healthySamplePath, "--json"});
    ASSERT_EQ(result.exitStatus, 0) << result.standardError;
    const auto json = nlohmann::json::parse(result.standardOutput);
    EXPECT_GT(json["recommended_heap_bytes"], json["minimum_heap_bytes"]);
    EXPECT_GT(json["recommended_container_bytes"], json["recommended_heap_bytes"]);
    ASSERT_EQ(json["predictions"].size(), 2);
    const auto& large = json["predictions"][0];
    EXPECT_EQ(large["max_heap_bytes"], std::int64_t{4} << 30);
    EXPECT_EQ(large["out_of_memory"], false);
    EXPECT_LT(large["gc_cpu_range_s"][0], large["gc_cpu_s"]);
    EXPECT_GT(large["gc_cpu_range_s"][1], large["gc_cpu_s"]);
    EXPECT_TRUE(json["predictions"][1]["collection_count"].is_null());
    EXPECT_TRUE(json["predictions"][1]["reason"].is_string());
}

TEST(SizeCommand, TextMarksCurrentAndRecommendedSize)
{
    EXPECT_THAT(runGclens({"size", healthySamplePath}).standardOutput,
                testing::AllOf(testing::HasSubstr("Container limit"), testing::HasSubstr("Current."),
                               testing::HasSubstr("Recommended.")));
}

TEST(SizeCommand, LeakGivesReasonAndNoSize)
{
    const auto json = nlohmann::json::parse(
        runGclens({"size", SOURCE_DIR "/resources/samples/parallel-leak.log", "--json"}).standardOutput);
    EXPECT_TRUE(json["recommended_heap_bytes"].is_null());
    EXPECT_TRUE(json["minimum_heap_bytes"].is_null());
    EXPECT_THAT(json["reason"].get<std::string>(), testing::HasSubstr("leak"));
}

TEST(SizeCommand, InvalidSizeIsUsageError)
{
    for (const char* size : {"512", "0m", "-1g", "big"}) {
        EXPECT_EQ(runGclens({"size", healthySamplePath, std::string("--heap=") + size}).exitStatus, 2)
            << size;
        EXPECT_EQ(runGclens({"size", healthySamplePath, std::string("--young=") + size}).exitStatus, 2)
            << size;
    }
}

} // namespace
} // namespace gclens
