#include "app/cli/commands.h"
#include "app/cli/offscreen_application.h"
#include "app/cli/options.h"
#include "app/report/output.h"
#include "charts/chart_export.h"
#include "logparse/value_parsers.h"

namespace gclens {
namespace {

struct ChartCommandOptions {
    LogOptions log;
    std::string outputPath;
    ImageFormat format = ImageFormat::Png;
    ChartKind kind = ChartKind::Overview;
    QSize size{defaultImageWidth, defaultImageHeight};
    Appearance appearance = Appearance::Light;
};

QSize parseImageSize(const std::string& text)
{
    const std::size_t separatorIndex = text.find('x');
    const Count width = parseCount(text.substr(0, separatorIndex));
    const Count height
        = separatorIndex == std::string::npos ? Count() : parseCount(text.substr(separatorIndex + 1));
    const auto isValidSide
        = [](Count pixels) { return pixels >= minImageSidePixels && pixels <= maxImageSidePixels; };
    if (!isValidSide(width) || !isValidSide(height))
        throw CLI::ValidationError("--size",
                                   "expected WIDTHxHEIGHT, each from 200 to 10000, not \"" + text + '"');
    return {static_cast<int>(width.getCount()), static_cast<int>(height.getCount())};
}

ExitStatus runChartCommand(const ChartCommandOptions& options)
{
    const OutputPath outputPath = requireOutputPath(options.outputPath);
    const LoadedLog loadedLog(options.log);
    const LogView& view = loadedLog.view;
    Output output = openOutput(outputPath, loadedLog.workspace);
    const Statistics statistics = statisticsOf(view);
    const auto diagnosis = diagnose(view, statistics);
    const auto application = makeOffscreenApplication();
    const auto chartData = std::make_shared<const ChartData>(view, statistics, diagnosis);
    const PreparedChart chart(chartData, {.kind = options.kind, .appearance = options.appearance},
                              options.size);
    output.write(renderChart(chart, options.format).toStdString());
    output.commit();
    return ExitStatus::Success;
}

} // namespace

Command defineChartCommand(CLI::App& app)
{
    const auto options = std::make_shared<ChartCommandOptions>();
    addLogOptions(app, options->log);
    const auto storeOutputPath = [options](const std::string& path) {
        const std::optional<ImageFormat> format = detectImageFormat(path);
        if (!format)
            throw CLI::ValidationError("--output",
                                       "expected a path ending in .png, .svg or .pdf, not \"" + path + '"');
        options->outputPath = path;
        options->format = *format;
    };
    app.add_option_function<std::string>("-o,--output", storeOutputPath, "Output file")
        ->required()
        ->type_name("OUT.png|svg|pdf");

    std::vector<std::pair<std::string, ChartKind>> kinds;
    kinds.reserve(getAllChartKinds().size());
    for (const ChartKindInfo& info : getAllChartKinds())
        kinds.emplace_back(info.name, info.kind);
    addChoiceOption(app, "--kind", options->kind, kinds, "Chart kind (default overview)");
    app.add_option_function<std::string>(
           "--size", [options](const std::string& text) { options->size = parseImageSize(text); },
           "Image size in pixels")
        ->type_name("1600x900");
    addThemeOption(app, options->appearance);
    return [options] { return runChartCommand(*options); };
}

} // namespace gclens
