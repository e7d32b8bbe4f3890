// The MainWindow methods that export files.
#include "app/report/event_export.h"
#include "app/report/report.h"
#include "app/window/log/events_panel.h"
#include "app/window/log/jvm_findings.h"
#include "app/window/log/log_navigator.h"
#include "app/window/log/log_page.h"
#include "app/window/report/report_dialog.h"
#include "app/window/shell/background.h"
#include "app/window/shell/main_window.h"
#include "app/window/shell/source_view.h"
#include "app/window/widgets/export_dialog.h"
#include "app/window/widgets/styling.h"

#include <QFileDialog>
#include <QTimer>

namespace gclens {
namespace {

ChartRequest makeChartRequest(const LogPage& page)
{
    return {getChartData(page.getDocument()), page.getCurrentChartOptions(), page.getDocument()->name};
}

/// Renders one chart per event loop iteration. Rendering requires the GUI thread, which must stay responsive.
void renderChartsIncrementally(QObject* owner, const std::shared_ptr<ReportBuilder>& builder,
                               const std::function<void()>& onFinished)
{
    if (builder->renderNextChart())
        QTimer::singleShot(1ms, owner, [=] { renderChartsIncrementally(owner, builder, onFinished); });
    else
        onFinished();
}

/// `range` is in the coordinates of the document's time axis. The result owns everything that it reads.
std::shared_ptr<ReportBuilder> makeReportBuilder(const SourcePtr& source, const DocumentPtr& document,
                                                 std::optional<Interval> range, const QString& notes)
{
    const ViewPtr view = makeLogView(document, range);
    // A report is printed and sent on, so it is light in any theme.
    return {new ReportBuilder({.text = &document->text,
                               .view = view.get(),
                               .wholeLogDiagnosis = range ? &document->diagnosis : nullptr,
                               .jvmName = document->name.toStdString(),
                               .goals = document->goals,
                               .notes = notes.toStdString(),
                               .fleet = source->isGroup() ? &source->fleet : nullptr,
                               .analysis = range ? nullptr : document->analysis.get(),
                               .charts = range ? nullptr : getChartData(document)}),
            [source, view](const ReportBuilder* builder) {
                runOffGuiThread([source, view, builder] { delete builder; });
            }};
}

/// Returns a digest of each artifact of `jvm`, and builds those that are not in `readyDigests`.
std::vector<ArtifactDigest> completeDigests(const JvmInstance& jvm, DigestSpan readyDigests)
{
    std::vector<ArtifactDigest> digests;
    for (const auto& artifact : jvm.artifacts) {
        const auto ready = std::ranges::find(readyDigests, artifact, &ArtifactDigest::artifact);
        try {
            if (findReporter(*artifact))
                digests.push_back(ready == readyDigests.end() ? buildDigest(artifact, {jvm}) : *ready);
        } catch (const InputError&) {
            const std::string verdict = "It could not be analysed.";
            digests.push_back(
                {.description = "not analysed",
                 .diagnosis = {.findings = {}, .verdict = verdict, .skippedChecks = {}, .skippedRuleIds = {}},
                 .sections = {{"", {ReportParagraph{.text = verdict}}}},
                 .artifact = artifact});
        }
    }
    return digests;
}

} // namespace

void MainWindow::copyChart()
{
    copyChartToClipboard(this, makeChartRequest(*getCurrentPage()),
                         [this] { showMessage(tr("Chart copied to the clipboard")); });
}

void MainWindow::exportChart()
{
    auto* dialog = new ExportDialog(makeChartRequest(*getCurrentPage()), this);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    connect(dialog, &ExportDialog::exported, this, &MainWindow::showMessage);
    dialog->open();
}

void MainWindow::exportReport()
{
    const SourcePtr source = getCurrentSource()->getSource();
    const FleetMember* jvm = &getCurrentSource()->getSelectedJvm();
    const LogPage* page = getCurrentPage();
    const DocumentPtr pageDocument = page ? page->getDocument() : nullptr;
    const std::optional<Interval> visibleRange = page ? page->getNavigator().getRange() : std::nullopt;
    auto* dialog = new ReportDialog(
        source->getDisplayName(*jvm),
        visibleRange ? std::optional(page->getNavigator().formatRange()) : std::nullopt, this);
    dialog->setAttribute(Qt::WA_DeleteOnClose);

    using PreparedReport = std::pair<DocumentPtr, std::shared_ptr<ReportBuilder>>;
    const std::vector<ArtifactDigest> digests
        = page ? page->getFindings().getDigests() : std::vector<ArtifactDigest>();
    const auto saveReport = [this, digests](const OutputPath& path, const PreparedReport& report) {
        const ReportFormat format = detectReportFormat(path.getText()).value_or(ReportFormat::Pdf);
        renderChartsIncrementally(this, report.second, [=, this] {
            saveFile(path, report.first, [=](Output& output) {
                output.write(report.second->renderReport(
                    format, completeDigests(report.first->getInstance(), digests)));
            });
        });
    };
    connect(dialog, &QDialog::accepted, this, [=, this] {
        const auto prepareReport = [=, range = dialog->usesVisibleRange() ? visibleRange : std::nullopt,
                                    notes = dialog->getNotes()] {
            const DocumentPtr document = pageDocument ? pageDocument : source->buildDocument(*jvm);
            return PreparedReport(document, makeReportBuilder(source, document, range, notes));
        };
        beginSave(dialog->getPath(), [=, this](const OutputPath& path) {
            runAsync(this, prepareReport, std::bind_front(saveReport, path), [this] { finishSave(); });
        });
    });
    dialog->open();
}

void MainWindow::exportEvents()
{
    const auto rows = getCurrentPage()->getEventsPanel().getRows();
    const auto exportToPath = [this, document = getCurrentPage()->getDocument(),
                               rows](const OutputPath& path) {
        saveFile(path, document, [=](Output& output) {
            const std::optional<EventFormat> format = detectEventFormat(path.getText());
            if (!format)
                throw OutputError(path.getText()
                                  + " cannot be written: expected a name ending in .csv, .json or .jsonl.");
            writeEvents(document->log, rows, *format, output);
        });
    };
    promptForSavePath(tr("Export listed events"),
                      {tr("CSV") + QStringLiteral(" (*.csv)"), tr("JSON") + QStringLiteral(" (*.json)"),
                       tr("JSON lines") + QStringLiteral(" (*.jsonl)")},
                      exportToPath);
}

void MainWindow::exportTable(const std::function<std::string()>& formatCsv)
{
    exportText(tr("Export table"), tr("CSV") + QStringLiteral(" (*.csv)"), formatCsv);
}

void MainWindow::exportText(const QString& title, const QString& filter,
                            const std::function<std::string()>& formatText)
{
    promptForSavePath(title, {filter}, [this, formatText](const OutputPath& path) {
        saveFile(path, nullptr, [=](Output& output) { output.write(formatText()); });
    });
}

void MainWindow::saveFile(const OutputPath& path, const DocumentPtr& document,
                          const std::function<void(Output&)>& writeContent)
{
    static const GcLog noLog;
    const auto writeOutputFile
        = [=] { return toQString(writeFile(path, document ? document->log : noLog, writeContent)); };
    const auto reportResult = [this, path](const QString& error) {
        if (error.isEmpty()) {
            showMessage(tr("Saved %1").arg(toQString(path.getText())));
            finishSave();
        } else {
            abortSave(error);
        }
    };
    runAsync(this, writeOutputFile, reportResult, [this] { finishSave(); });
}

void MainWindow::abortSave(const QString& error)
{
    m_shouldCloseAfterSave = false;
    showBanner(error);
    finishSave();
}

void MainWindow::finishSave()
{
    --m_pendingSaveCount;
    emit saveFinished();
    if (m_shouldCloseAfterSave)
        close();
}

/// `onPathSelected` must call finishSave(), directly or asynchronously.
void MainWindow::promptForSavePath(const QString& title, const QStringList& filters,
                                   const std::function<void(const OutputPath& path)>& onPathSelected)
{
    auto* fileDialog = new QFileDialog(this, title);
    fileDialog->setAttribute(Qt::WA_DeleteOnClose);
    fileDialog->setAcceptMode(QFileDialog::AcceptSave);
    fileDialog->setNameFilters(filters);
    const auto updateDefaultSuffix = [fileDialog](const QString& filter) {
        fileDialog->setDefaultSuffix(filter.section(u'.', -1).chopped(1));
    };
    updateDefaultSuffix(filters.front());
    connect(fileDialog, &QFileDialog::filterSelected, fileDialog, updateDefaultSuffix);
    connect(fileDialog, &QFileDialog::fileSelected, this,
            [this, onPathSelected](const QString& file) { beginSave(file, onPathSelected); });
    fileDialog->open();
}

/// Validates `file`. `onPathSelected` must call finishSave(), directly or asynchronously.
void MainWindow::beginSave(const QString& file,
                           const std::function<void(const OutputPath& path)>& onPathSelected)
{
    ++m_pendingSaveCount;
    showMessage(tr("Writing %1…").arg(file));
    runAsync(
        this, [file] { return OutputPath::validate(QFile::encodeName(file).toStdString()); },
        [this, onPathSelected](const std::expected<OutputPath, std::string>& path) {
            if (path)
                onPathSelected(*path);
            else
                abortSave(toQString(path.error()));
        },
        [this] { finishSave(); });
}

} // namespace gclens
