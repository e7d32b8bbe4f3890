#include "core/io/sources.h"

#include "core/errors.h"
#include "core/io/archive_reader.h"
#include "core/io/decoders.h"
#include "core/io/decompressors.h"
#include "core/io/file_stream.h"
#include "core/io/limits.h"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>

namespace gclens {
namespace {

namespace fs = std::filesystem;
using namespace std::string_view_literals;

enum class ContainerFormat : std::uint8_t { None, Gzip, Bzip2, Xz, Zstd, Archive };

ContainerFormat detectContainerFormat(std::string_view header)
{
    constexpr std::size_t tarMagicOffset = 257;
    if (header.starts_with("\x1f\x8b"))
        return ContainerFormat::Gzip;
    if (header.starts_with("BZh"))
        return ContainerFormat::Bzip2;
    if (header.starts_with("\xfd\x37zXZ"))
        return ContainerFormat::Xz;
    // A skippable frame, which starts pzstd output, has one of 16 magic numbers.
    if (header.starts_with("\x28\xb5\x2f\xfd")
        || (header.size() > 3 && (header[0] & 0xf0) == 0x50 && header.substr(1, 3) == "\x2a\x4d\x18"))
        return ContainerFormat::Zstd;
    const std::string_view tarMagic = header.substr(std::min(header.size(), tarMagicOffset));
    if (header.starts_with("PK\x03\x04") || tarMagic.starts_with("ustar\0"sv)
        || tarMagic.starts_with("ustar  \0"sv))
        return ContainerFormat::Archive;
    return ContainerFormat::None;
}

std::string describeIfNotText(std::string_view header)
{
    if (header.empty())
        return "empty";
    // NULs do not indicate a binary file: logrotate leaves them in valid logs.
    const auto controlCharacterCount
        = std::ranges::count_if(header, [](char c) { return c > 0 && c < '\b'; });
    return controlCharacterCount > 3 ? "a binary file, not a GC log" : "";
}

[[noreturn]] void throwTooManyFiles(const std::string& name)
{
    throw InputError(fmt::format("{}: input file count exceeds the limit of {}.", name, maxFileCount));
}

/// Enforces the limit on the decompressed size of one file, at each nesting depth.
struct DecompressionLimiter {
    std::string name;
    std::int64_t maxRatio = maxCompressionRatio;
    std::int64_t compressedBytes = 0;
    std::array<std::int64_t, maxNestingDepth + 1> decompressedBytes{};

    void addDecompressedBytes(int depth, std::int64_t size)
    {
        std::int64_t& totalBytes = decompressedBytes.at(static_cast<std::size_t>(depth));
        totalBytes += size;
        if (totalBytes > decompressionAllowanceBytes + maxRatio * compressedBytes)
            throw InputError(fmt::format("{}: compression ratio exceeds the limit of {}. If the file is "
                                         "a GC log or a heap dump, decompress it first.",
                                         name, maxRatio));
    }
};

std::vector<Input> listFiles(const std::string& directory)
{
    std::vector<Input> files;
    try {
        for (const fs::directory_entry& entry : fs::recursive_directory_iterator(directory)) {
            if (entry.is_regular_file())
                files.push_back({entry.path().string()});
            if (files.size() > maxFileCount)
                throwTooManyFiles(directory);
        }
    } catch (const fs::filesystem_error& error) {
        throw InputError(fmt::format("{} cannot be read: {}.", directory, error.code().message()));
    }
    if (files.empty())
        throw InputError(fmt::format("{} is an empty directory.", directory));
    std::ranges::sort(files, {}, &Input::path);
    return files;
}

StreamFactory addProgressReporting(StreamFactory open, Progress& progress)
{
    return [open = std::move(open), &progress](std::int64_t offset) {
        return makeCountingStream(open(offset),
                                  [&progress](std::int64_t size) { progress.completedUnits += size; });
    };
}

class SourceFinder {
public:
    SourceFinder(Progress& progress, std::stop_token stop, bool isSoleSource, SpoolPredicate shouldSpool)
        : m_progress(progress)
        , m_stop(std::move(stop))
        , m_isSoleSource(isSoleSource)
        , m_shouldSpool(std::move(shouldSpool))
    {
    }

