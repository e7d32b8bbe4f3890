#include "app/report/flame_graph_style.h"

#include "core/java_names.h"

namespace gclens {
namespace {

std::uint32_t mixFlameColors(std::uint32_t from, std::uint32_t to, double ratio)
{
    std::uint32_t color = 0;
    for (const unsigned shift : {0U, 8U, 16U})
        color |= static_cast<std::uint32_t>(
                     std::lround(std::lerp(from >> shift & 0xffU, to >> shift & 0xffU, ratio)))
            << shift;
    return color;
}

} // namespace

std::uint32_t selectFlameColor(const jfr::CallTree& tree, jfr::CallTree::NodeIndex node)
{
    constexpr std::uint32_t neutralColor = 0xd3d6db;
    const std::string_view name = tree.getName(node);
    if (tree.hasBaseline()) {
        const double ratio = tree.computeRatio(node);
        const double baselineRatio = tree.computeBaselineRatio(node);
        const double change = (ratio - baselineRatio) / std::max(ratio, baselineRatio);
        return std::isfinite(change) ? mixFlameColors(neutralColor, change > 0 ? 0xf2705c : 0x5aa2f0,
                                                      std::min(1.0, 1.25 * std::abs(change)))
                                     : neutralColor;
    }
    if (node == jfr::CallTree::rootIndex || name.starts_with('['))
        return neutralColor;
    constexpr std::array applicationColors{0xf4a95fU, 0xf3c561U, 0xf2b58aU, 0xdccf6cU, 0xeea3a8U};
    const std::hash<std::string_view> computeHash;
    const std::string_view package = name.substr(0, name.size() - removePackage(name).size());
    const std::uint32_t color
        = isJdkName(name) ? 0x93bde0 : applicationColors[computeHash(package) % applicationColors.size()];
    // Neighbours of one package differ in lightness.
    return mixFlameColors(color, 0xffffff, static_cast<double>(computeHash(name) % 8) * 0.055);
}

std::string_view selectFlameLabel(std::string_view method,
                                  const std::function<bool(std::string_view)>& fitsWidth)
{
    for (const std::string_view label : {method, removePackage(method)}) {
        if (fitsWidth(label))
            return label;
    }
    return method.substr(method.rfind('.') + 1);
}

} // namespace gclens
