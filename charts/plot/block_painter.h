#pragma once

#include "charts/plot/plot_transform.h"
#include "charts/theme.h"

#include <QPainter>

namespace gclens {

/// Returns the ascending indices of the blocks of `series` that start before `x` and last until `x`. Of more
/// than 32, it returns the last ones.
std::vector<std::size_t> findBlocksCovering(const Series& series, const PlotTransform& transform, double x);

BlockDetail getBlockDetail(const Series& series, std::size_t index);

/// Draws a DurationBar or IntervalLane series in time proportional to the plot width. Of the points that
/// start in one pixel column, it draws the longest.
class BlockPainter {
public:
    struct Block {
        QRect rect; ///< Clamped to the plot area.
        float seconds = 0;
        std::size_t firstIndex = 0; ///< Of the points in its column.
    };

    BlockPainter(const Series& series, const PlotTransform& transform, const Theme& theme);

    const Series& getSeries() const { return m_series; }
    const std::vector<Block>& getBlocks() const { return m_blocks; }
    std::size_t findPointIndex(const Block& block) const;
    /// Bars above `limitSeconds`, which may be NaN, stand out from dense ones.
    void draw(QPainter& painter, double limitSeconds) const;

private:
    void addBlock(double left, float seconds, std::size_t firstIndex, int minWidth);
    void drawWideBlock(QPainter& painter, const Block& block, int textRight) const;
    void drawParts(QPainter& painter, const QRect& area, const std::vector<BlockDetail::Part>& parts,
                   double left, int depth) const;
    void drawText(QPainter& painter, const QRect& rect, const std::string& name, double seconds) const;

    const Series& m_series;
    PlotTransform m_transform;
    const Theme& m_theme;
    std::vector<Block> m_blocks;
    bool m_isDense = false;
};

} // namespace gclens