    void addText(const std::string& name, std::string_view text)
    {
        if (detectContainerFormat(text.substr(0, sourceHeaderBytes)) != ContainerFormat::None) {
            addStream({.name = name}, makeMemoryStream(text));
            return;
        }
        m_list.sources.push_back({name, std::ssize(text),
                                  [text](std::int64_t offset) {
                                      return makeMemoryStream(text.substr(static_cast<std::size_t>(offset)));
                                  },
                                  describeIfNotText(text.substr(0, sourceHeaderBytes)), false,
                                  std::string(text.substr(0, sourceHeaderBytes))});
    }

    /// One file that cannot be opened, such as a dump that only the JVM's user may read, must not hide the
    /// others.
    void addDirectory(const std::string& path)
    {
        for (const Input& file : listFiles(path)) {
            StreamPtr stream;
            try {
                stream = openFileStream(file.path);
            } catch (const InputError& error) {
                m_list.readErrors.emplace_back(error.what());
                m_list.sources.push_back(makeSkippedSource(file.path, "unreadable"));
                continue;
            }
            addFile(file.path, std::move(stream));
        }
    }

    void addFile(const std::string& path, StreamPtr stream)
    {
        std::error_code sizeError;
        const auto size = static_cast<std::int64_t>(fs::file_size(path, sizeError));
        TextSource source{.name = path == "-" ? standardInputName : path};
        if (!sizeError && path != "-") {
            m_progress.totalUnits += size;
            source.size = size;
            source.isFile = true;
            source.open = addProgressReporting(
                [path](std::int64_t offset) { return openFileStream(path, offset); }, m_progress);
        }
        addStream(std::move(source), std::move(stream));
    }

    void addStream(TextSource source, StreamPtr stream)
    {
        m_limiter = std::make_shared<DecompressionLimiter>();
        m_limiter->name = source.name;
        const auto countInputBytes
            = [limiter = m_limiter, &completedUnits = m_progress.completedUnits](std::int64_t size) {
                  limiter->compressedBytes += size;
                  completedUnits += size;
              };
        const std::size_t initialSourceCount = m_list.sources.size();
        addSource(std::move(source), makeCountingStream(std::move(stream), countInputBytes), 0,
                  m_isSoleSource);
        // An archive without sources is still listed as an input, so that no export overwrites it.
        if (m_list.sources.size() == initialSourceCount)
            m_list.sources.push_back(makeSkippedSource(m_limiter->name, {}));
    }

    SourceList takeSourceList() { return std::move(m_list); }

private:
    void addSource(TextSource source, StreamPtr stream, int depth, bool isSoleSource)
    {
        if (m_list.sources.size() + m_list.readErrors.size() >= maxFileCount)
            throwTooManyFiles(source.name);
        if (depth > maxNestingDepth)
            throw InputError(fmt::format("{}: archive nesting depth exceeds the limit of {}.", source.name,
                                         maxNestingDepth));
        const std::string name = source.name;
        const auto addDecodedStream
            = [&](const std::string& innerName, StreamPtr inner, bool isInnerSoleSource) {
                  const auto onRead = [limiter = m_limiter, depth, stop = m_stop](std::int64_t size) {
                      limiter->addDecompressedBytes(depth, size);
                      if (stop.stop_requested())
                          throw Cancelled();
                  };
                  addSource({.name = innerName}, makeCountingStream(std::move(inner), onRead), depth + 1,
                            isInnerSoleSource);
              };
        try {
            switch (detectContainerFormat(stream->peek(sourceHeaderBytes))) {
            case ContainerFormat::Gzip:
                addDecodedStream(name, makeGzipStream(std::move(stream)), isSoleSource);
                return;
            case ContainerFormat::Bzip2:
                addDecodedStream(name, makeBzip2Stream(std::move(stream)), isSoleSource);
                return;
            case ContainerFormat::Xz:
                addDecodedStream(name, makeXzStream(std::move(stream)), isSoleSource);
                return;
            case ContainerFormat::Zstd:
                addDecodedStream(name, makeZstdStream(std::move(stream)), isSoleSource);
                return;
            case ContainerFormat::Archive: {
                const auto addMember = [&](const std::string& member, StreamPtr content) {
                    addDecodedStream(name + '/' + member, std::move(content), false);
                };
                if (source.isFile && stream->peek(4) == "PK\x03\x04") {
                    m_limiter->compressedBytes = *source.size;
                    forEachZipMember({source.open, *source.size}, addMember);
                } else {
                    forEachMember(std::move(stream), addMember);
                }
                return;
            }
            case ContainerFormat::None: break;
            }
            if (StreamPtr utf8Stream = transcodeToUtf8(stream))
                addDecodedStream(name, std::move(utf8Stream), isSoleSource);
            else
                addTextSource(std::move(source), std::move(stream), isSoleSource);
        } catch (const CorruptInputError& error) {
            m_list.readErrors.push_back(formatReadError(name, error.what()));
        }
    }

