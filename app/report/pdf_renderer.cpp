#include "app/report/pdf_renderer.h"

#include "core/formatting.h"

#include <QBuffer>
#include <QPainter>
#include <QPdfWriter>

namespace gclens {
namespace {

constexpr QSizeF pdfPageSize(794, 1123); // A4 at 96 DPI.
constexpr QRectF pdfContentBounds(52, 52, pdfPageSize.width() - 104, pdfPageSize.height() - 118);

struct PositionedRow {
    const PdfRow* row;
    QRectF bounds;
};

using PdfPage = std::vector<PositionedRow>;

/// Returns the minimum height of the first of `rows` and the rows that must be on its page.
double computeGroupHeight(std::span<const PdfRow> rows)
{
    double height = 0;
    for (const PdfRow& row : rows) {
        height += row.spaceBefore + (row.minHeight > 0 ? row.minHeight : row.height);
        if (!row.keepsWithNext || height > pdfContentBounds.height() / 2)
            break;
    }
    return height;
}

std::vector<PdfPage> paginateRows(std::span<const PdfRow> rows)
{
    std::vector<PdfPage> pages(1);
    double y = pdfContentBounds.top();
    const auto appendRow = [&](const PdfRow& row) {
        y += pages.back().empty() ? 0 : row.spaceBefore;
        const double height = std::min(row.height, pdfContentBounds.bottom() - y);
        pages.back().push_back({&row, {pdfContentBounds.left(), y, pdfContentBounds.width(), height}});
        y += height;
    };
    for (std::size_t index = 0; index < rows.size(); ++index) {
        const PdfRow& row = rows[index];
        if (!pages.back().empty()
            && (row.startsNewPage
                || y + computeGroupHeight(rows.subspan(index)) > pdfContentBounds.bottom())) {
            pages.emplace_back();
            y = pdfContentBounds.top();
            if (row.headerRowIndex)
                appendRow(rows[*row.headerRowIndex]);
        }
        appendRow(row);
    }
    return pages;
}

void drawFooter(QPainter& painter, const QString& title, std::size_t pageNumber, std::size_t pageCount,
                const Theme& theme)
{
    const QRectF bounds(pdfContentBounds.left(), pdfContentBounds.bottom() + 18, pdfContentBounds.width(),
                        24);
    painter.fillRect(QRectF(bounds.topLeft(), QSizeF(bounds.width(), 1)), theme.getGridColor());
    painter.setFont(makePdfFont(10));
    painter.setPen(theme.getMutedTextColor());
    painter.drawText(
        bounds, Qt::AlignLeft | Qt::AlignVCenter,
        painter.fontMetrics().elidedText(title, Qt::ElideMiddle, static_cast<int>(bounds.width()) - 130));
    painter.drawText(bounds, Qt::AlignRight | Qt::AlignVCenter,
                     QStringLiteral("Page %1 of %2").arg(pageNumber).arg(pageCount));
}

} // namespace

std::string renderPdf(const Report& report, const Theme& theme, const ImagePainter& drawImage)
{
    const QString title = QString::fromStdString(sanitizeText(report.title));
    QBuffer buffer;
    buffer.open(QIODevice::WriteOnly);
    QPdfWriter pdf(&buffer);
    pdf.setResolution(96);
    pdf.setCreator(QStringLiteral("gclens"));
    pdf.setTitle(title);
    pdf.setPageSize(QPageSize(QPageSize::A4));
    pdf.setPageMargins({});

    const std::vector<PdfRow> rows = layOutPdfRows(report, theme, pdfContentBounds.width(), drawImage);
    const std::vector<PdfPage> pages = paginateRows(rows);
    QPainter painter(&pdf);
    for (std::size_t index = 0; index < pages.size(); ++index) {
        if (index > 0)
            pdf.newPage();
        painter.fillRect(QRectF({}, pdfPageSize), theme.getBackgroundColor());
        for (const auto& [row, bounds] : pages[index])
            row->draw(painter, bounds);
        drawFooter(painter, title, index + 1, pages.size(), theme);
    }
    painter.end();
    return buffer.data().toStdString();
}

} // namespace gclens
