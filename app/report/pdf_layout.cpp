#include "app/report/pdf_layout.h"

#include "app/report/pdf_text.h"
#include "app/report/report_colors.h"

#include <QFontDatabase>
#include <QPainter>

#include <numeric>
#include <ranges>

namespace gclens {
namespace {

constexpr int pdfBodyFontSize = 12;
constexpr int pdfSmallFontSize = 11;
constexpr double pdfCellPadding = 7;

/// Fits `widths` to `totalWidth`. Only the widest columns shrink, so that short cells never wrap.
void fitColumnWidths(std::vector<double>& widths, double totalWidth, bool stretchesLastOnly)
{
    if (const double freeWidth = totalWidth - std::reduce(widths.begin(), widths.end()); freeWidth >= 0) {
        const std::span stretched = std::span(widths).last(stretchesLastOnly ? 1 : widths.size());
        for (double& width : stretched)
            width += freeWidth / static_cast<double>(stretched.size());
        return;
    }
    std::vector<double> sortedWidths = widths;
    std::ranges::sort(sortedWidths);
    double maxWidth = 0;
    for (auto remainingCount = static_cast<double>(widths.size()); const double width : sortedWidths) {
        maxWidth = totalWidth / remainingCount--;
        if (width > maxWidth)
            break;
        totalWidth -= width;
    }
    for (double& width : widths)
        width = std::min(width, maxWidth);
}

class PdfLayoutBuilder {
public:
    PdfLayoutBuilder(const Theme& theme, double width, ImagePainter drawImage)
        : m_theme(theme)
        , m_width(width)
        , m_drawImage(std::move(drawImage))
    {
    }

    std::vector<PdfRow> takeRows() { return std::move(m_rows); }

    void addTitle(const Report& report)
    {
        const std::vector<PdfText::Span> title{{report.title, m_theme.getTextColor()}};
        int fontSize = 22;
        while (fontSize > 17 && PdfText(title, makePdfFont(fontSize, true), m_width).getLineCount() > 1)
            --fontSize;
        addText(title, makePdfFont(fontSize, true), 0);
        addText({{report.subtitle, m_theme.getMutedTextColor()}}, makePdfFont(pdfBodyFontSize), 0);
        m_rows.push_back({2,
                          [color = m_theme.getColor(PaletteColor::Blue)](
                              QPainter& painter, const QRectF& bounds) { painter.fillRect(bounds, color); },
                          8});
    }

    void addSection(const ReportSection& section)
    {
        const std::size_t firstRowIndex = m_rows.size();
        if (!section.title.empty())
            addText({{section.title, m_theme.getTextColor()}}, makePdfFont(16, true), 24, true);
        for (const ReportBlock& block : section.blocks)
            std::visit([this](const auto& content) { addBlock(content); }, block);
        if (firstRowIndex < m_rows.size())
            m_rows[firstRowIndex].startsNewPage = section.startsNewPage;
    }

private:
    void addText(const std::vector<PdfText::Span>& spans, const QFont& font, double spaceBefore,
                 bool isHeading = false)
    {
        const PdfText text(spans, font, m_width - m_indent);
        const int lineCount = text.getLineCount();
        for (int index = 0; index < lineCount; ++index) {
            const auto draw = [text, index, indent = m_indent](QPainter& painter, const QRectF& bounds) {
                text.drawLine(painter, index, bounds.topLeft() + QPointF(indent, 0));
            };
            // Neither the first nor the last line of a paragraph is alone on a page.
            const bool keepsWithNext = isHeading || (lineCount > 1 && (index == 0 || index == lineCount - 2));
            m_rows.push_back({text.getLineHeight(), draw, index == 0 ? spaceBefore : 0, keepsWithNext});
        }
    }

    void addCode(const std::vector<std::string>& lines)
    {
        constexpr double padding = 6;
        constexpr std::size_t maxUndividedLineCount = 16;
        if (lines.empty())
            return;
        QFont font = makePdfFont(9);
        font.setFamilies({QStringLiteral("DejaVu Sans Mono"),
                          QFontDatabase::systemFont(QFontDatabase::FixedFont).family()});
        const auto fillBackground
            = [color = m_theme.getHeaderColor(), indent = m_indent](QPainter& painter, const QRectF& bounds) {
                  painter.fillRect(bounds.adjusted(indent, 0, 0, 1), color); // The overlap prevents seams.
              };
        m_rows.back().keepsWithNext = true;
        m_rows.push_back({padding - 2, fillBackground, 3, true});
        for (const std::string& line : lines) {
            const PdfText text({{line, m_theme.getTextColor()}}, font, m_width - m_indent - 2 * padding,
                               Qt::AlignLeft, 16);
            for (int index = 0; index < text.getLineCount(); ++index)
                m_rows.push_back({text.getLineHeight(),
                                  [=, indent = m_indent](QPainter& painter, const QRectF& bounds) {
                                      fillBackground(painter, bounds);
                                      text.drawLine(painter, index,
                                                    bounds.topLeft() + QPointF(indent + padding, 0));
                                  },
                                  0, lines.size() <= maxUndividedLineCount});
        }
        m_rows.back().keepsWithNext = true;
        m_rows.push_back({padding - 2, fillBackground});
    }

