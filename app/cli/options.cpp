#include "app/cli/options.h"

#include "logparse/value_parsers.h"

#include <fmt/core.h>

namespace gclens {
namespace {

void addBoundOption(CLI::App& app, const std::string& name, Selection::Bound& bound, const std::string& help)
{
    const auto storeBound = [name, &bound](const std::string& text) {
        if (const WallTime date = parseDate(text); date.hasValue())
            bound = date;
        else if (const Duration uptime = parseDuration(text); uptime.hasValue())
            bound = uptime;
        else
            throw CLI::ValidationError(
                name, "expected an uptime like 90s or a date like 2027-01-03T07:47, not \"" + text + '"');
    };
    app.add_option_function<std::string>(name, storeBound, help)->type_name("TIME");
}

} // namespace

void addPercentOption(CLI::App& app, const std::string& name, const std::function<void(double)>& storeRatio,
                      const std::string& help)
{
    const auto storePercent = [name, storeRatio](const std::string& text) {
        const double percent = parsePercent(text);
        if (std::isnan(percent))
            throw CLI::ValidationError(name, "expected a number from 0 to 100, not \"" + text + '"');
        storeRatio(percent / 100);
    };
    app.add_option_function<std::string>(name, storePercent, help)->type_name("PERCENT");
}

void addCountOption(CLI::App& app, const std::string& name, int minCount,
                    const std::function<void(Count)>& storeCount, const std::string& help)
{
    const auto storeText = [name, minCount, storeCount](const std::string& text) {
        const Count count = parseCount(text);
        if (!(count >= minCount))
            throw CLI::ValidationError(
                name,
                fmt::format("expected an integer of at least {} without a leading zero, not \"{}\"", minCount,
                            text));
        storeCount(count);
    };
    app.add_option_function<std::string>(name, storeText, help)->type_name("N");
}

CLI::Option* addInputOptions(CLI::App& app, std::vector<Input>& inputs, LoadOptions& loadOptions)
{
    JvmDefaults& jvmDefaults = loadOptions.defaults;
    addValueOption(app, "--max-heap", jvmDefaults.maxHeap, parseSize, "4g",
                   "Max heap size (-Xmx), if the log does not contain it");
    addValueOption(app, "--memory-limit", jvmDefaults.memoryLimit, parseSize, "2g",
                   "Memory limit of the container");
    addValueOption(app, "--max-metaspace", jvmDefaults.maxMetaspace, parseSize, "256m",
                   "Max Metaspace size, if the log does not contain it");
    addValueOption(app, "--start-time", jvmDefaults.startTime, parseDate, "2027-01-03T07:00",
                   "JVM start time, if the log has no dates");
    addValueOption(app, "--interval", loadOptions.parsing.jstatInterval, parseDuration, "1s",
                   "Sampling interval of jstat output without -t");
    app.add_option("--time-zone", jvmDefaults.timeZone, "Time zone for dates (default: that of the log)")
        ->check([](const std::string& zone) { return TimeZone::parse(zone).error_or(""); })
        ->type_name("ZONE");
    return addFileOption(app, inputs, "Log file, archive, directory, or - for standard input");
}

CLI::Option* addFileOption(CLI::App& app, std::vector<Input>& inputs, const std::string& help)
{
    const auto storeInputPaths = [&inputs](const std::vector<std::string>& paths) {
        for (const std::string& path : paths)
            inputs.push_back({removeLiteralSuffix(path)});
    };
    return app.add_option_function<std::vector<std::string>>("FILE", storeInputPaths, help)->type_name("");
}

CLI::Option* addLogOptions(CLI::App& app, LogOptions& options)
{
    CLI::Option* fileOption = addInputOptions(app, options.inputs, options.loadOptions)->required();
    addSelectionOptions(app, "", options);
    return fileOption;
}

void addSelectionOptions(CLI::App& app, const std::string& sideName, LogOptions& options)
{
    const std::string prefix = sideName.empty() ? "--" : "--" + sideName + '-';
    const auto formatHelp = [&](const std::string& name, const std::string& help) {
        return sideName.empty() ? help : fmt::format("As --{}, for the {} side only", name, sideName);
    };
    Selection& selection = options.selection;
    app.add_option(prefix + "jvm", options.jvmName,
                   formatHelp("jvm", "Only this JVM, named as by gclens fleet"))
        ->type_name("NAME");
    addBoundOption(app, prefix + "from", selection.from,
                   formatHelp("from", "Only events that start at or after this uptime (90s, 2h) or date"));
    addBoundOption(app, prefix + "to", selection.to,
                   formatHelp("to", "Only events that start before this uptime or date"));
    addCountOption(
        app, prefix + "run", 1,
        [&selection](Count runNumber) { selection.runIndex = runNumber.getCount() - 1; },
        formatHelp("run", "Only this JVM run (numbered from 1)"));
}

void addContentsOption(CLI::App& app, DumpContents& contents)
{
    app.add_flag_callback(
        "--include-contents", [&contents] { contents = DumpContents::Included; },
        "Show string values from a heap dump, which may be private");
}

void addGoalOptions(CLI::App& app, Goals& goals)
{
    addValueOption(app, "--max-pause", goals.maxPause, parseDuration, "400ms",
                   "Pause goal; longer pauses produce a finding");
    addPercentOption(
        app, "--min-throughput", [&goals](double ratio) { goals.maxGcOverheadRatio = 1 - ratio; },
        "Throughput goal; a minute below it produces a finding (default 90)");
}

} // namespace gclens
