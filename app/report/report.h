#pragma once

#include "app/report/artifact_digest.h"
#include "charts/chart_export.h"
#include "core/diagnosis/report.h"
#include "logparse/log_text.h"

namespace gclens {

struct Fleet;
struct JvmAnalysis;

enum class ReportFormat : std::uint8_t { Html, Pdf };

/// Returns the format for the extension of `path`, or nullopt if it is unsupported.
std::optional<ReportFormat> detectReportFormat(const std::string& path);

/// Everything that it points to must outlive the ReportBuilder.
struct ReportRequest {
    const LogText* text = nullptr;
    const LogView* view = nullptr; ///< The range that the report is about.
    const Diagnosis* wholeLogDiagnosis = nullptr; ///< Set if `view` is a part of the JVM's log.
    std::string jvmName;
    Goals goals = {};
    std::string notes = {};
    Appearance appearance = Appearance::Light;
    const Fleet* fleet = nullptr; ///< Set if the JVM is one of several, in which it has the name `jvmName`.

    ReportSection otherJvms = {}; ///< It ends the report, unless it is empty.

    // The results for `view`, if the caller has them. Otherwise they are computed.
    const JvmAnalysis* analysis = nullptr;
    std::shared_ptr<const ChartData> charts = nullptr;
};

/// Builds an incident report in three steps, because some charts can be drawn only on the GUI thread.
class ReportBuilder {
public:
    /// Step 1, the slowest on a large log. Callable from any thread. Requires a QApplication.
    explicit ReportBuilder(ReportRequest request);
    ReportBuilder(const ReportBuilder&) = delete;
    ReportBuilder& operator=(const ReportBuilder&) = delete;
    ~ReportBuilder() = default;

    /// Step 2, on the GUI thread. Draws one chart, or returns false if none is left.
    bool renderNextChart();
    /// Step 3. Returns the content of a self-contained file. Callable from any thread.
    std::string renderReport(ReportFormat format, DigestSpan plainDigests = {}) const;

private:
    struct Chart {
        PreparedChart prepared;
        ReportImage image; ///< Its `svg` is empty until the chart is drawn.
    };

    ReportRequest m_request;
    Statistics m_statistics;
    GcDiagnosis m_diagnosis;
    std::vector<Chart> m_charts;
};

} // namespace gclens
