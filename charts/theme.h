#pragma once

#include "charts/chart_options.h"
#include "charts/data/series.h"

#include <QColor>

namespace gclens {

/// Chart colours. The series colours are based on the colour-blind-safe Okabe-Ito palette.
class Theme {
public:
    explicit Theme(Appearance appearance)
        : m_isDark(appearance == Appearance::Dark)
    {
    }

    QColor getBackgroundColor() const { return selectColor(0xffffff, 0x1e2126); }
    QColor getTextColor() const { return selectColor(0x1f2328, 0xe3e6ea); }
    QColor getMutedTextColor() const { return selectColor(0x5c6570, 0x9aa3ad); }
    QColor getHeaderColor() const { return selectColor(0xf6f7f9, 0x252930); }
    QColor getGridColor() const { return selectColor(0xe9ebee, 0x30353c); }
    QColor getAxisColor() const { return selectColor(0xb4bac2, 0x565d66); }

    QColor getColor(PaletteColor paletteColor) const;
    /// Returns `paletteColor` blended with the background. The result is opaque: alpha blending is slow.
    QColor getTint(PaletteColor paletteColor, float blendRatio = 0.26F) const;

private:
    QColor selectColor(QRgb light, QRgb dark) const { return QColor::fromRgb(m_isDark ? dark : light); }

    bool m_isDark;
};

} // namespace gclens
