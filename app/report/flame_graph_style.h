#pragma once

#include "jfr/profile/call_tree.h"

// What the window's flame graph and the SVG have in common.
namespace gclens {

/// The colours are 0xRRGGBB. They are light enough for this text colour, in both themes.
constexpr std::uint32_t flameTextColor = 0x1b1f24;

/// The application's packages have warm colours, and the JDK's a cool one. With a baseline, a frame is red if
/// its ratio has grown, and blue if it has shrunk.
std::uint32_t selectFlameColor(const jfr::CallTree& tree, jfr::CallTree::NodeIndex node);

/// Returns the first of "com.example.Cart.add", "Cart.add" and "add" for which `fitsWidth` is true, or else
/// the last.
std::string_view selectFlameLabel(std::string_view method,
                                  const std::function<bool(std::string_view)>& fitsWidth);

} // namespace gclens
