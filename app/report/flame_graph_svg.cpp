#include "app/report/flame_graph_svg.h"

#include "app/report/flame_graph_style.h"
#include "core/formatting.h"

#include <QString>
#include <fmt/core.h>

namespace gclens {
namespace {

constexpr double flameSvgCharacterWidth = 7.25; // Of a monospace font at 12 px.

std::string escapeSvgText(QString text)
{
    // XML excludes these two characters, besides those that sanitizeText() replaces.
    text.remove(QChar(0xfffe)).remove(QChar(0xffff));
    return sanitizeText(text.toHtmlEscaped().toStdString());
}

QString fitFrameLabel(std::string_view name, double width)
{
    const auto maxLength = static_cast<qsizetype>(width / flameSvgCharacterWidth);
    if (maxLength < 4)
        return {};
    const std::string_view label = selectFlameLabel(
        name, [maxLength](std::string_view text) { return std::ssize(text) <= maxLength; });
    const QString text = QString::fromUtf8(label.data(), std::ssize(label));
    return text.size() <= maxLength ? text : text.left(maxLength - 1) + QChar(0x2026);
}

} // namespace

std::string renderFlameGraphSvg(const jfr::CallTree& tree, jfr::CallTree::NodeIndex focus,
                                const std::string& title, Appearance appearance)
{
    constexpr int width = 1600;
    constexpr int margin = 12;
    constexpr int graphWidth = width - 2 * margin;
    constexpr int headerHeight = 58;
    constexpr int rowHeight = 18;
    const std::vector<jfr::CallTree::Box> boxes = tree.layOutBoxes(focus, 0.5 / graphWidth);
    const int height = headerHeight + (boxes.empty() ? 0 : boxes.back().depth + 1) * rowHeight + margin;
    const bool isDark = appearance == Appearance::Dark;
    const std::string subtitle = fmt::format(
        "{}. {} {}", boxes.empty() ? "No samples" : tree.describeWeight(jfr::CallTree::rootIndex),
        tree.getDirection() == jfr::CallDirection::TopDown ? "Callees are below their callers."
                                                           : "Inverted: callers are below their callees.",
        tree.hasBaseline() ? "Red frames have a larger ratio than in the baseline, and blue ones a smaller."
                           : "JDK frames are blue.");
    std::string svg = fmt::format(
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{0}\" height=\"{1}\" viewBox=\"0 0 {0} {1}\" "
        "font-family=\"monospace\" font-size=\"12\" fill=\"#{2:06x}\">\n<title>gclens chart</title>\n"
        "<rect width=\"{0}\" height=\"{1}\" fill=\"{3}\"/>\n<g font-family=\"sans-serif\" fill=\"{4}\">"
        "<text x=\"{5}\" y=\"26\" font-size=\"16\" font-weight=\"bold\">{6}</text><text x=\"{5}\" "
        "y=\"46\">{7}</text></g>\n",
        width, height, flameTextColor, isDark ? "#1e2126" : "#ffffff", isDark ? "#e6e8eb" : "#1b1f24", margin,
        escapeSvgText(QString::fromStdString(title)), escapeSvgText(QString::fromStdString(subtitle)));
    for (const auto& [node, depth, extent] : boxes) {
        const std::string_view name = tree.getName(node);
        const double x = margin + extent.from * graphWidth;
        const double boxWidth = extent.getLength() * graphWidth;
        const int y = headerHeight + depth * rowHeight;
        svg += fmt::format(
            R"(<g><title>{}</title><rect x="{:.1f}" y="{}" width="{:.1f}" height="{}" fill="#{:06x}"/>)",
            escapeSvgText(QString::fromStdString(fmt::format("{}: {}", name, tree.describeWeight(node)))), x,
            y, boxWidth > 3 ? boxWidth - 1 : boxWidth, rowHeight - 1, selectFlameColor(tree, node));
        if (const QString label = fitFrameLabel(name, boxWidth - 6); !label.isEmpty())
            svg += fmt::format(R"(<text x="{:.1f}" y="{}">{}</text>)", x + 3, y + 13, escapeSvgText(label));
        svg += "</g>\n";
    }
    return svg + "</svg>\n";
}

} // namespace gclens
