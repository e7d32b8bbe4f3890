#include "app/window/log/crash_view.h"

#include "app/report/crash_tables.h"
#include "app/window/log/log_page.h"
#include "app/window/shell/stored_splitter.h"
#include "app/window/welcome/logging_help.h"
#include "app/window/widgets/report_text_view.h"
#include "app/window/widgets/table_view.h"
#include "jvmreports/hs_err/crash_rules.h"
#include "workspace/importers/crash_importer.h"

#include <QHeaderView>

namespace gclens {

QWidget* createCrashView(const Artifact& artifact, const JvmInstance& /*jvm*/)
{
    const hs_err::CrashReport& report = dynamic_cast<const CrashArtifact&>(artifact).report;
    Finding finding = hs_err::diagnoseCrash(report).findings.front();
    finding.evidence.clear();
    std::vector<ReportBlock> blocks;
    blocks.append_range(layOutFinding(finding, FindingContext::Standalone).parts);
    blocks.emplace_back(ReportParagraph{.text = LogPage::tr("At the crash").toStdString(),
                                        .style = ReportParagraph::Style::Headline});
    blocks.append_range(buildCrashFacts(report));
    auto* facts = new ReportTextView(LogPage::tr("Cause of the crash"));
    facts->setObjectName(QStringLiteral("crash-facts"));
    facts->showBlocks(std::move(blocks));

    auto* frames = new TableView(LogPage::tr("Stack of the crashed thread"));
    frames->setObjectName(QStringLiteral("crash-frames"));
    frames->showTable(buildCrashFrameTable(report, 2 * hs_err::maxFrameCount));
    frames->horizontalHeader()->setStretchLastSection(true);
    return new StoredSplitter("crash-panes", Qt::Horizontal, facts, frames, {4600, 5400});
}

QWidget* createMissingCrashPage()
{
    return makeMissingArtifactPage(
        LogPage::tr("This input has no crash report"),
        {{LogPage::tr("A JVM that crashes writes hs_err_pid<PID>.log to its working directory. In a "
                      "container, direct it to a volume:"),
          "-XX:ErrorFile=/volume/hs_err_pid%p.log"},
         {LogPage::tr("To get a report at the first OutOfMemoryError too:"), "-XX:+CrashOnOutOfMemoryError"},
         {LogPage::tr(
              "The kernel's OOM killer (exit code 137) leaves no report. See the Native page for that."),
          nullptr}});
}

} // namespace gclens
