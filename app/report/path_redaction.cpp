#include "app/report/path_redaction.h"

#include "logparse/model/source_path.h"

#include <QRegularExpression>

#include <set>

namespace gclens {
namespace {

class PathRedactor {
public:
    explicit PathRedactor(const GcLog& log)
    {
        for (const SourceInfo& source : log.sources) {
            for (std::string_view path = source.name; path.contains('/') && path.rfind('/') > 0;
                 path = getSourceDirectory(path))
                m_paths.insert(path);
            m_paths.insert(source.name);
        }
    }

    void redactText(std::string& text) const
    {
        for (const std::string_view path : m_paths) {
            if (!text.contains('/'))
                return;
            const std::size_t directoryLength = path.size() - getSourceFileName(path).size();
            for (std::size_t offset = text.find(path); offset != std::string::npos;
                 offset = text.find(path, offset + 1))
                text.erase(offset, directoryLength);
        }
    }

    void operator()(ReportParagraph& paragraph) const
    {
        redactText(paragraph.text);
        for (Citation& citation : paragraph.citations)
            redactText(citation.caption);
    }
    void operator()(ReportFinding& finding) const { std::ranges::for_each(finding.parts, std::cref(*this)); }
    void operator()(TextTable& table) const
    {
        for (std::vector<TextTable::Cell>& cells : table.rows) {
            for (TextTable::Cell& cell : cells)
                redactText(cell.text);
        }
    }
    void operator()(ReportImage& /*image*/) const { }
    void operator()(ReportMetrics& /*metrics*/) const { }

private:
    std::set<std::string_view, std::greater<>> m_paths; // A path precedes its directories.
};

} // namespace

void redactSourceDirectories(Report& report, const GcLog& log)
{
    const PathRedactor redactor(log);
    for (ReportSection& section : report.sections) {
        for (ReportBlock& block : section.blocks)
            std::visit(redactor, block);
    }
}

std::string redactFlagDirectories(const std::string& flag)
{
    static const QRegularExpression directoryPattern(
        QStringLiteral(R"((?<=[=:])([A-Z]:)?[^=:]*[/\\](?=[^/\\]))"));
    return QString::fromStdString(flag).remove(directoryPattern).toStdString();
}

} // namespace gclens
