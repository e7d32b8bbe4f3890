#include "app/cli/heap_inspection.h"

#include "app/cli/loaded_dump.h"
#include "app/report/heap_inspection_report.h"
#include "heapdump/inspection/object_inspector.h"
#include "heapdump/query/query.h"

namespace gclens {

void printHeapQuery(const std::string& dumpPath, const std::string& sql, bool printsJson)
{
    try {
        heapdump::Query::checkStatement(sql);
        const auto dump = loadDump(dumpPath);
        heapdump::Query query(*dump, sql);
        (printsJson ? writeQueryJson : writeQueryText)(query,
                                                       [](const std::string& text) { printOutput(text); });
    } catch (const heapdump::QueryError& error) {
        throw SelectionError(error.what());
    }
}

void printHeapObject(const std::string& dumpPath, const std::string& idText, bool printsJson)
{
    const std::optional<heapdump::ObjectId> id = heapdump::parseObjectId(idText);
    if (!id)
        throw SelectionError("--object: expected an id like 0x7ff0012a8, not \"" + idText + "\".");
    const auto dump = loadDump(dumpPath);
    const heapdump::ObjectIndex object = dump->graph.findObject(*id);
    if (object == heapdump::noObject)
        throw SelectionError(dump->getHistogram().file.getName() + " has no object with the id " + idText
                             + '.');
    printOutput(printsJson ? formatObjectJson(*dump, object) : formatObjectText(*dump, object));
}

} // namespace gclens
