#include "core/io/file_stream.h"

#include "core/errors.h"

#include <QTemporaryFile>
#include <fmt/core.h>

#include <limits>
#include <mutex>
#include <vector>

namespace gclens {

/// All streams over a spool share one file handle, and therefore one file position.
struct SharedFile {
    std::unique_ptr<QFile> file;
    std::mutex mutex;
};

namespace {

// Uses read() instead of mmap(): a log can be truncated while open, and accessing a mapping would then crash.
class FileStream final : public ByteStream {
public:
    FileStream(std::shared_ptr<SharedFile> file, std::int64_t offset, std::int64_t size)
        : m_file(std::move(file))
        , m_offset(offset)
        , m_remainingBytes(size)
    {
    }

private:
    std::size_t readSome(std::span<char> buffer) override
    {
        if (m_remainingBytes <= 0)
            return 0;
        const std::scoped_lock lock(m_file->mutex);
        QFile& file = *m_file->file;
        const bool isPositioned = file.isSequential() || file.pos() == m_offset || file.seek(m_offset);
        const qint64 size = isPositioned
            ? file.read(buffer.data(), std::min<qint64>(std::ssize(buffer), m_remainingBytes))
            : -1;
        if (size < 0)
            throw CorruptInputError(file.errorString().toStdString());
        m_offset += size;
        m_remainingBytes -= size;
        return static_cast<std::size_t>(size);
    }

    std::shared_ptr<SharedFile> m_file;
    std::int64_t m_offset;
    std::int64_t m_remainingBytes;
};

} // namespace

bool openForReading(QFile& file, const std::string& path)
{
    constexpr auto mode = QIODevice::ReadOnly | QIODevice::Unbuffered;
    if (path == "-")
        return file.open(0, mode);
    std::FILE* handle = std::fopen(path.c_str(), "rb");
    return handle && file.open(handle, mode, QFile::AutoCloseHandle);
}

StreamPtr openFileStream(const std::string& path, std::int64_t offset)
{
    auto shared = std::make_shared<SharedFile>();
    const auto& file = shared->file = std::make_unique<QFile>();
    if (!openForReading(*file, path))
        throw InputError(fmt::format("{} cannot be read: {}.", path, std::generic_category().message(errno)));
    const std::int64_t start = offset + file->pos();
    return std::make_unique<FileStream>(std::move(shared), start, std::numeric_limits<std::int64_t>::max());
}

void Spool::append(ByteStream& stream, const std::stop_token& stop)
{
    if (!m_file) {
        m_file = std::make_shared<SharedFile>();
        // On Linux the file is unnamed until fileName() is called, so a crash leaves no file on disk.
        m_file->file = std::make_unique<QTemporaryFile>();
    }
    QFile& file = *m_file->file;
    std::vector<char> buffer(std::size_t{64} * 1024);
    while (const auto size = static_cast<qint64>(stream.read(buffer))) {
        if (stop.stop_requested())
            throw Cancelled();
        const std::scoped_lock lock(m_file->mutex);
        if (!(file.isOpen() || file.open(QIODevice::ReadWrite | QIODevice::Unbuffered)) || !file.seek(m_size)
            || file.write(buffer.data(), size) != size) {
            throw InputError(
                fmt::format("Cannot write the temporary file for piped or decompressed input: {}. "
                            "Set TMPDIR to a directory with free space.",
                            std::generic_category().message(errno)));
        }
        m_size += size;
    }
}

StreamFactory Spool::makeStreamFactory(std::int64_t start, std::int64_t size) const
{
    return [file = m_file, start, size](std::int64_t offset) {
        return std::make_unique<FileStream>(file, start + offset, size - offset);
    };
}

} // namespace gclens
