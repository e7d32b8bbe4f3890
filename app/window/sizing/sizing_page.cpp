#include "app/window/sizing/sizing_page.h"

#include "app/report/sizing_report.h"
#include "app/window/widgets/report_text_view.h"
#include "app/window/widgets/styling.h"
#include "app/window/widgets/value_bar.h"
#include "charts/curve_view.h"
#include "core/formatting.h"

#include <QGridLayout>

namespace gclens {

using namespace Qt::StringLiterals;

SizingPage::SizingPage(DocumentPtr document, Appearance appearance, QWidget* parent)
    : QWidget(parent)
    , m_document(std::move(document))
    , m_recommendation(new ReportTextView(tr("Recommended heap size")))
    , m_curves(new CurveView(appearance))
    , m_predictionPanel(new QWidget)
    , m_predictionBar(new ValueBar(fontScale::heading))
    , m_heapLabel(m_predictionBar->addColumn(tr("Heap"), "predicted-heap", u"88.8 GB"_s))
    , m_containerLabel(m_predictionBar->addColumn(tr("Container limit"), "predicted-container", {}))
    , m_collectionsLabel(
          m_predictionBar->addColumn(tr("Collections"), "predicted-collections", u"88,888 (888 Full)"_s))
    , m_cpuTimeLabel(
          m_predictionBar->addColumn(tr("GC CPU time"), "predicted-cpu", u"88.8 ms (88.8 ms to 88.8 ms)"_s))
    , m_overheadLabel(m_predictionBar->addColumn(tr("Max overhead"), "predicted-overhead", {}))
    , m_reasonLabel(new StatusLabel)
{
    m_recommendation->setObjectName(QStringLiteral("sizing-recommendation"));

    m_curves->setObjectName(QStringLiteral("sizing-curves"));
    m_curves->setAccessibleName(tr("Predicted GC cost by heap size. The arrow keys move the handle."));
    m_reasonLabel->setObjectName(QStringLiteral("predicted-reason"));
    m_reasonLabel->setContentsMargins(12, 0, 12, 4);
    m_reasonLabel->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);

    setFocusProxy(m_curves);
    auto* grid = new QGridLayout(m_predictionPanel);
    grid->setContentsMargins({});
    grid->setSpacing(0);
    grid->addWidget(m_predictionBar, 0, 0);
    grid->addWidget(m_reasonLabel, 1, 0);
    grid->addWidget(m_curves, 2, 0);
    grid->addWidget(makeSeparator(Qt::Vertical), 0, 1, 3, 1);
    grid->setRowStretch(2, 1);
    QBoxLayout* rowLayout = makeBoxLayout(Qt::Horizontal, this);
    rowLayout->addWidget(m_predictionPanel, 1);
    rowLayout->addWidget(m_recommendation);
    rowLayout->addStretch();

    connect(m_curves, &CurveView::handleMoved, this, [this] {
        m_isHandleMoved = true;
        computePrediction();
    });
}

void SizingPage::setDocument(DocumentPtr document)
{
    if (document == m_document)
        return;
    m_document = std::move(document);
    m_isUpToDate = false;
    if (isVisible())
        computeCurves();
}

void SizingPage::setAppearance(Appearance appearance)
{
    m_curves->setAppearance(appearance);
}

void SizingPage::showEvent(QShowEvent* /*event*/)
{
    computeCurves();
}

void SizingPage::computeCurves()
{
    if (!std::exchange(m_isUpToDate, true))
        m_curvesTask.start([document = m_document] {
            return std::get<CurvePanels>(document->charts.getContent(ChartKind::Sizing));
        });
}

void SizingPage::showRecommendation()
{
    std::vector<ReportBlock> blocks;
    if (const auto& model = m_document->diagnosis.heapModel) {
        blocks.emplace_back(buildHeapSizeTable(*model));
        blocks.append_range(buildSizingParagraphs(m_document->view, m_document->diagnosis));
    }
    m_recommendation->showBlocks(std::move(blocks));
}

void SizingPage::showCurves(CurvePanels panels)
{
    showRecommendation();
    const bool hasCurves = !panels.curves.empty();
    m_predictionPanel->setVisible(hasCurves); // Otherwise the recommendation gives the reason.
    m_recommendation->setFixedWidth(fontMetrics().averageCharWidth() * (hasCurves ? 58 : 90));

    m_curves->setPanels(std::move(panels));
    if (!hasCurves)
        return;
    const sizing::HeapModel& model = *m_document->diagnosis.heapModel;
    m_curves->setHandleSize(m_isHandleMoved
                                ? m_curves->getHandleSize()
                                : model.getRecommendation().heapSize.valueOr(model.getCurrentHeapSize()));
    computePrediction();
}

void SizingPage::computePrediction()
{
    if (const auto& model = m_document->diagnosis.heapModel)
        m_predictionTask.start(
            [model, size = m_curves->getHandleSize()] { return model->predictHeap(size); });
}

void SizingPage::showPrediction(const sizing::HeapPrediction& prediction)
{
    const sizing::GcCost& cost = prediction.cost;
    const auto& model = m_document->diagnosis.heapModel;
    m_heapLabel->setText(toQString(formatBytes(prediction.heapSize)));
    m_containerLabel->setText(
        toQString(formatBytes(model ? model->computeContainerSize(prediction.heapSize) : Bytes())));
    m_collectionsLabel->setText(
        prediction.hasCost() ? tr("%1 (%2 Full)")
                                   .arg(toQString(formatCount(Count::fromDouble(cost.collectionCount))),
                                        toQString(formatCount(Count::fromDouble(cost.fullGcCount))))
                             : toQString(getUnknownText()));
    m_cpuTimeLabel->setText(toQString(formatCpuTimeRange(cost)));
    m_overheadLabel->setText(toQString(formatPercent(prediction.gcOverheadRatio)));
    const QString reason = toQString(prediction.reason);
    m_reasonLabel->setText(prediction.isOutOfMemory == true ? tr("OutOfMemoryError. %1").arg(reason)
                               : reason.isEmpty() ? tr("Drag the handle to predict another heap size.")
                                                  : reason);
    m_reasonLabel->setForegroundRole(prediction.hasCost() ? QPalette::PlaceholderText : QPalette::WindowText);
    emit predictionShown();
}

} // namespace gclens
