#pragma once

#include <QTextLayout>

#include <memory>

namespace gclens {

/// Wrapped plain text. Copies share the layout.
class PdfText {
public:
    struct Span {
        std::string text;
        QColor color;
        bool isBold = false;
    };

    /// Each line after the first is indented by `hangingIndent`.
    PdfText(const std::vector<Span>& spans, const QFont& font, double width,
            Qt::Alignment alignment = Qt::AlignLeft, double hangingIndent = 0);

    int getLineCount() const { return m_layout->lineCount(); }
    double getLineHeight() const { return m_lineHeight; }
    double getHeight() const { return getLineCount() * m_lineHeight; }
    double getNaturalWidth() const;
    void drawLine(QPainter& painter, int lineIndex, QPointF topLeft) const;
    void drawAllLines(QPainter& painter, QPointF topLeft) const;

private:
    std::shared_ptr<QTextLayout> m_layout = std::make_shared<QTextLayout>();
    double m_lineHeight;
};

} // namespace gclens
