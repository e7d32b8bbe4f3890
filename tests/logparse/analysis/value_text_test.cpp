#include "core/formatting.h"
#include "logparse/analysis/wall_clock.h"
#include "logparse/value_parsers.h"
#include "tests/support/logs.h"
#include "tests/support/written_logs.h"

namespace gclens {
namespace {

using namespace testing;

TEST(Text, FormatsValuesWithHumanReadableUnits)
{
    EXPECT_EQ(formatBytes(mebibytes(1536)), "1.5 GB");
    EXPECT_EQ(formatBytes({}), "unknown");
    EXPECT_EQ(formatDuration(22'840ms), "22.8 s");
    EXPECT_EQ(formatDuration(134min), "2 h 14 min");
    EXPECT_EQ(formatPercent(0.99997), "99.997 %");
    EXPECT_EQ(formatRate(1024), "3.52 MB/h");
}

TEST(Text, ParsesValidValuesAndRejectsInvalidValues)
{
    EXPECT_EQ(parseSize("4g"), mebibytes(4096));
    EXPECT_EQ(parseDuration("200ms"), 200ms);
    EXPECT_EQ(parseDuration("2h"), 2h);
    EXPECT_FALSE(parseSize("plenty").hasValue());
    EXPECT_FALSE(parseDate("2027-02-30 10:00").hasValue());
}

TEST(ValueParsers, RejectMissingUnitsAndAmbiguousNumbers)
{
    for (const char* text : {"200", "1h30", "1,000ms", "010ms", "nan", "1e3ms", "-1s", ""})
        EXPECT_FALSE(parseDuration(text).hasValue()) << text;
    for (const char* text : {"4096", "1,024m", "010m", "0x10m", ""})
        EXPECT_FALSE(parseSize(text).hasValue()) << text;
    for (const char* text : {"010", "0x10", "+1", "-1", "1.0", " 1", "99999999999999999999", ""})
        EXPECT_FALSE(parseCount(text).hasValue()) << text;
    for (const char* text : {"nan", "inf", "1e1", "099", "99,5", "100.1", "-0", ""})
        EXPECT_THAT(parsePercent(text), IsNan()) << text;
    EXPECT_EQ(parseDuration("0"), 0s);
    EXPECT_EQ(parseDuration("0.5s"), 500ms);
    EXPECT_EQ(parseDuration("1h05m"), 65min);
    EXPECT_EQ(parseSize("4096B"), kibibytes(4));
    EXPECT_EQ(parseCount("0"), Count(0));
    EXPECT_EQ(parsePercent("99.5%"), 99.5);
}

TEST(TimeZone, DateRangeUsesDisplayTimeZone)
{
    const Analysis analysis
        = analyseText("2027-07-01T12:00:00.000+0000: " + formatYoungGcLine({.uptimeSeconds = 1})
                          + "2027-07-01T12:10:00.000+0000: " + formatYoungGcLine({.uptimeSeconds = 601}),
                      {.defaults = {.timeZone = "UTC+05:30"}});
    EXPECT_THAT(LogView(analysis.log, resolveSelection(analysis.log, {.from = parseDate("2027-07-01T17:35")}))
                    .getPauses(),
                ElementsAre(1));
}

/// Has a pause every 10 minutes from 00:00 to 01:50 UTC. Berlin changes from UTC+2 to UTC+1 at 01:00 UTC.
std::string makeDaylightSavingLog(bool usesBerlinTime)
{
    return generateText(12, [&](int index) {
        const int offsetMinutes = index < 6 ? 120 : 60;
        const WallTime date = parseDate("2026-10-25T00:00+00:00") + index * 10min;
        return formatIsoDateTime(date.toUtcOffset(usesBerlinTime ? offsetMinutes : 0)).erase(26, 1) + ": "
            + formatYoungGcLine({.uptimeSeconds = 1.0 + 600 * index});
    });
}

TEST(TimeZone, OffsetFollowsDaylightSavingTime)
{
    const Analysis analysis
        = analyseText(makeDaylightSavingLog(false), {.defaults = {.timeZone = "Europe/Berlin"}});
    EXPECT_EQ(formatIsoDateTime(analysis.log.getDate(5)), "2026-10-25T02:50:00.000+02:00");
    EXPECT_EQ(formatIsoDateTime(analysis.log.getDate(6)), "2026-10-25T02:00:00.000+01:00");
    EXPECT_EQ(formatIsoDateTime(computeRunDate(analysis.log, analysis.log.runs.front(), 1s + 200 * 24h)),
              "2027-05-13T02:00:00.000+02:00");
}

TEST(TimeZone, RepeatedLocalTimeRequiresOffset)
{
    for (const bool usesBerlinTime : {false, true}) {
        const Analysis analysis
            = analyseText(makeDaylightSavingLog(usesBerlinTime),
                          {.defaults = {.timeZone = usesBerlinTime ? "" : "Europe/Berlin"}});
        const auto countPausesFrom = [&](std::string_view date) {
            return LogView(analysis.log, resolveSelection(analysis.log, {.from = parseDate(date)}))
                .getPauses()
                .size();
        };
        EXPECT_THAT(
            [&] { countPausesFrom("2026-10-25T02:30"); },
            ThrowsMessage<SelectionError>(HasSubstr("02:30:00.000+02:00 or 2026-10-25T02:30:00.000+01:00")));
        EXPECT_EQ(countPausesFrom("2026-10-25T02:30+01:00"), 3U);
        EXPECT_EQ(countPausesFrom("2026-10-25T02:55"), 6U) << "The second 02:55 is after the end of the log.";
        EXPECT_EQ(countPausesFrom("2026-10-25T03:00"), 0U);
    }
}

TEST(TimeZone, ParsesNamesAndOffsetsAndRejectsAbbreviations)
{
    const std::pair<const char*, int> validZones[]
        = {{"UTC", 0},           {"GMT+5", 300}, {"-0330", -210},
           {"US/Pacific", -420}, {"Japan", 540}, {"Asia/Kathmandu", 345}};
    for (const auto& [name, offsetMinutes] : validZones) {
        const TimeZone zone = TimeZone::parse(name).value();
        EXPECT_EQ(zone.convertDate(parseDate("2027-07-01T12:00+01:00")).getOffsetMinutes(), offsetMinutes)
            << name;
    }
    for (const char* name : {"PDT", "IST", "EST", "CET"})
        EXPECT_THAT(TimeZone::parse(name).error_or(""), HasSubstr("ambiguous")) << name;
    for (const char* name : {"", "Berlin", "pdt", "Europe/Atlantis", "UTC+25"})
        EXPECT_THAT(TimeZone::parse(name).error_or(""), StartsWith("expected a time zone")) << name;
}

TEST(ValueParsers, FormattedDurationRoundTrips)
{
    for (const Duration duration : {Duration(500us), Duration(90min), Duration(75h)})
        EXPECT_EQ(parseDuration(formatDuration(duration)), duration);
}

TEST(TimeZone, ConversionChangesLocalTimeButPreservesInstant)
{
    const std::string text = "2027-07-01T12:00:00.000+0000: " + formatYoungGcLine({.uptimeSeconds = 1});
    EXPECT_EQ(formatIsoDateTime(analyseText(text, {.defaults = {.timeZone = "UTC+05:30"}}).log.getDate(0)),
              "2027-07-01T17:30:00.000+05:30");
}

} // namespace
} // namespace gclens