    void addTextSource(TextSource source, StreamPtr stream, bool isSoleSource)
    {
        source.header = stream->peek(sourceHeaderBytes);
        source.nonLogDescription = describeIfNotText(source.header);
        if (source.header.starts_with("\177ELF")) {
            // A core dump can be very large and contain strings that resemble log lines.
            m_list.sources.push_back(
                makeSkippedSource(source.name, "a binary file (an executable or a core dump), not a GC log"));
            return;
        }
        if (!source.header.empty() && !source.nonLogDescription.empty())
            m_limiter->maxRatio = maxBinaryCompressionRatio;
        const bool needsSpooling = (!m_shouldSpool || m_shouldSpool(source, *stream)) && !source.open;
        if (needsSpooling && isSoleSource) {
            // A single source needs no ordering, so it is streamed once without spooling.
            source.open = [singleUseStream = std::make_shared<StreamPtr>(std::move(stream))](std::int64_t) {
                return std::move(*singleUseStream);
            };
        } else if (needsSpooling) {
            spoolSource(source, *stream, m_spool, m_list, m_progress, m_stop);
        }
        m_list.sources.push_back(std::move(source));
    }

    Progress& m_progress;
    std::stop_token m_stop;
    bool m_isSoleSource;
    SpoolPredicate m_shouldSpool;
    Spool m_spool;
    std::shared_ptr<DecompressionLimiter> m_limiter; // For the current file.
    SourceList m_list;
};

bool isDirectory(const Input& input)
{
    std::error_code ignoredError; // Opening the path as a file reports the error.
    return !input.text && fs::is_directory(input.path, ignoredError);
}

} // namespace

SourceList findSources(const std::vector<Input>& inputs, SourceAccess sourceAccess, Progress& progress,
                       const std::stop_token& stop, const SpoolPredicate& shouldSpool)
{
    SourceFinder finder(progress, stop,
                        sourceAccess == SourceAccess::Streaming && inputs.size() == 1
                            && !isDirectory(inputs.front()),
                        shouldSpool);
    for (const Input& input : inputs) {
        if (input.text) {
            finder.addText(input.path, *input.text);
        } else if (input.openStream) {
            finder.addStream({.name = input.path}, input.openStream());
        } else if (isDirectory(input)) {
            finder.addDirectory(input.path);
        } else {
            finder.addFile(input.path, openFileStream(input.path));
        }
    }
    return finder.takeSourceList();
}

void spoolSource(TextSource& source, ByteStream& content, Spool& spool, SourceList& sourceList,
                 Progress& progress, const std::stop_token& stop)
{
    const std::int64_t start = spool.size();
    try {
        spool.append(content, stop);
    } catch (const CorruptInputError& error) {
        sourceList.readErrors.push_back(formatReadError(source.name, error.what()));
    }
    const std::int64_t size = spool.size() - start;
    progress.totalUnits += size;
    source.size = size;
    source.open = addProgressReporting(spool.makeStreamFactory(start, size), progress);
}

TextSource makeSkippedSource(std::string name, std::string nonLogDescription)
{
    return {std::move(name), 0, [](std::int64_t) { return makeMemoryStream({}); },
            std::move(nonLogDescription)};
}

std::string formatReadError(std::string_view name, std::string_view cause)
{
    return fmt::format("{} is corrupt or truncated and could not be read completely: {}.", name, cause);
}

} // namespace gclens
