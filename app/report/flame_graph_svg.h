#pragma once

#include "charts/chart_options.h"
#include "jfr/profile/call_tree.h"

namespace gclens {

/// Returns a flame graph of `focus` with its root at the top. Each frame has a tooltip, and there is no
/// script.
std::string renderFlameGraphSvg(const jfr::CallTree& tree, jfr::CallTree::NodeIndex focus,
                                const std::string& title, Appearance appearance);

} // namespace gclens
