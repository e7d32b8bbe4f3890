#include "app/report/heap_inspection_report.h"
#include "app/report/json.h"
#include "app/report/text_renderer.h"
#include "heapdump/query/query.h"

namespace gclens {
namespace {

constexpr std::size_t queryBatchRowCount = 10'000;

std::string formatQueryJson(const Json& value)
{
    return value.dump(-1, ' ', true, Json::error_handler_t::replace);
}

} // namespace

void writeQueryText(heapdump::Query& query, const TextSink& write)
{
    TextTable table{query.getColumnNames()};
    const auto flushRows = [&] { write(renderText({"", {{"", {std::exchange(table, {})}}}})); };
    while (const auto values = query.readRow()) {
        std::vector<TextTable::Cell>& row = table.rows.emplace_back();
        for (const heapdump::QueryValue& value : *values) {
            TextTable::Cell& cell = row.emplace_back(query.formatValue(row.size(), value));
            std::ranges::replace(cell.text, '\n', ' ');
            if (std::holds_alternative<std::int64_t>(value) || std::holds_alternative<double>(value))
                cell.sortKey = 0; // It is right-aligned.
        }
        if (table.rows.size() == queryBatchRowCount)
            flushRows();
    }
    if (table.rows.empty() && !table.header.empty())
        write("No rows.\n");
    flushRows();
}

void writeQueryJson(heapdump::Query& query, const TextSink& write)
{
    std::string text = "{\n  \"columns\": " + formatQueryJson(query.getColumnNames()) + ",\n  \"rows\": [";
    for (std::size_t rowCount = 0; const auto values = query.readRow(); ++rowCount) {
        Json row = Json::array();
        for (const heapdump::QueryValue& value : *values)
            std::visit(
                [&]<typename Alternative>(const Alternative& content) {
                    if constexpr (std::is_same_v<Alternative, std::monostate>)
                        row.push_back(nullptr);
                    else
                        row.push_back(content);
                },
                value);
        text += (rowCount == 0 ? "\n    " : ",\n    ") + formatQueryJson(row);
        if ((rowCount + 1) % queryBatchRowCount == 0)
            write(std::exchange(text, {}));
    }
    write(text + "\n  ]\n}\n");
}

} // namespace gclens
