#include "app/window/compare/compare_page.h"

#include "app/report/tables.h"
#include "app/window/widgets/export_dialog.h"
#include "app/window/widgets/icons.h"
#include "app/window/widgets/labels.h"
#include "app/window/widgets/report_text_view.h"
#include "app/window/widgets/styling.h"
#include "app/window/widgets/table_view.h"
#include "charts/chart_view.h"

#include <QBoxLayout>
#include <QHeaderView>
#include <QPushButton>
#include <QSplitter>

namespace gclens {
namespace {

Health toHealth(Trend verdict)
{
    switch (verdict) {
    case Trend::Better: return Health::Good;
    case Trend::Worse: return Health::Critical;
    case Trend::Mixed: return Health::Warning;
    case Trend::Same:
    case Trend::Unknown: break;
    }
    return Health::Unrated;
}

std::vector<ReportBlock> buildComparisonNotes(const Comparison& comparison)
{
    const auto formatSeverity = [](std::optional<Severity> severity) {
        return std::string(severity ? toString(*severity) : "not found");
    };
    TextTable findings{{"Finding", "Before", "After"}};
    for (const FindingDelta& delta : comparison.findings)
        findings.rows.push_back(
            {{delta.title},
             {formatSeverity(delta.before)},
             {!delta.after && delta.trend == Trend::Unknown ? "unknown" : formatSeverity(delta.after)}});
    std::vector<ReportBlock> blocks{findings};
    if (findings.rows.empty())
        blocks = {ReportParagraph{.text = "Neither side has a warning or a critical finding, apart from the "
                                          "goals that the metrics cover.",
                                  .style = ReportParagraph::Style::Muted}};
    for (const std::string& caveat : comparison.caveats)
        blocks.emplace_back(ReportParagraph{.text = caveat});
    return blocks;
}

} // namespace

ComparePage::Content::Content(Side first, Side second)
    : before(std::move(first))
    , after(std::move(second))
    , comparison(
          compareLogs(ComparisonInput(*before.view, before.goals), ComparisonInput(*after.view, after.goals)))
    , overlay(*before.view, *after.view)
{
}

ComparePage::ComparePage(const std::shared_ptr<const Content>& content, Appearance appearance,
                         QWidget* parent)
    : QWidget(parent)
{
    const Comparison& comparison = content->comparison;
    auto* titleLabel = new StatusLabel(fontScale::title, true);
    titleLabel->setText(tr("Before: %1    After: %2").arg(content->before.name, content->after.name));
    auto* swapButton = new QPushButton(tr("S&wap before and after"));
    connect(swapButton, &QPushButton::clicked, this,
            [this, content] { emit swapRequested(content->after, content->before); });
    auto* exportButton = new QPushButton(tr("E&xport chart…"));
    exportButton->setObjectName(QStringLiteral("exportComparison"));
    auto* titleLayout = new QHBoxLayout;
    titleLayout->addWidget(titleLabel, 1);
    titleLayout->addWidget(swapButton);
    titleLayout->addWidget(exportButton);
    auto* verdictBanner = new StatusBanner("comparison");
    verdictBanner->showStatus(toHealth(comparison.verdict), toQString(comparison.summary));
    auto* headerLayout = new QVBoxLayout;
    headerLayout->setContentsMargins(spacing::large, spacing::medium, spacing::large, spacing::medium);
    headerLayout->setSpacing(spacing::medium);
    headerLayout->addLayout(titleLayout);
    headerLayout->addWidget(verdictBanner);

    auto* table = new TableView(tr("Changes"));
    table->showTable(buildComparisonTable(comparison));
    QAbstractItemModel& model = *table->model();
    for (int row = 0; const MetricDelta& delta : comparison.deltas) {
        if (!toString(delta.trend).empty())
            model.setData(model.index(row, model.columnCount() - 1), makeHealthIcon(toHealth(delta.trend)),
                          Qt::DecorationRole);
        ++row;
    }
    table->horizontalHeader()->setStretchLastSection(true);
    auto* notesView = new ReportTextView(tr("Findings and caveats"));
    notesView->showBlocks(buildComparisonNotes(comparison));
    auto* summaryPanel = new QSplitter(Qt::Vertical);
    summaryPanel->addWidget(table);
    summaryPanel->addWidget(notesView);
    summaryPanel->setSizes({4500, 5500});

    const std::shared_ptr<const ChartData> overlay(content, &content->overlay);
    auto* chart = new ChartView(overlay, {.appearance = appearance, .wallClock = false});
    chart->setAccessibleName(tr("Before and after"));
    connect(exportButton, &QPushButton::clicked, this, [this, overlay, chart] {
        auto* dialog = new ExportDialog({overlay, chart->getOptions(), {}}, this);
        dialog->setAttribute(Qt::WA_DeleteOnClose);
        dialog->open();
    });
    auto* splitter = new QSplitter;
    splitter->addWidget(summaryPanel);
    splitter->addWidget(chart);
    splitter->setStretchFactor(1, 1);
    splitter->setSizes({480, 900});
    QBoxLayout* pageLayout = makeBoxLayout(Qt::Vertical, this);
    pageLayout->addLayout(headerLayout);
    pageLayout->addWidget(makeSeparator(Qt::Horizontal));
    pageLayout->addWidget(splitter, 1);
    setFocusProxy(table);
}

} // namespace gclens
