#pragma once

#include "core/range.h"

#include <QRect>

#include <algorithm>
#include <cmath>

namespace gclens {

/// Maps a panel's values to pixels.
struct PlotTransform {
    QRect area;
    Interval x;
    Interval y;
    bool logarithmic = false;
    bool isInSeconds = true; ///< See HorizontalAxis::isInSeconds().

    double toPixelX(double value) const
    {
        return area.left() + (value - x.from) / x.getLength() * area.width();
    }
    double toAxisX(double pixel) const
    {
        return x.from + (pixel - area.left()) / area.width() * x.getLength();
    }
    /// The result is clamped to `area`, because QSvgGenerator ignores clipping.
    double toPixelY(double value) const
    {
        const double ratio = logarithmic
            ? std::log(std::max(value, y.from) / y.from) / std::log(y.to / y.from)
            : (value - y.from) / y.getLength();
        return area.top() + (1 - std::clamp(ratio, 0.0, 1.0)) * area.height();
    }
    double toPixelWidth(double seconds) const
    {
        return isInSeconds ? seconds / x.getLength() * area.width() : 0;
    }
};

} // namespace gclens
