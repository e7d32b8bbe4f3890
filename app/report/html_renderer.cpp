#include "app/report/html_renderer.h"

#include "app/report/report_colors.h"
#include "core/formatting.h"

#include <QString>
#include <fmt/format.h>
#include <kainjow/mustache.hpp>

#include <ranges>

namespace gclens {
namespace {

namespace mustache = kainjow::mustache;

// The templates have no unescaped tag, so every value passes through escapeHtml(). A chart is an image and
// not inline SVG, so that it cannot contain markup either.
constexpr const char* documentTemplate = R"(<!DOCTYPE html>
<html lang=en><head><meta charset=utf-8><meta name=generator content=gclens><title>{{title}}</title>
<meta name=viewport content="width=device-width, initial-scale=1">
<style>
body { background: {{backgroundColor}}; color: {{textColor}}; font: 15px/1.5 system-ui, sans-serif;
       max-width: 920px; margin: 32px auto; padding: 0 20px; overflow-wrap: break-word }
header { border-bottom: 2px solid {{accentColor}} }
h1 { font-size: 26px; margin: 0 }
header p { margin: 2px 0 12px }
h2 { font-size: 19px; margin: 36px 0 10px }
h3 { font-size: 16px; margin: 24px 0 6px }
p { margin: 8px 0; white-space: pre-line }
img { width: 100%; margin: 12px 0 }
table { border-collapse: collapse; width: 100%; font-size: 14px; font-variant-numeric: tabular-nums }
th, td { padding: 5px 10px; border-bottom: 1px solid {{gridColor}}; vertical-align: top }
th { background: {{panelColor}}; color: {{mutedColor}} }
pre { background: {{panelColor}}; white-space: pre-wrap; font-size: 12px; margin: 4px 0; padding: 8px 10px }
.headline { font-size: 19px; font-weight: bold; margin: 18px 0 }
.tiles { display: flex; flex-wrap: wrap; gap: 10px; margin-bottom: 18px }
.tiles div { flex: 1; background: {{panelColor}}; border-radius: 6px; padding: 10px 14px; white-space: nowrap }
.tiles b { display: block; font-size: 23px }
.summary { padding-left: 90px; margin: 12px 0 }
.summary b { float: left; margin-left: -90px; color: {{accentColor}} }
.consequence { margin-left: 28px }
.caption { font-size: 13px; margin: 10px 0 0 }
.muted, .note, .caption { color: {{mutedColor}} }
.critical { color: {{criticalColor}} }
.warning { color: {{warningColor}} }
h2, h3, .caption { break-after: avoid }
tr, img { break-inside: avoid }
.new-page { break-before: page }
@media print { body { font-size: 12px; margin: 0; padding: 0 } table { font-size: 11px } pre { font-size: 9px } }
@page { margin: 14mm;
        @bottom-right { content: "Page " counter(page) " of " counter(pages); font: 10px sans-serif } }
</style></head><body>
<header><h1>{{title}}</h1>{{#subtitle}}<p class="muted">{{subtitle}}</p>{{/subtitle}}</header>
{{#sections}}
{{#heading}}<h2{{#startsNewPage}} class="new-page"{{/startsNewPage}}>{{heading}}</h2>{{/heading}}
{{#blocks}}
{{#paragraph}}{{>paragraphTemplate}}{{/paragraph}}
{{#finding}}
<div{{#isConsequence}} class="consequence"{{/isConsequence}}>
<h3>{{#isConsequence}}Consequence: {{/isConsequence}}<span class="{{severity}}">{{severity}}</span> {{title}}</h3>
{{#parts}}{{>paragraphTemplate}}{{/parts}}
</div>
{{/finding}}
{{#table}}
<table>
{{#rows}}
<tr>{{#cells}}<{{tag}} align="{{alignment}}">{{text}}</{{tag}}>{{/cells}}</tr>
{{/rows}}
</table>
{{/table}}
{{#metrics}}
<div class="tiles">
{{#tiles}}
<div><span class="muted">{{label}}</span><b{{#missesGoal}} class="critical"{{/missesGoal}}>{{value}}</b></div>
{{/tiles}}
</div>
{{/metrics}}
{{#image}}<img alt="{{title}}" src="data:image/svg+xml;base64,{{base64}}">{{/image}}
{{/blocks}}
{{/sections}}
</body></html>
)";

constexpr const char* paragraphTemplate
    = R"(<p class="{{style}}">{{#label}}<b>{{label}}{{^isSummary}}:{{/isSummary}}</b> {{/label}}{{text}}</p>
{{#code}}
<pre>{{code}}</pre>
{{/code}}
{{#citations}}
<p class="caption">{{caption}}</p>
{{#quotation}}
<pre>{{quotation}}</pre>
{{/quotation}}
{{/citations}}
)";

/// The library's default escapes markup characters, but keeps control characters and invalid UTF-8.
std::string escapeHtml(const std::string& text)
{
    return QString::fromStdString(sanitizeText(text)).toHtmlEscaped().toStdString();
}

/// The library renders a section for an empty string, so an absent text must be false.
mustache::data toOptionalText(const std::string& text)
{
    return text.empty() ? mustache::data(false) : mustache::data(text);
}

template <typename Items, typename Converter>
mustache::data toTemplateList(const Items& items, Converter convert)
{
    mustache::data list(mustache::data::type::list);
    for (const auto& item : items)
        list.push_back(convert(item));
    return list;
}

mustache::data toParagraphData(const ReportParagraph& paragraph)
{
    constexpr std::array styleNames{"normal", "muted", "warning", "headline", "summary"};
    const auto toCitationData = [](const Citation& citation) {
        return mustache::object{
            {"caption", citation.caption},
            {"quotation", toOptionalText(fmt::to_string(fmt::join(citation.quotedLines, "\n")))}};
    };
    return mustache::object{{"isSummary", paragraph.style == ReportParagraph::Style::Summary},
                            {"style", styleNames.at(std::to_underlying(paragraph.style))},
                            {"label", toOptionalText(paragraph.label)},
                            {"text", paragraph.text},
                            {"code", toOptionalText(fmt::to_string(fmt::join(paragraph.codeItems, "\n")))},
                            {"citations", toTemplateList(paragraph.citations, toCitationData)}};
}

mustache::data toBlockData(const ReportParagraph& paragraph)
{
    return {"paragraph", toParagraphData(paragraph)};
}

mustache::data toBlockData(const ReportFinding& finding)
{
    return {"finding",
            mustache::object{{"severity", std::string(toString(finding.severity))},
                             {"title", finding.title},
                             {"isConsequence", finding.isConsequence},
                             {"parts", toTemplateList(finding.parts, toParagraphData)}}};
}

mustache::data toBlockData(const TextTable& table)
{
    const auto toRowData = [](const std::vector<TextTable::Cell>& row, const char* tag) {
        const auto toCellData = [tag](const TextTable::Cell& cell) {
            return mustache::object{
                {"tag", tag}, {"alignment", cell.sortKey ? "right" : "left"}, {"text", cell.text}};
        };
        return mustache::data("cells", toTemplateList(row, toCellData));
    };
    mustache::data rows(mustache::data::type::list);
    if (!table.header.empty() && !table.rows.empty()) {
        std::vector<TextTable::Cell> headerRow = table.rows.front(); // For the alignment of each column.
        for (auto [cell, title] : std::views::zip(headerRow, table.header))
            cell.text = title;
        rows.push_back(toRowData(headerRow, "th"));
    }
    for (const std::vector<TextTable::Cell>& row : table.rows)
        rows.push_back(toRowData(row, "td"));
    return {"table", mustache::data("rows", rows)};
}

mustache::data toBlockData(const ReportImage& image)
{
    return {"image",
            mustache::object{{"title", image.title},
                             {"base64", QByteArray::fromStdString(image.svg).toBase64().toStdString()}}};
}

mustache::data toBlockData(const ReportMetrics& metrics)
{
    const auto toTileData = [](const ReportMetrics::Tile& tile) {
        return mustache::object{
            {"label", tile.label}, {"value", tile.value}, {"missesGoal", tile.missesGoal}};
    };
    return {"metrics", mustache::data("tiles", toTemplateList(metrics.tiles, toTileData))};
}

mustache::data toSectionData(const ReportSection& section)
{
    const auto convertBlock = [](const ReportBlock& block) {
        return std::visit([](const auto& content) { return toBlockData(content); }, block);
    };
    return mustache::object{{"heading", toOptionalText(section.title)},
                            {"startsNewPage", section.startsNewPage},
                            {"blocks", toTemplateList(section.blocks, convertBlock)}};
}

} // namespace

std::string renderHtml(const Report& report, const Theme& theme)
{
    const auto toCssColor = [](const QColor& color) { return color.name().toStdString(); };
    const mustache::data context = mustache::object{
        {"title", report.title},
        {"sections", toTemplateList(report.sections, toSectionData)},
        {"paragraphTemplate", paragraphTemplate},
        {"subtitle", toOptionalText(report.subtitle)},
        {"accentColor", toCssColor(theme.getColor(PaletteColor::Blue))},
        {"panelColor", toCssColor(theme.getHeaderColor())},
        {"backgroundColor", toCssColor(theme.getBackgroundColor())},
        {"textColor", toCssColor(theme.getTextColor())},
        {"gridColor", toCssColor(theme.getGridColor())},
        {"mutedColor", toCssColor(theme.getMutedTextColor())},
        {"criticalColor", toCssColor(getSeverityColor(Severity::Critical, theme))},
        {"warningColor", toCssColor(getSeverityColor(Severity::Warning, theme))},
    };
    mustache::mustache document(documentTemplate);
    document.set_custom_escape(escapeHtml);
    // The overload that returns a string uses a stream, which would hide std::bad_alloc and truncate the
    // output.
    std::string html;
    document.render(context, [&html](const std::string& fragment) { html += fragment; });
    return html;
}

} // namespace gclens
