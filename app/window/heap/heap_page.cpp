#include "app/window/heap/heap_page.h"

#include "app/window/heap/dump_progress_bar.h"
#include "app/window/heap/dump_view.h"
#include "app/window/heap/histogram_series_view.h"
#include "app/window/log/jvm_findings.h"
#include "app/window/welcome/logging_help.h"

#include "app/window/widgets/labels.h"
#include "app/window/widgets/styling.h"
#include "core/formatting.h"

#include <QBoxLayout>
#include <QComboBox>
#include <QStackedWidget>

namespace gclens {
namespace {

QWidget* makeMissingHeapPage()
{
    return makeMissingArtifactPage(
        HeapPage::tr("This input has no heap dump"),
        {{HeapPage::tr(
              "A heap dump shows which field retains the memory. The JVM pauses while it writes one."),
          "jcmd PID GC.heap_dump /tmp/heap.hprof"},
         {HeapPage::tr("To get a dump at the next OutOfMemoryError:"), "-XX:+HeapDumpOnOutOfMemoryError"},
         {HeapPage::tr("Several class histograms, minutes apart, show which classes grow:"),
          "jcmd PID GC.class_histogram >> histograms.txt"}});
}

QString describeDumpFile(const heapdump::HeapHistogram& histogram)
{
    QStringList parts{toQString(formatBytes(Bytes(histogram.shallowBytes))),
                      toQString(formatCount(histogram.objectCount, "object"))};
    if (histogram.dumpTime.hasValue())
        parts.append(toQString(formatDate(histogram.dumpTime)) + QStringLiteral(" UTC"));
    parts.append(HeapPage::tr("%1-byte headers, %2-byte references%3")
                     .arg(histogram.layout.headerSize)
                     .arg(histogram.layout.referenceSize)
                     .arg(histogram.layout.isInferred ? QString() : HeapPage::tr(" (assumed)")));
    return parts.join(u"  ·  ");
}

} // namespace

HeapPage::HeapPage(const JvmFindings& findings)
    : m_findings(findings)
    , m_header(new QWidget)
    , m_title(new StatusLabel(1, true))
    , m_itemChoice(new QComboBox)
    , m_description(new StatusLabel)
    , m_progress(new DumpProgressBar("heap-cancel"))
    , m_stack(new QStackedWidget)
{
    m_title->setMaximumWidth(fontMetrics().averageCharWidth() * 64);
    m_itemChoice->setObjectName(QStringLiteral("heap-item"));
    m_itemChoice->setAccessibleName(tr("Heap dump"));
    m_itemChoice->setSizeAdjustPolicy(QComboBox::AdjustToContents);
    m_itemChoice->setMaximumWidth(m_title->maximumWidth());
    m_description->setObjectName(QStringLiteral("heap-description"));
    m_description->setForegroundRole(QPalette::PlaceholderText);
    QBoxLayout* headerLayout = makeBoxLayout(Qt::Horizontal, m_header);
    headerLayout->setContentsMargins(spacing::large, spacing::small, spacing::large, spacing::small);
    headerLayout->setSpacing(spacing::large);
    headerLayout->addStrut(fontMetrics().height() + 16); // The height stays when the progress bar disappears.
    headerLayout->addWidget(m_title);
    headerLayout->addWidget(m_itemChoice);
    headerLayout->addWidget(m_description, 1);
    headerLayout->addWidget(m_progress);
    QBoxLayout* columnLayout = makeBoxLayout(Qt::Vertical, this);
    columnLayout->addWidget(m_header);
    columnLayout->addWidget(m_stack, 1);
    setBackground(this, QPalette::Base);

    addNewDumps();
    connect(m_itemChoice, &QComboBox::currentIndexChanged, this, &HeapPage::showCurrentItem);
    connect(m_itemChoice, &QComboBox::activated, this, [this] { m_isOrderChecked = true; });
    showCurrentItem();
    if (m_loaders.size() > 1)
        m_loaders.front()->startLoad(DumpLoader::Stage::Histogram);
}

void HeapPage::addNewDumps()
{
    const QSignalBlocker signalBlocker(m_itemChoice);
    for (DumpLoader* loader : m_findings.listDumpLoaders().sliced(m_loaders.size())) {
        m_itemChoice->insertItem(static_cast<int>(m_loaders.size()), loader->getFileName());
        m_itemChoice->setCurrentIndex(static_cast<int>(m_loaders.size()));
        m_loaders.append(loader);
        m_dumpViews.append(nullptr);
        connect(loader, &DumpLoader::stateChanged, this, &HeapPage::showDescription);
        connect(loader, &DumpLoader::stateChanged, this, &HeapPage::selectLaterDump);
    }
}

void HeapPage::showFinding(const Artifact& dump, std::string_view findingId)
{
    for (int index = 0; index < m_loaders.size(); ++index) {
        if (&m_loaders[index]->getArtifact() == &dump) {
            m_itemChoice->setCurrentIndex(index);
            m_dumpViews[index]->showFinding(findingId);
        }
    }
}

void HeapPage::showDocument(const DocumentPtr& document)
{
    if (m_findings.listDumpLoaders().size() > m_loaders.size()) {
        addNewDumps();
        showCurrentItem();
    }
    if (m_series) {
        m_series->setDocument(document);
    } else if (!document->log.histograms.empty()) {
        m_series = new HistogramSeriesView(document, getAppearance(palette()));
        m_stack->addWidget(m_series);
        m_itemChoice->addItem(tr("Class histograms"));
        showCurrentItem();
    }
}

DumpLoader* HeapPage::getCurrentLoader() const
{
    return m_loaders.value(m_itemChoice->currentIndex());
}

void HeapPage::showCurrentItem()
{
    DumpLoader* loader = getCurrentLoader();
    if (loader) {
        DumpView*& view = m_dumpViews[m_itemChoice->currentIndex()];
        if (!view) {
            QList<DumpLoader*> baselines = m_loaders;
            baselines.removeOne(loader);
            loader->startLoad(DumpLoader::Stage::Analysis);
            view = new DumpView(*loader, baselines);
            m_stack->addWidget(view);
        }
        m_stack->setCurrentWidget(view);
    } else {
        m_stack->setCurrentIndex(m_series ? m_stack->indexOf(m_series)
                                          : m_stack->addWidget(makeMissingHeapPage()));
    }
    setFocusProxy(m_stack->currentWidget());
    m_header->setHidden(m_loaders.isEmpty());
    m_title->setText(m_itemChoice->currentText());
    m_title->setHidden(m_itemChoice->count() > 1);
    m_itemChoice->setHidden(m_itemChoice->count() <= 1);
    m_progress->setLoader(loader);
    showDescription();
}

void HeapPage::showDescription()
{
    const DumpLoader* loader = getCurrentLoader();
    m_description->setText(loader && loader->getHistogram() ? describeDumpFile(*loader->getHistogram())
                                                            : QString());
}

/// The order of the arguments, or of a selection in a file dialog, need not be that of time.
void HeapPage::selectLaterDump()
{
    if (m_isOrderChecked || !m_loaders.front()->getHistogram() || !m_loaders.back()->getHistogram())
        return;
    m_isOrderChecked = true;
    if (m_loaders.front()->isLaterThan(*m_loaders.back()->getHistogram()))
        m_itemChoice->setCurrentIndex(0);
}

} // namespace gclens
