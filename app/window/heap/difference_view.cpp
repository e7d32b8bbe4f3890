#include "app/window/heap/difference_view.h"

#include "app/window/heap/class_rows.h"
#include "app/window/heap/dump_progress_bar.h"
#include "app/window/heap/suspect_list.h"
#include "app/window/heap/tree_table.h"
#include "app/window/shell/stored_splitter.h"
#include "app/window/widgets/labels.h"
#include "app/window/widgets/styling.h"
#include "workspace/workspace.h"

#include <QBoxLayout>
#include <QComboBox>
#include <QFileDialog>
#include <QPushButton>

namespace gclens {
namespace {

using DifferencePtr = std::shared_ptr<const heapdump::HeapDifference>;

/// The file is not touched before the loader opens it, off the GUI thread.
std::shared_ptr<const HeapDumpArtifact> makeBaselineArtifact(const std::string& path)
{
    return std::make_shared<const HeapDumpArtifact>(path, [path](const heapdump::LoadContext& context) {
        Workspace workspace({{path}});
        const HeapDumpList dumps = findHeapDumps(workspace.importArtifacts(context.stop));
        if (dumps.size() != 1)
            throw InputError(path + ": expected 1 heap dump, found " + std::to_string(dumps.size()) + '.');
        return dumps.front()->openFile(context);
    });
}

} // namespace

DifferenceView::DifferenceView(DumpPtr dump, const QList<DumpLoader*>& candidates)
    : m_dump(std::move(dump))
    , m_baselineChoice(new QComboBox)
    , m_status(new StatusLabel)
    , m_progress(new DumpProgressBar("baseline-cancel"))
    , m_suspects(new SuspectList)
    , m_classes(new ClassTable("heap-difference", makeDifferenceColumns(), ClassSelection::Grouping::None))
{
    m_baselineChoice->setAccessibleName(tr("Baseline"));
    m_baselineChoice->setSizeAdjustPolicy(QComboBox::AdjustToContents);
    m_baselineChoice->setMaximumWidth(280);
    m_baselineChoice->hide();
    m_status->setObjectName(QStringLiteral("difference-status"));
    m_suspects->hide();
    m_classes->getTable().setEmptyMessage(
        tr("Open an earlier dump of this JVM as the baseline, to see what has grown."));
    auto* openButton = new QPushButton(tr("Open baseline…"));
    openButton->setObjectName(QStringLiteral("open-baseline"));

    QBoxLayout* controlLayout = makeBoxLayout(Qt::Horizontal);
    controlLayout->setContentsMargins(QMargins() + spacing::medium);
    controlLayout->setSpacing(spacing::medium);
    controlLayout->addWidget(openButton);
    controlLayout->addWidget(m_baselineChoice);
    controlLayout->addWidget(m_status, 1);
    controlLayout->addWidget(m_progress);
    QBoxLayout* columnLayout = makeBoxLayout(Qt::Vertical, this);
    columnLayout->addLayout(controlLayout);
    columnLayout->addWidget(makeSeparator(Qt::Horizontal));
    columnLayout->addWidget(
        new StoredSplitter("heap-difference-panes", Qt::Vertical, m_suspects, m_classes, {5500, 4500}), 1);
    setFocusProxy(m_classes);

    connect(openButton, &QPushButton::clicked, this, &DifferenceView::promptForBaseline);
    connect(m_baselineChoice, &QComboBox::currentIndexChanged, this, &DifferenceView::selectBaseline);
    for (DumpLoader* candidate : candidates)
        addCandidate(candidate);
}

void DifferenceView::promptForBaseline()
{
    auto* fileDialog = new QFileDialog(this, tr("Open baseline heap dump"),
                                       QFileInfo(toQString(m_dump->getHistogram().file.getName())).path());
    fileDialog->setAttribute(Qt::WA_DeleteOnClose);
    fileDialog->setFileMode(QFileDialog::ExistingFile);
    connect(fileDialog, &QFileDialog::fileSelected, this, [this](const QString& path) {
        addCandidate(new DumpLoader(makeBaselineArtifact(QFile::encodeName(path).toStdString()), this));
        m_baselineChoice->setCurrentIndex(m_baselineChoice->count() - 1);
    });
    fileDialog->open();
}

void DifferenceView::addCandidate(DumpLoader* loader)
{
    m_candidates.append(loader);
    m_baselineChoice->addItem(loader->getFileName());
    m_baselineChoice->show();
}

void DifferenceView::selectBaseline(int index)
{
    if (m_baseline)
        m_baseline->disconnect(this);
    m_baseline = m_candidates[index];
    m_canceller.cancelTask();
    m_suspects->hide();
    m_classes->setRowBuilder(nullptr);
    m_classes->getTable().removeRows();
    m_classes->getTable().setEmptyMessage({});
    m_progress->setLoader(m_baseline);
    m_baseline->startLoad(DumpLoader::Stage::Analysis);
    connect(m_baseline, &DumpLoader::stateChanged, this, &DifferenceView::compareWithBaseline);
    compareWithBaseline();
}

void DifferenceView::compareWithBaseline()
{
    if (!m_baseline->getDump()) {
        showStatus(m_baseline->getError(),
                   m_baseline->getError().isEmpty() ? Health::Unrated : Health::Critical);
        return;
    }
    showStatus(tr("Comparing…"), Health::Unrated);
    const auto compareDumps
        = [baseline = m_baseline->getDump(), dump = m_dump, stop = m_canceller.renewToken()] {
              return std::make_shared<const heapdump::HeapDifference>(
                  heapdump::compareDumps(*baseline, *dump, {stop}));
          };
    runFallibleTask(this, m_canceller.getToken(), compareDumps,
                    [this](const std::expected<DifferencePtr, QString>& result) {
                        if (result)
                            showDifference(*result);
                        else
                            showStatus(result.error(), Health::Critical);
                    });
}

void DifferenceView::showDifference(const DifferencePtr& difference)
{
    const QString change = toQString(toDeltaCell(Bytes(difference->stronglyReachableBytesDelta)).text);
    if (m_baseline->isLaterThan(m_dump->getHistogram()))
        showStatus(tr("The baseline is the later dump. Reachable heap: %1").arg(change), Health::Warning);
    else if (m_baseline->getHistogram()->isTruncated)
        showStatus(tr("The baseline is truncated. Reachable heap: %1").arg(change), Health::Warning);
    else
        showStatus(tr("Reachable heap: %1").arg(change), Health::Unrated);

    constexpr int maxSuspectCount = 5;
    int suspectCount = 0;
    m_suspects->removeCards();
    for (const heapdump::Suspect& suspect : difference->suspects) {
        // Omit growth that is negligible beside that of the first.
        if (suspect.retainedBytesDelta
                > std::max<std::int64_t>(difference->suspects.front().retainedBytesDelta.value_or(0) / 100, 0)
            && suspectCount++ < maxSuspectCount)
            m_suspects->addSuspect(*m_dump, suspect);
    }
    m_suspects->setVisible(suspectCount > 0);
    if (suspectCount > 0 && isVisible())
        emit m_suspects->objectActivated(difference->suspects.front().object);
    m_classes->getTable().setEmptyMessage(tr("No class has changed, or none matches."));
    m_classes->setRowBuilder([dump = m_dump, difference](const ClassSelection& selection) {
        return buildDifferenceRows(dump, difference->changes, selection);
    });
}

void DifferenceView::showStatus(const QString& text, Health health)
{
    m_status->setText(text);
    m_status->setHealth(health);
}

} // namespace gclens
