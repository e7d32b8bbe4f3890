#pragma once

#include <string>

// The modes of `gclens heap` that show the contents of objects. Each checks its argument before it reads the
// dump, and throws SelectionError for a usage error.
namespace gclens {

/// Prints the rows as they are computed.
void printHeapQuery(const std::string& dumpPath, const std::string& sql, bool printsJson);
void printHeapObject(const std::string& dumpPath, const std::string& idText, bool printsJson);

} // namespace gclens
