#pragma once

#include "app/window/shell/background.h"
#include "app/window/shell/document.h"
#include "logparse/analysis/sizing/heap_model.h"

#include <QWidget>

class QLabel;

namespace gclens {

class CurveView;
class ReportTextView;
class ValueBar;

/// Shows the heap model of a document: its sizes, its curves, and the prediction for the size at the handle.
class SizingPage : public QWidget {
    Q_OBJECT

public:
    SizingPage(DocumentPtr document, Appearance appearance, QWidget* parent = nullptr);

    /// The handle keeps its size if the user has moved it.
    void setDocument(DocumentPtr document);
    void setAppearance(Appearance appearance);

signals:
    void predictionShown();

protected:
    void showEvent(QShowEvent* event) override;

private:
    void showRecommendation();
    void computeCurves();
    void showCurves(CurvePanels panels);
    void computePrediction();
    void showPrediction(const sizing::HeapPrediction& prediction);

    DocumentPtr m_document;
    ReportTextView* m_recommendation;
    CurveView* m_curves;
    QWidget* m_predictionPanel;
    ValueBar* m_predictionBar;
    QLabel* m_heapLabel;
    QLabel* m_containerLabel;
    QLabel* m_collectionsLabel;
    QLabel* m_cpuTimeLabel;
    QLabel* m_overheadLabel;
    QLabel* m_reasonLabel;
    bool m_isUpToDate = false; ///< The page shows `m_document`, or is computing its curves.
    bool m_isHandleMoved = false;
    LatestResultTask<CurvePanels> m_curvesTask{this,
                                               [this](CurvePanels panels) { showCurves(std::move(panels)); }};
    LatestResultTask<sizing::HeapPrediction> m_predictionTask{
        this, [this](const sizing::HeapPrediction& prediction) { showPrediction(prediction); }};
};

} // namespace gclens