    void addSummary(const ReportParagraph& paragraph)
    {
        constexpr double labelWidth = 72;
        const std::size_t firstRowIndex = m_rows.size();
        m_indent = labelWidth;
        addText({{paragraph.text, m_theme.getTextColor()}}, makePdfFont(pdfBodyFontSize), 12);
        m_indent = 0;
        const PdfText label({{paragraph.label, m_theme.getColor(PaletteColor::Blue)}},
                            makePdfFont(pdfBodyFontSize, true), labelWidth);
        PdfRow& row = m_rows[firstRowIndex];
        row.draw = [label, drawText = row.draw](QPainter& painter, const QRectF& bounds) {
            label.drawAllLines(painter, bounds.topLeft());
            drawText(painter, bounds);
        };
    }

    void addBlock(const ReportParagraph& paragraph)
    {
        using enum ReportParagraph::Style;
        const QColor color = paragraph.style == Muted ? m_theme.getMutedTextColor()
            : paragraph.style == Warning              ? getSeverityColor(Severity::Warning, m_theme)
                                                      : m_theme.getTextColor();
        if (paragraph.style == Summary)
            addSummary(paragraph);
        else if (paragraph.style == Headline)
            addText({{paragraph.text, color}}, makePdfFont(16, true), 14);
        else
            addText({{paragraph.label.empty() ? "" : paragraph.label + ": ", color, true},
                     {paragraph.text, color}},
                    makePdfFont(pdfBodyFontSize), 7);
        addCode(paragraph.codeItems);
        for (const Citation& citation : paragraph.citations) {
            m_rows.back().keepsWithNext = &citation == paragraph.citations.data();
            addText({{citation.caption, m_theme.getMutedTextColor()}}, makePdfFont(pdfSmallFontSize), 7);
            addCode(citation.quotedLines);
        }
    }

    void addBlock(const ReportFinding& finding)
    {
        m_indent = finding.isConsequence ? 24 : 0;
        addText(
            {{finding.isConsequence ? "Consequence: " : "", m_theme.getMutedTextColor()},
             {std::string(toString(finding.severity)) + "  ", getSeverityColor(finding.severity, m_theme)},
             {finding.title, m_theme.getTextColor()}},
            makePdfFont(13, true), 16, true);
        for (const ReportParagraph& part : finding.parts)
            addBlock(part);
        m_indent = 0;
    }

    PdfText layOutCell(const std::string& text, bool isHeader, double width, bool isRightAligned) const
    {
        constexpr std::size_t maxCellBytes = 600; // A row must fit on a page.
        return {{{text.size() > maxCellBytes ? text.substr(0, maxCellBytes) + "…" : text,
                  isHeader ? m_theme.getMutedTextColor() : m_theme.getTextColor()}},
                makePdfFont(pdfSmallFontSize, isHeader),
                width,
                isRightAligned ? Qt::AlignRight : Qt::AlignLeft};
    }

