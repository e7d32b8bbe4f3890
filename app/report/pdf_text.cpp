#include "app/report/pdf_text.h"

#include "core/formatting.h"

#include <QPainter>

namespace gclens {

PdfText::PdfText(const std::vector<Span>& spans, const QFont& font, double width, Qt::Alignment alignment,
                 double hangingIndent)
    : m_lineHeight(std::round(1.42 * font.pixelSize()))
{
    QString text;
    QList<QTextLayout::FormatRange> formats;
    for (const Span& span : spans) {
        const QString spanText
            = QString::fromStdString(sanitizeText(span.text)).replace(u'\n', QChar::LineSeparator);
        QTextCharFormat format;
        format.setForeground(span.color);
        if (span.isBold)
            format.setFontWeight(QFont::Bold);
        formats.append({static_cast<int>(text.size()), static_cast<int>(spanText.size()), format});
        text += spanText;
    }
    QTextOption option(alignment);
    option.setWrapMode(text.contains(u' ') ? QTextOption::WrapAtWordBoundaryOrAnywhere
                                           : QTextOption::WrapAnywhere);
    option.setUseDesignMetrics(true);
    m_layout->setText(text);
    m_layout->setFont(font);
    m_layout->setFormats(formats);
    m_layout->setTextOption(option);
    m_layout->setCacheEnabled(true);
    m_layout->beginLayout();
    for (QTextLine line = m_layout->createLine(); line.isValid(); line = m_layout->createLine()) {
        const double indent = line.lineNumber() > 0 ? hangingIndent : 0;
        line.setLineWidth(width - indent);
        // Qt permits a line break after each hyphen and colon of a flag. Move the whole flag to the next
        // line.
        const QStringView lineText = QStringView(text).mid(line.textStart(), line.textLength());
        const auto wordOffset = static_cast<int>(lineText.lastIndexOf(u' ') + 1);
        const QStringView lastWord = lineText.sliced(wordOffset);
        if (wordOffset > 0 && (lastWord.startsWith(u'-') || lastWord.startsWith(u"(-"))
            && !lastWord.endsWith(QChar::LineSeparator) && line.textStart() + line.textLength() < text.size())
            line.setLineWidth(line.cursorToX(line.textStart() + wordOffset));
        line.setPosition({indent, (m_lineHeight - line.height()) / 2});
    }
    m_layout->endLayout();
}

double PdfText::getNaturalWidth() const
{
    double width = 0;
    for (int index = 0; index < getLineCount(); ++index)
        width = std::max(width, m_layout->lineAt(index).naturalTextWidth());
    return width;
}

void PdfText::drawLine(QPainter& painter, int lineIndex, QPointF topLeft) const
{
    m_layout->lineAt(lineIndex).draw(&painter, topLeft);
}

void PdfText::drawAllLines(QPainter& painter, QPointF topLeft) const
{
    for (int index = 0; index < getLineCount(); ++index)
        drawLine(painter, index, topLeft + QPointF(0, index * m_lineHeight));
}

} // namespace gclens
