#pragma once

#include "charts/theme.h"
#include "core/diagnosis/finding.h"

namespace gclens {

/// Returns a colour for text. The orange of the charts has too little contrast on white.
inline QColor getSeverityColor(Severity severity, const Theme& theme)
{
    if (severity == Severity::Note)
        return theme.getMutedTextColor();
    if (severity == Severity::Critical)
        return theme.getColor(PaletteColor::Red);
    return theme.getColor(PaletteColor::Orange)
        .darker(theme.getBackgroundColor().lightness() > 128 ? 145 : 100);
}

} // namespace gclens
