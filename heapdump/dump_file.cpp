#include "heapdump/dump_file.h"

#include "core/errors.h"
#include "core/io/file_stream.h"

#include <QFile>
#include <fmt/core.h>

#include <unistd.h>

namespace gclens::heapdump {

DumpFile::DumpFile(const std::string& path)
    : m_name(path)
{
    // The file is not mapped: its pages would count as the memory of the process, and truncation would crash
    // it.
    const auto file = std::make_shared<QFile>();
    if (!openForReading(*file, path))
        throw InputError(fmt::format("{} cannot be read: {}.", path, std::generic_category().message(errno)));
    m_size = static_cast<std::uint64_t>(file->size());
    m_readSome = [file, handle = file->handle()](std::uint64_t offset, std::span<char> buffer) {
        const ssize_t size = pread(handle, buffer.data(), buffer.size(), static_cast<off_t>(offset));
        if (size < 0)
            throw CorruptInputError(std::generic_category().message(errno));
        return static_cast<std::size_t>(size);
    };
}

DumpFile::DumpFile(std::string name, std::int64_t size, StreamFactory open, std::string readError)
    : m_name(std::move(name))
    , m_size(static_cast<std::uint64_t>(size))
    , m_readError(std::move(readError))
    , m_readSome([open = std::move(open)](std::uint64_t offset, std::span<char> buffer) {
        return open(static_cast<std::int64_t>(offset))->read(buffer);
    })
{
}

DumpFile DumpFile::fromMemory(std::string name, std::string content)
{
    const auto bytes = std::make_shared<const std::string>(std::move(content));
    return {std::move(name), std::ssize(*bytes), [bytes](std::int64_t offset) {
                return makeMemoryStream(std::string_view(*bytes).substr(static_cast<std::size_t>(offset)));
            }};
}

void DumpFile::read(std::uint64_t offset, std::span<char> buffer) const
try {
    while (!buffer.empty()) {
        const std::size_t size = m_readSome(offset, buffer);
        if (size == 0)
            throw CorruptInputError("it was truncated after it was opened");
        offset += size;
        buffer = buffer.subspan(size);
    }
} catch (const CorruptInputError& error) {
    throw InputError(fmt::format("{} cannot be read: {}.", m_name, error.what()));
}

} // namespace gclens::heapdump
