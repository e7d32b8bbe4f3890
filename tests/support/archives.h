#pragma once

#include "tests/support/logs.h"

#include <archive.h>

namespace gclens {

/// Pairs of member path and member content.
using ArchiveMembers = std::vector<std::pair<std::string, std::string>>;

/// `format` and `filter` are libarchive's ARCHIVE_FORMAT_* and ARCHIVE_FILTER_* constants.
std::string createArchive(int format, int filter, const ArchiveMembers& members);
std::string compressText(int filter, const std::string& text);
/// Analyses `bytes` through a temporary file named "upload", which is deleted before returning.
Analysis analyseFile(const std::string& bytes);

} // namespace gclens
