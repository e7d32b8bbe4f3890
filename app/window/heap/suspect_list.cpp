#include "app/window/heap/suspect_list.h"

#include "app/window/heap/path_view.h"
#include "app/window/heap/tree_rows.h"
#include "app/window/widgets/flat_style.h"
#include "app/window/widgets/styling.h"
#include "app/window/widgets/value_bar.h"
#include "core/diagnosis/report.h"
#include "core/formatting.h"
#include "heapdump/diagnosis.h"

#include <QBoxLayout>
#include <QPainter>

namespace gclens {
namespace {

class SuspectCard : public QWidget {
protected:
    void paintEvent(QPaintEvent* /*event*/) override
    {
        QPainter painter(this);
        drawRoundedPanel(painter, rect(), palette().base().color(), palette().mid().color());
    }
};

QWidget* makeHeapTotals(const heapdump::HeapDump& dump)
{
    auto* totals = new ValueBar(fontScale::title);
    totals->setContentsMargins(spacing::small, 0, 0, 0);
    const auto addValue = [&](const QString& caption, const char* name, const std::string& value) {
        totals->addColumn(caption, name, toQString(value))->setText(toQString(value));
    };
    addValue(SuspectList::tr("Strongly reachable"), "heap-strong",
             formatBytes(Bytes(dump.getStronglyReachableBytes())));
    addValue(SuspectList::tr("Weakly reachable"), "heap-weak",
             formatBytes(Bytes(dump.reachability.weaklyReachableBytes)));
    addValue(SuspectList::tr("Unreachable"), "heap-unreachable",
             formatBytes(Bytes(dump.reachability.unreachableBytes)));
    addValue(SuspectList::tr("Threads"), "heap-thread-count", formatCount(dump.graph.getThreads().size()));
    addValue(SuspectList::tr("Class loaders"), "heap-loader-count", formatCount(dump.classLoaders.size()));
    return totals;
}

} // namespace

SuspectList::SuspectList()
{
    setWidgetResizable(true);
    setFrameShape(NoFrame);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    removeCards();
}

void SuspectList::removeCards()
{
    auto* canvas = new QWidget;
    m_cardLayout = makeBoxLayout(Qt::Vertical, canvas);
    m_cardLayout->setContentsMargins(QMargins() + spacing::large);
    m_cardLayout->setSpacing(spacing::medium + 2);
    m_cardLayout->addStretch(1);
    setWidget(canvas);
}

void SuspectList::addWidget(QWidget* widget)
{
    m_cardLayout->insertWidget(m_cardLayout->count() - 1, widget);
}

QBoxLayout* SuspectList::addCard(QWidget* title, const QString& value)
{
    auto* card = new SuspectCard;
    QBoxLayout* titleLayout = makeBoxLayout(Qt::Horizontal);
    titleLayout->setSpacing(spacing::large);
    titleLayout->addWidget(title, 1);
    titleLayout->addWidget(makePlainLabel(value, fontScale::heading, true));
    QBoxLayout* columnLayout = makeBoxLayout(Qt::Vertical, card);
    columnLayout->setContentsMargins(QMargins() + spacing::large);
    columnLayout->setSpacing(6);
    columnLayout->addLayout(titleLayout);
    addWidget(card);
    return columnLayout;
}

void SuspectList::addSuspect(const heapdump::HeapDump& dump, const heapdump::Suspect& suspect,
                             const std::string& recommendation)
{
    auto* title = new StatusLabel(fontScale::heading, true);
    title->setObjectName(QStringLiteral("suspect-owner"));
    QString owner = toQString(sanitizeText(suspect.path.describeOwner()));
    if (owner.contains(u' ')) // A description, as opposed to a field name.
        owner.front() = owner.at(0).toUpper();
    title->setText(owner);
    QBoxLayout* columnLayout
        = addCard(title,
                  toQString(suspect.retainedBytesDelta ? toDeltaCell(Bytes(*suspect.retainedBytesDelta)).text
                                                       : formatBytes(Bytes(suspect.retainedBytes))));
    // The suspect with the recommendation is in the JVM's verdict, so its sentence is not repeated.
    QString text
        = recommendation.empty() ? toQString(heapdump::describeSuspect(dump, suspect)) + u'.' : QString();
    if (suspect.contentInstanceCount > 1)
        text += (suspect.instanceCount > 1 ? tr(" They hold %1 of %2.") : tr(" It holds %1 of %2."))
                    .arg(toQString(formatCount(suspect.contentInstanceCount, "instance")),
                         toQString(suspect.contentClassName));
    if (!text.isEmpty())
        columnLayout->addWidget(makeParagraphLabel(text.trimmed()));
    auto* pathView = new PathView("suspect-path");
    pathView->showPath(dump, suspect.path);
    columnLayout->addWidget(pathView);
    if (!recommendation.empty())
        columnLayout->addWidget(makeParagraphLabel(tr("Recommendation: %1").arg(toQString(recommendation))));
    connect(pathView, &PathView::objectActivated, this, &SuspectList::objectActivated);
}

void SuspectList::addFinding(const Finding& finding)
{
    QLabel* title = makeParagraphLabel(toQString(finding.title));
    title->setFont(scaleFont(title->font(), 1, true));
    QBoxLayout* columnLayout = addCard(title, {});
    for (const ReportParagraph& part : layOutFinding(finding, FindingContext::Standalone).parts) {
        if (!part.text.empty())
            columnLayout->addWidget(makeParagraphLabel(
                toQString(part.label.empty() ? part.text : part.label + ": " + part.text)));
    }
}

SuspectList* makeSuspectOverview(const DumpLoader& loader)
{
    const heapdump::HeapDump& dump = *loader.getDump();
    auto* list = new SuspectList;
    list->addWidget(makeHeapTotals(dump));
    // This finding describes the first suspect, so it gets no card of its own.
    const Finding* leak = loader.getDigest().diagnosis.find("heap-leak");
    if (!leak && !dump.suspects.empty())
        list->addWidget(makeParagraphLabel(SuspectList::tr("The largest structures:")));
    for (const heapdump::Suspect& suspect : dump.suspects)
        list->addSuspect(dump, suspect,
                         leak && &suspect == &dump.suspects.front() ? leak->recommendation : "");
    for (const Finding& finding : loader.getDigest().diagnosis.findings) {
        if (&finding != leak)
            list->addFinding(finding);
    }
    return list;
}

} // namespace gclens
