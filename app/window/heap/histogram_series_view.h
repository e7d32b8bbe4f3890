#pragma once

#include "app/window/shell/document.h"

#include <QWidget>

namespace gclens {

class ChartView;
class ClassTable;

/// Shows the output of `jmap -histo` as a table with a column for each histogram, above a chart.
class HistogramSeriesView : public QWidget {
    Q_OBJECT

public:
    /// The log of `document` must have a histogram.
    HistogramSeriesView(const DocumentPtr& document, Appearance appearance);

    void setDocument(const DocumentPtr& document);

private:
    ClassTable* m_classes;
    ChartView* m_chart;
    std::size_t m_histogramCount = 0;
    /// The location and the size of the last histogram, which change whenever a followed log adds to them.
    std::pair<SourceLocation, std::size_t> m_lastHistogramKey;
};

} // namespace gclens
