#include "workspace/export_detection.h"

#include <algorithm>
#include <array>

namespace gclens {

bool isExportHeader(std::string_view header)
{
    constexpr auto exportPrefixes = std::to_array<std::string_view>({
        "run,file,line,start_s,", // events
        "{\n  \"format\": ", // summary --json
        "{\n  \"before\": {\n    \"format\": ", // compare --json
        "{\n  \"jvms\": [\n    {\n      \"name\": ", // fleet --json
        "{\n  \"truncated\": ", // heap --json
        "{\n  \"dump_count\": ", // threads --json
        "{\n  \"kind\": \"", // profile --json
        "\x89PNG\r\n",
        "%PDF-",
    });
    return std::ranges::any_of(exportPrefixes,
                               [&](std::string_view prefix) { return header.starts_with(prefix); })
        || ((header.starts_with(R"({"run":)") || header.starts_with("[\n{\"run\":"))
            && header.contains(R"(,"file":")"))
        || (header.starts_with("<!DOCTYPE html>")
            && (header.contains(">GC report: ") || header.contains(">GC incident report: ")
                || header.contains(">JVM report: ") || header.contains(">JVM incident report: ")))
        || (header.starts_with("<?xml") && header.contains("<title>gclens chart</title>"));
}

} // namespace gclens
