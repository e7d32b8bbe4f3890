#pragma once

#include "core/io/file_stream.h"

#include <filesystem>
#include <map>
#include <optional>
#include <vector>

namespace gclens {

/// Copies data appended to a log file, or to standard input, to a spool. The copy is unaffected by rotation.
///
/// Files are identified by content, not by name, so renaming, copying and truncation are handled alike: each
/// file of the rotated set either continues the current part or starts a new part.
class Tail {
public:
    /// The content of one file in the spool. Only the last part can grow.
    struct Part {
        std::string name;
        std::int64_t spoolOffset = 0;
        std::int64_t size = 0;
        std::int64_t completeLinesLength = 0; ///< The size up to and including the last line terminator.
    };

    /// A `path` of "-" is standard input. Files that were rotated before construction are skipped.
    explicit Tail(const std::string& path);
    Tail(const Tail&) = delete;
    Tail& operator=(const Tail&) = delete;
    ~Tail();

    /// Does not block if no data is available. Returns false if there was no new data and isFileDeleted() is
    /// unchanged. Throws InputError and Cancelled.
    bool poll(const std::stop_token& stop);
    /// Returns true if a pipe has reached end of file. Always false for a regular file.
    bool hasEnded() const { return m_hasEnded; }

    /// Returns true if the current file has been deleted and no file has replaced it.
    bool isFileDeleted() const { return m_isFileDeleted; }

    const std::vector<Part>& getParts() const { return m_parts; }
    /// Returns a factory for streams over the first `size` bytes of the part at `partIndex`.
    StreamFactory makeStreamFactory(std::size_t partIndex, std::int64_t size) const
    {
        return m_spool.makeStreamFactory(m_parts[partIndex].spoolOffset, size);
    }

private:
    /// Identifies a file's content by its first bytes, its last bytes and its size.
    struct Signature {
        std::string prefix;
        std::string suffix;
        std::int64_t size = 0;
    };

    using FileVersion = std::pair<std::filesystem::file_time_type, std::uintmax_t>;

    /// Returns the files of the rotated set that have changed since they were last processed, oldest first.
    std::vector<std::pair<FileVersion, std::string>> listChangedFiles() const;
    /// Copies new data of the current part from whichever file now contains it. Returns the oldest file that
    /// starts a new part, if any.
    std::optional<std::string> readAppendedContent(const std::stop_token& stop);
    void copyNewContent(QFile& file, const std::stop_token& stop);
    void retainFile(const QFile& file);
    bool detectDeletion() const;
    void pollPipe();
    void append(std::string_view text, const std::stop_token& stop);

    static Signature computeSignature(QFile& file, std::int64_t size);
    static bool matchesSignature(QFile& file, const Signature& signature);

    std::string m_path;
    Spool m_spool;
    std::vector<Part> m_parts;
    /// Stays open, because the JVM continues to write to a file that is renamed, moved or deleted.
    std::unique_ptr<QFile> m_currentFile;
    Signature m_currentSignature;
    std::vector<Signature> m_previousSignatures;
    std::map<std::string, FileVersion> m_processedVersions;
    bool m_hasEnded = false;
    bool m_isFileDeleted = false;
};

} // namespace gclens
