#pragma once

#include "charts/data/panel.h"
#include "charts/theme.h"

#include <QPainter>

namespace gclens {

int getMinBarRowHeight(const QFontMetrics& metrics);

/// Draws each bar below its name and caption. Omits the last bars if `area` is too low for all of them.
void drawBarList(QPainter& painter, const QRect& area, const std::vector<Bar>& bars, const Theme& theme);

} // namespace gclens
