#include "live/jvm_settings.h"

#include <gmock/gmock.h>

namespace gclens::live {
namespace {

using namespace testing;

TEST(JvmSettings, Jdk8MarksChangedFlagsWithColon)
{
    const JvmSettings settings
        = parseJvmSettings("4711:\r\n[Global flags]\r\n"
                           "    uintx MaxHeapSize     := 134217728    {product}\r\n"
                           "    uintx MaxHeapFreeRatio = 70           {manageable}\r\n");
    EXPECT_THAT(settings.flags,
                ElementsAre(FieldsAre("MaxHeapFreeRatio", "uintx", "70", "manageable", "default"),
                            FieldsAre("MaxHeapSize", "uintx", "134217728", "product", "changed")));
}

TEST(JvmSettings, TextValuesAreHiddenAndSurviveRoundTrip)
{
    const JvmSettings settings
        = parseJvmSettings("[Global flags]\n"
                           "ccstrlist OnError = curl -u me:hunter2 ${URL}\n"
                           "          OnError += echo hunter2   {product} {command line}\n"
                           "    ccstr NativeMemoryTracking = summary  {product} {command line}\n"
                           "    ccstr ErrorFile =    {product} {default}\n"
                           "jvm_args: -Dkey=hunter2 -Xss1m\n"
                           "[System properties]\n#Mon Jan 04\na\\=b=hunter2\njava.version=21\n");
    const std::string text = formatJvmSettings(settings);
    EXPECT_THAT(text, Not(HasSubstr("hunter2")));
    EXPECT_TRUE(isJvmSettingsHeader(text));
    EXPECT_EQ(formatJvmSettings(parseJvmSettings(text)), text);
    EXPECT_THAT(settings.flags,
                ElementsAre(FieldsAre("ErrorFile", "ccstr", "", "product", "default"),
                            FieldsAre("NativeMemoryTracking", "ccstr", "summary", "product", "command line"),
                            FieldsAre("OnError", "ccstrlist", "(hidden)", "product", "command line")));
    EXPECT_THAT(settings.arguments, ElementsAre("-Dkey", "-Xss1m"));
    EXPECT_THAT(settings.properties,
                ElementsAre(FieldsAre("a\\=b", "(hidden)"), FieldsAre("java.version", "21")));
}

} // namespace
} // namespace gclens::live
