#pragma once

#include "core/io/byte_stream.h"

#include <atomic>
#include <functional>
#include <optional>
#include <stop_token>
#include <vector>

namespace gclens {

/// The source name for the path "-".
constexpr const char* standardInputName = "standard input";

/// A user-specified input: a file, a directory or "-". If `text` is set, `path` names that pasted text.
struct Input {
    std::string path;
    std::optional<std::string> text = std::nullopt;
    std::function<StreamPtr()> openStream = {}; ///< If set, it is read instead of `path`.
};

/// Progress counters that another thread may read. `totalUnits` is 0 while the total is unknown.
struct Progress {
    std::atomic<std::int64_t> completedUnits = 0;
    std::atomic<std::int64_t> totalUnits = 0;

    /// Returns a ratio from 0 to 1, or nullopt if the total is unknown.
    std::optional<double> getRatio() const
    {
        const auto total = static_cast<double>(totalUnits);
        return total > 0 ? std::optional(std::min(1.0, static_cast<double>(completedUnits) / total))
                         : std::nullopt;
    }
};

constexpr std::size_t sourceHeaderBytes = 512;

/// One byte stream, after decompression, archive extraction and transcoding to UTF-8.
struct TextSource {
    std::string name;
    /// Set if open() can be called repeatedly and at any offset. Always set if there are several sources.
    std::optional<std::int64_t> size = std::nullopt;
    StreamFactory open = {};
    /// Describes content that is evidently not a log: "empty", "a binary file, not a GC log".
    std::string nonLogDescription = {};
    bool isFile = false; ///< True if `name` is the path of a file whose bytes are exactly this text.
    std::string header = {}; ///< The first sourceHeaderBytes bytes, which identify the format.
};

struct SourceList {
    std::vector<TextSource> sources;
    std::vector<std::string> readErrors; ///< One message for each corrupt or truncated file.
};

/// Whether sources must be reopenable. Seekable copies a pipe or a compressed file to a temporary file.
enum class SourceAccess : std::uint8_t { Streaming, Seekable };

/// Called once for each decompressed source, before it is spooled. Returns whether the source will be read.
/// It may peek at `content`, and may consume it only if it returns false.
using SpoolPredicate = std::function<bool(const TextSource& source, ByteStream& content)>;

/// Traverses directories and archives. Container formats are detected by content, not by file name. The
/// result references `inputs` and `progress`. A source that `shouldSpool` rejects has no `open` unless it is
/// a plain file or pasted text. Throws InputError and Cancelled.
SourceList findSources(const std::vector<Input>& inputs, SourceAccess sourceAccess, Progress& progress,
                       const std::stop_token& stop, const SpoolPredicate& shouldSpool = {});

class Spool;

/// Copies `content` to `spool`, and makes `source` read it from there. A read error is added to `sourceList`.
void spoolSource(TextSource& source, ByteStream& content, Spool& spool, SourceList& sourceList,
                 Progress& progress, const std::stop_token& stop);

/// Returns a source without content, which lists the input `name` and states why it is not parsed.
TextSource makeSkippedSource(std::string name, std::string nonLogDescription);

std::string formatReadError(std::string_view name, std::string_view cause);

} // namespace gclens
