#pragma once

#include "charts/theme.h"
#include "core/diagnosis/report.h"

#include <QFont>
#include <QRectF>

#include <functional>

class QPainter;

namespace gclens {

/// A horizontal strip of a document that no page break divides: a line of text, a table row or a chart.
struct PdfRow {
    double height = 0;
    std::function<void(QPainter&, const QRectF& bounds)> draw;
    double spaceBefore = 0; ///< Omitted at the top of a page.
    bool keepsWithNext = false;
    bool startsNewPage = false;
    double minHeight = 0; ///< If positive, the row may be scaled down to this height to stay on its page.
    std::optional<std::size_t> headerRowIndex
        = std::nullopt; ///< The row to repeat if this one starts a page.
};

using ImagePainter = std::function<void(QPainter&, const QRectF& bounds, const ReportImage&)>;

QFont makePdfFont(int pixelSize, bool isBold = false);

/// Lays out `report` in a column of `width` pixels. No text is interpreted as markup.
std::vector<PdfRow> layOutPdfRows(const Report& report, const Theme& theme, double width,
                                  const ImagePainter& drawImage);

} // namespace gclens