    void addBlock(const TextTable& table)
    {
        constexpr std::size_t maxUndividedRowCount = 16;
        if (table.rows.empty())
            return;
        std::vector<std::vector<TextTable::Cell>> rows = table.rows;
        const bool hasHeader = !table.header.empty();
        if (hasHeader) {
            rows.insert(rows.begin(), table.rows.front()); // For the alignment of each column.
            for (auto [cell, title] : std::views::zip(rows.front(), table.header))
                cell.text = title;
        }
        std::vector<double> widths(rows.front().size());
        for (const std::vector<TextTable::Cell>& cells : rows) {
            for (auto [width, cell] : std::views::zip(widths, cells))
                width = std::max(
                    width,
                    layOutCell(cell.text, hasHeader && &cells == rows.data(), 1e4, false).getNaturalWidth()
                        + 2 * pdfCellPadding + 2);
        }
        fitColumnWidths(widths, m_width, !hasHeader);

        const std::size_t firstRowIndex = m_rows.size();
        for (std::size_t index = 0; index < rows.size(); ++index) {
            const bool isHeader = hasHeader && index == 0;
            std::vector<PdfText> texts;
            for (const auto& [width, cell] : std::views::zip(widths, rows[index]))
                texts.push_back(
                    layOutCell(cell.text, isHeader, width - 2 * pdfCellPadding, cell.sortKey.has_value()));
            const auto draw = [texts, widths, isHeader, theme = m_theme](QPainter& painter,
                                                                         const QRectF& bounds) {
                if (isHeader)
                    painter.fillRect(bounds, theme.getHeaderColor());
                painter.fillRect(QRectF(bounds.left(), bounds.bottom() - 1, bounds.width(), 1),
                                 theme.getGridColor());
                for (double x = bounds.left(); const auto& [text, width] : std::views::zip(texts, widths))
                    text.drawAllLines(painter,
                                      {std::exchange(x, x + width) + pdfCellPadding, bounds.top() + 3});
            };
            m_rows.push_back(
                {.height = std::ranges::max(texts | std::views::transform(&PdfText::getHeight)) + 7,
                 .draw = draw,
                 .spaceBefore = index == 0 ? 8.0 : 0.0,
                 .keepsWithNext = index + 1 < rows.size()
                     && (rows.size() <= maxUndividedRowCount || index < 3 || index + 3 >= rows.size()),
                 .headerRowIndex = hasHeader && index > 0 ? std::optional(firstRowIndex) : std::nullopt});
        }
    }

    void addBlock(const ReportMetrics& metrics)
    {
        constexpr double gap = 8;
        const double tileWidth = (m_width + gap) / static_cast<double>(metrics.tiles.size()) - gap;
        const auto draw = [metrics, tileWidth, theme = m_theme](QPainter& painter, const QRectF& bounds) {
            for (QRectF tileBounds(bounds.topLeft(), QSizeF(tileWidth, bounds.height()));
                 const ReportMetrics::Tile& tile : metrics.tiles) {
                painter.setPen(Qt::NoPen);
                painter.setBrush(theme.getHeaderColor());
                painter.drawRoundedRect(tileBounds, 5, 5);
                const QColor color
                    = tile.missesGoal ? getSeverityColor(Severity::Critical, theme) : theme.getTextColor();
                PdfText({{tile.label, theme.getMutedTextColor()}}, makePdfFont(pdfSmallFontSize), tileWidth)
                    .drawAllLines(painter, tileBounds.topLeft() + QPointF(10, 7));
                PdfText({{tile.value, color}}, makePdfFont(19, true), tileWidth)
                    .drawAllLines(painter, tileBounds.topLeft() + QPointF(10, 23));
                tileBounds.translate(tileWidth + gap, 0);
            }
        };
        m_rows.push_back({57, draw, 12});
    }

    void addBlock(const ReportImage& image)
    {
        const auto draw = [image, drawImage = m_drawImage](QPainter& painter, const QRectF& bounds) {
            QRectF target(0, 0, bounds.height() / image.heightRatio, bounds.height());
            target.moveCenter(bounds.center());
            drawImage(painter, target, image);
        };
        const double height = m_width * image.heightRatio;
        m_rows.push_back({.height = height,
                          .draw = draw,
                          .spaceBefore = 16,
                          .minHeight = m_hasImage ? 0.9 * height : 0.5 * height});
        m_hasImage = true;
    }

    Theme m_theme;
    double m_width;
    ImagePainter m_drawImage;
    double m_indent = 0;
    bool m_hasImage = false; // The first image belongs on page one, even if it must shrink.
    std::vector<PdfRow> m_rows;
};

} // namespace

QFont makePdfFont(int pixelSize, bool isBold)
{
    QFont font;
    font.setPixelSize(pixelSize);
    font.setBold(isBold);
    font.setHintingPreference(QFont::PreferNoHinting);
    // Any letter spacing disables ligatures, with which a search would not find "flag".
    font.setLetterSpacing(QFont::AbsoluteSpacing, 0.02);
    return font;
}

std::vector<PdfRow> layOutPdfRows(const Report& report, const Theme& theme, double width,
                                  const ImagePainter& drawImage)
{
    PdfLayoutBuilder builder(theme, width, drawImage);
    builder.addTitle(report);
    for (const ReportSection& section : report.sections)
        builder.addSection(section);
    return builder.takeRows();
}

} // namespace gclens
