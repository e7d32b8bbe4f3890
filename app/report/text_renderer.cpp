#include "app/report/text_renderer.h"

#include "app/report/tables.h"
#include "core/formatting.h"

#include <QString>
#include <fmt/format.h>

#include <sstream>

namespace gclens {
namespace {

std::string wrapText(const std::string& text, std::size_t indent)
{
    constexpr std::size_t maxLineLength = 100;
    std::string result;
    std::istringstream paragraphs(text);
    for (std::string paragraph; std::getline(paragraphs, paragraph);) {
        std::istringstream words(paragraph);
        std::string line;
        for (std::string word; words >> word;) {
            if (!line.empty() && indent + line.size() + 1 + word.size() > maxLineLength)
                result += std::string(indent, ' ') + std::exchange(line, {}) + '\n';
            line += (line.empty() ? "" : " ") + word;
        }
        result += std::string(indent, ' ') + line + '\n';
    }
    return result;
}

std::size_t computeDisplayWidth(const std::string& text)
{
    return static_cast<std::size_t>(QString::fromStdString(text).size());
}

std::string renderTextBlock(const ReportParagraph& paragraph, std::size_t indent = 0)
{
    // A list of flags stays on one line, so that it can be pasted.
    if (paragraph.text.empty() && !paragraph.codeItems.empty())
        return fmt::format("{:{}}{}: {}\n", "", indent, paragraph.label, fmt::join(paragraph.codeItems, " "));
    return wrapText(fmt::format("{}{}{} {}", paragraph.label, paragraph.label.empty() ? "" : ": ",
                                paragraph.text, fmt::join(paragraph.codeItems, " ")),
                    indent);
}

std::string renderTextBlock(const ReportFinding& finding)
{
    std::string text = fmt::format("{}[{}] {} ({})\n", finding.isConsequence ? "    Consequence: " : "",
                                   toString(finding.severity), finding.title, finding.id);
    for (const ReportParagraph& part : finding.parts)
        text += renderTextBlock(part, finding.isConsequence ? 6 : 2);
    return text;
}

std::string renderTextBlock(const TextTable& table)
{
    if (table.rows.empty())
        return {};
    std::vector<std::vector<TextTable::Cell>> rows = table.rows;
    if (!table.header.empty()) {
        rows.insert(rows.begin(), table.rows.front());
        for (std::size_t column = 0; column < table.header.size(); ++column)
            rows.front()[column].text = table.header[column];
    }
    std::vector<std::size_t> widths(rows.front().size());
    for (const std::vector<TextTable::Cell>& row : rows) {
        for (std::size_t column = 0; column < row.size(); ++column)
            widths[column] = std::max(widths[column], computeDisplayWidth(row[column].text));
    }
    std::string text;
    for (const std::vector<TextTable::Cell>& row : rows) {
        for (std::size_t column = 0; column < row.size(); ++column) {
            const std::string padding(widths[column] - computeDisplayWidth(row[column].text), ' ');
            text += (row[column].sortKey ? padding + row[column].text : row[column].text + padding) + "  ";
        }
        text.erase(text.find_last_not_of(' ') + 1) += '\n';
    }
    return text;
}

std::string renderTextBlock(const ReportMetrics& metrics)
{
    return renderTextBlock(buildTileTable(metrics));
}

std::string renderTextBlock(const ReportImage&)
{
    return {};
}

} // namespace

std::string renderText(const Report& report)
{
    std::string text;
    const auto appendBlock
        = [&](const std::string& block) { text += text.empty() || block.empty() ? block : '\n' + block; };
    const auto appendTitle
        = [&](const std::string& title) { appendBlock(title.empty() ? title : title + '\n'); };
    appendTitle(report.title);
    for (const ReportSection& section : report.sections) {
        appendTitle(section.title);
        for (const ReportBlock& block : section.blocks)
            appendBlock(std::visit([](const auto& content) { return renderTextBlock(content); }, block));
    }
    return sanitizeText(text);
}

} // namespace gclens
