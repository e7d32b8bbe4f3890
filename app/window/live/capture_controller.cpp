#include "app/window/live/capture_controller.h"

#include "app/window/live/live_controller.h"
#include "app/window/log/log_page.h"
#include "app/window/shell/source_view.h"
#include "app/window/widgets/styling.h"
#include "workspace/live/live_source.h"

#include <QApplication>
#include <QBoxLayout>
#include <QCheckBox>
#include <QDesktopServices>
#include <QDir>
#include <QMenu>
#include <QMessageBox>
#include <QProgressBar>
#include <QPushButton>
#include <QUrl>

namespace gclens {
namespace {

using live::CaptureKind;

/// Returns nullopt if `document` does not contain the file `path` yet.
std::optional<PageId> findCapturePage(const Document& document, const std::string& path)
{
    for (const auto& artifact : document.getInstance().artifacts) {
        if (std::ranges::contains(artifact->getSourceNames(), path)) // The GC log has the class histograms.
            return artifact.get() == &getGcLog(document.getInstance())
                ? PageId::Heap
                : findArtifactPage(artifact->getKind()).value_or(PageId::Summary);
    }
    return std::nullopt;
}

} // namespace

CaptureController::CaptureController(LiveController& owner, QWidget* window)
    : QObject(&owner)
    , m_owner(owner)
    , m_window(window)
    , m_menu(new QMenu(tr("&Capture"), window))
    , m_indicator(new QWidget)
    , m_progressLabel(makePlainLabel())
{
    m_menu->setObjectName(QStringLiteral("capture-menu"));
    const std::pair<QString, KindList> items[] = {
        {tr("&Thread dumps"), {CaptureKind::Threads}},
        {tr("Flight &recording (JFR)"), {CaptureKind::Jfr}},
        {tr("Class &histogram…"), {CaptureKind::Histogram}},
        {tr("Heap &dump…"), {CaptureKind::HeapDump}},
        {tr("&Native memory"), {CaptureKind::NativeMemory}},
        {tr("&Flags"), {CaptureKind::Flags}},
        {tr("&All…"), live::listAllCaptureKinds(false)},
    };
    for (const auto& [text, kinds] : items)
        m_captureActions.append(m_menu->addAction(text, this, [this, kinds] { requestCapture(kinds); }));
    m_menu->addSeparator();
    m_menu->addAction(tr("&Open capture directory"), this, [] {
        QDir().mkpath(getCaptureRootPath());
        QDesktopServices::openUrl(QUrl::fromLocalFile(getCaptureRootPath()));
    });

    auto* progressBar = new QProgressBar;
    progressBar->setMaximum(0);
    progressBar->setAccessibleName(tr("Capturing"));
    auto* stopButton = new QPushButton(tr("Stop"));
    stopButton->setObjectName(QStringLiteral("stop-capture"));
    connect(stopButton, &QPushButton::clicked, this, [this] { m_stopSource.request_stop(); });
    QBoxLayout* rowLayout = makeBoxLayout(Qt::Horizontal, m_indicator);
    rowLayout->setSpacing(spacing::medium);
    for (QWidget* widget : std::initializer_list<QWidget*>{m_progressLabel, progressBar, stopButton})
        rowLayout->addWidget(widget);
}

CaptureController::~CaptureController()
{
    m_stopSource.request_stop();
    if (m_busySource)
        m_busySource->waitForCapture();
}

void CaptureController::updateActions()
{
    const bool isAvailable = !m_busySource && m_owner.findCurrentJvm();
    for (QAction* action : std::as_const(m_captureActions))
        action->setEnabled(isAvailable);
    m_indicator->setVisible(m_busySource != nullptr);
}

void CaptureController::requestCapture(const KindList& kinds)
{
    const std::shared_ptr<LiveSource> source = m_owner.findCurrentJvm();
    if (!source)
        return;
    const auto confirmCapture = [=, this](const std::expected<std::optional<std::string>, QString>& warning) {
        if (!warning) {
            emit m_owner.warningChanged(warning.error());
            return;
        }
        if (!*warning) {
            startCapture(source, kinds);
            return;
        }
        auto* dialog = new QMessageBox(QMessageBox::Warning, tr("Capture"), toQString(**warning),
                                       QMessageBox::Cancel, m_window);
        dialog->setAttribute(Qt::WA_DeleteOnClose);
        dialog->setTextFormat(Qt::PlainText);
        dialog->setInformativeText(
            tr("The application does not respond in that time, which can be several seconds per GB. "
               "The result is saved in %1.")
                .arg(getCaptureRootPath()));
        if (kinds.size() > 1)
            dialog->setCheckBox(new QCheckBox(tr("Include a heap dump, which stops the world again")));
        QPushButton* captureButton
            = dialog->addButton(tr("Pause the JVM and capture"), QMessageBox::AcceptRole);
        captureButton->setObjectName(QStringLiteral("confirm-capture"));
        dialog->setDefaultButton(QMessageBox::Cancel);
        connect(captureButton, &QPushButton::clicked, this, [=, this] {
            startCapture(source,
                         dialog->checkBox() ? live::listAllCaptureKinds(dialog->checkBox()->isChecked())
                                            : kinds);
        });
        dialog->open();
    };
    // The kinds that stop the world are the last.
    runFallibleTask(
        this, {},
        [source, kind = kinds.back()] { return live::describeStopTheWorld(*source->getJvm(), kind); },
        confirmCapture);
}

void CaptureController::startCapture(const std::shared_ptr<LiveSource>& source, const KindList& kinds)
{
    if (m_busySource)
        return;
    m_busySource = source;
    m_stopSource = {};
    m_progressLabel->setText(tr("Waiting for the JVM."));
    emit m_owner.warningChanged({});
    updateActions();

    live::CaptureOptions options{.attach = {.stop = m_stopSource.get_token()}};
    options.onStart = [label = QPointer(m_progressLabel)](CaptureKind kind) {
        QMetaObject::invokeMethod(qApp, [label, kind] {
            if (label)
                label->setText(toQString(live::describeCapture(kind, {})));
        });
    };
    const auto capture
        = [=] { return source->capture(kinds, makeCapturePath(source->getJvm()->getPid()), options); };
    runFallibleTask(
        this, {}, capture, [this, kinds](const std::expected<live::CaptureResults, QString>& results) {
            const std::shared_ptr<LiveSource> finishedSource = std::exchange(m_busySource, nullptr);
            updateActions();
            QStringList errors{results.error_or(QString())};
            for (const std::string& error : results.value_or(live::CaptureResults()).errors)
                errors.append(toQString(error));
            if (!m_stopSource.stop_requested())
                emit m_owner.warningChanged(errors.join(u'\n').trimmed());
            if (results && !results->paths.empty())
                showResult(finishedSource.get(), kinds, results->paths.back());
        });
}

void CaptureController::showResult(const LiveSource* source, const KindList& kinds,
                                   const std::string& lastPath)
{
    const QString path = QFile::decodeName(lastPath.c_str());
    emit m_owner.messageRequested(tr("Saved %1").arg(kinds.size() > 1 ? QFileInfo(path).path() : path));
    SourceView* view = m_owner.findView(source);
    if (!view)
        return;
    if (m_owner.findCurrentJvm().get() == source)
        m_owner.showView(view);
    if (!view->isFollowing() && view->getSource()->mayGrow)
        view->toggleFollowing();
    // The page can be shown once an update has delivered the capture to it.
    LogPage* page = view->getCurrentPage();
    auto* context = new QObject(page);
    const auto tryShowPage = [=] {
        if (const auto id = findCapturePage(*page->getNavigator().getComputedRange().document, lastPath)) {
            page->disconnect(context);
            context->deleteLater();
            page->showPage(kinds.size() > 1 ? PageId::Summary : *id);
        }
    };
    connect(page, &LogPage::metricsChanged, context, tryShowPage);
    tryShowPage();
}

} // namespace gclens
