#include "app/report/report.h"

#include "app/report/html_renderer.h"
#include "app/report/incident_report.h"
#include "app/report/pdf_renderer.h"
#include "app/report/verdict_report.h"
#include "workspace/fleet/fleet.h"

#include <QFileInfo>
#include <QSvgRenderer>

namespace gclens {
namespace {

constexpr const char* incidentChartTitle = "Timeline";

/// Returns the first `maxCount` of `tracks` that have content.
TrackLayout selectTracks(const ChartData& chartData, TrackLayout tracks, std::size_t maxCount)
{
    std::erase_if(tracks, [&](const TrackState& track) { return !chartData.hasTrackContent(track.id); });
    tracks.resize(std::min(tracks.size(), maxCount));
    return tracks;
}

/// Page one shows the heap as a whole, unless the log has only its parts, or the problem is in Metaspace.
std::map<std::string, bool> hideMemoryPools(const ChartData& chartData)
{
    const std::shared_ptr<const Panel> occupancy = chartData.getTrack("occupancy");
    if (!std::ranges::contains(occupancy->series, "occupancy/heap", &Series::id))
        return {};
    return {{"occupancy/young", false},
            {"occupancy/old", false},
            {"occupancy/metaspace",
             chartData.hasFinding("metaspace-leak") || chartData.hasFinding("metaspace-gc")
                 || chartData.hasFinding("out-of-memory")}};
}

} // namespace

std::optional<ReportFormat> detectReportFormat(const std::string& path)
{
    const QString suffix = QFileInfo(QString::fromStdString(path)).suffix().toLower();
    if (suffix == u"pdf")
        return ReportFormat::Pdf;
    return suffix == u"html" || suffix == u"htm" ? std::optional(ReportFormat::Html) : std::nullopt;
}

ReportBuilder::ReportBuilder(ReportRequest request)
    : m_request(std::move(request))
    , m_statistics(m_request.analysis ? m_request.analysis->statistics : statisticsOf(*m_request.view))
    , m_diagnosis(m_request.analysis ? m_request.analysis->diagnosis
                                     : diagnose(*m_request.view, m_statistics, m_request.goals))
{
    constexpr int chartWidth = 860; // On A4, the text of a chart is then slightly smaller than the body text.
    const auto chartData = m_request.charts
        ? m_request.charts
        : std::make_shared<const ChartData>(*m_request.view, m_statistics, m_diagnosis);
    const auto addChart = [&](std::string title, ChartOptions options, int height) {
        if (!chartData->hasContent(options.kind) || (options.tracks && options.tracks->empty()))
            return;
        options.appearance = m_request.appearance;
        const double heightRatio = static_cast<double>(height) / chartWidth;
        m_charts.push_back(
            {PreparedChart(chartData, options, {chartWidth, height}), {std::move(title), {}, heightRatio}});
        m_charts.back().prepared.caption.clear();
        if (m_charts.back().prepared.canDrawOnAnyThread())
            m_charts.back().image.svg = renderChart(m_charts.back().prepared, ImageFormat::Svg).toStdString();
    };
    // The first of the default tracks are those that show an incident. More would not be legible on page one.
    addChart(incidentChartTitle,
             {.visibilityOverrides = hideMemoryPools(*chartData),
              .tracks = selectTracks(*chartData, chartData->getDefaultTracks(), 3)},
             600);
    addChart("Pause histogram", {.kind = ChartKind::Histogram}, 280);
    const TrackLayout trendTracks = selectTracks(*chartData, {{"throughput"}, {"live-set"}, {"rates"}}, 3);
    addChart("Throughput, live set and allocation rate", {.tracks = trendTracks},
             60 + 170 * static_cast<int>(trendTracks.size()));
    addChart("Classes", {.kind = ChartKind::Classes}, 360);
    addChart("GC cost by heap size", {.kind = ChartKind::Sizing}, 400);
}

bool ReportBuilder::renderNextChart()
{
    const auto chart
        = std::ranges::find_if(m_charts, [](const Chart& candidate) { return candidate.image.svg.empty(); });
    if (chart == m_charts.end())
        return false;
    chart->image.svg = renderChart(chart->prepared, ImageFormat::Svg).toStdString();
    return true;
}

std::string ReportBuilder::renderReport(ReportFormat format, DigestSpan plainDigests) const
{
    std::vector<ArtifactDigest> digests(plainDigests.begin(), plainDigests.end());
    for (ArtifactDigest& digest : digests) {
        if (digest.renderChart)
            digest.sections.insert(digest.sections.begin(), {"", {digest.renderChart(m_request.appearance)}});
    }
    const GcLog& log = m_request.view->getLog();
    const JvmDiagnosis jvmDiagnosis
        = diagnoseJvm(*m_request.view, m_diagnosis, listDiagnosedArtifacts(digests));
    IncidentReportInput input{*m_request.text,   *m_request.view, m_statistics,
                              m_diagnosis,       jvmDiagnosis,    m_request.goals,
                              m_request.jvmName, m_request.notes, m_request.wholeLogDiagnosis,
                              m_request.fleet};
    for (const Chart& chart : m_charts) {
        if (chart.image.title == incidentChartTitle)
            input.incidentChart = chart.image;
        else if (chart.prepared.options.kind == ChartKind::Sizing)
            input.sizingChart = chart.image;
        else
            input.appendixCharts.push_back(chart.image);
    }
    const auto drawImage = [this](QPainter& painter, const QRectF& bounds, const ReportImage& image) {
        const auto chart = std::ranges::find(m_charts, image.title,
                                             [](const Chart& candidate) { return candidate.image.title; });
        // QSvgRenderer converts text to outlines, which cannot be searched, so it is the second choice.
        if (chart != m_charts.end() && chart->prepared.canDrawOnAnyThread())
            drawChart(painter, bounds, chart->prepared);
        else
            QSvgRenderer(QByteArray::fromStdString(image.svg)).render(&painter, bounds);
    };
    Report report;
    if (isLogReported(log, !digests.empty())) {
        report = buildIncidentReport(input);
        addArtifactSections(report, digests);
    } else {
        report = buildArtifactReport(jvmDiagnosis, digests);
        report.title = "JVM report: "
            + (digests.size() == 1 ? digests.front().artifact->formatFileNames() : report.title);
        report.subtitle = digests.size() == 1 ? digests.front().description : "";
        if (!m_request.notes.empty())
            report.sections.push_back({"Notes", {ReportParagraph{.text = m_request.notes}}});
    }
    if (!m_request.otherJvms.blocks.empty())
        report.sections.push_back(m_request.otherJvms);
    const Theme theme(m_request.appearance);
    return format == ReportFormat::Html ? renderHtml(report, theme) : renderPdf(report, theme, drawImage);
}

} // namespace gclens
