#pragma once

#include "charts/plot/crosshair.h"

namespace gclens {

/// The text next to a crosshair.
struct Readout {
    QString headline;
    QString paragraph;
    std::vector<TrackReadout> tracks;

    /// Returns one line for the headline, the paragraph and each value.
    QString toPlainText() const;
};

/// Draws `readout` next to `anchor` and inside `bounds`, in several columns if one would be too high. No
/// text is interpreted as markup.
void drawReadoutBox(QPainter& painter, const Readout& readout, QPoint anchor, const QRect& bounds,
                    const Theme& theme);

} // namespace gclens
