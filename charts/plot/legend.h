#pragma once

#include "charts/theme.h"

#include <QPainter>

namespace gclens {

struct LegendEntry {
    std::string seriesId = {}; ///< Empty if the entry is not a series.
    std::string name;
    SeriesStyle style;
    bool isVisible = true;
};

/// Draws the symbol of a series in 14 by 10 pixels.
void drawSwatch(QPainter& painter, QPointF center, SeriesStyle style, const Theme& theme);

/// A title and legend entries, wrapped to a width. Positions are relative to its top-left corner.
class Legend {
public:
    Legend(const std::string& title, std::vector<LegendEntry> entries, const QFont& font, int width);

    int getHeight() const;
    int getRowHeight() const { return m_rowHeight; }
    const std::vector<LegendEntry>& getEntries() const { return m_entries; }
    QRect getEntryRect(std::size_t index) const { return m_entryRects[index]; }
    const LegendEntry* findEntryAt(QPoint position) const;
    void draw(QPainter& painter, QPoint origin, const Theme& theme) const;

private:
    QFont m_font;
    QFont m_titleFont;
    QString m_title;
    int m_rowHeight;
    std::vector<LegendEntry> m_entries;
    std::vector<QRect> m_entryRects;
    std::vector<QString> m_entryTexts;
};

} // namespace gclens
