#include "core/io/archive_reader.h"

#include "core/errors.h"

#include <archive.h>
#include <archive_entry.h>
#include <fmt/format.h>

#include <QtEndian>
#include <vector>

namespace gclens {
namespace {

/// Returns the entry count in a zip's end-of-central-directory record, or 0 if it is unavailable. In
/// streaming mode, libarchive silently skips any zip entry whose header is corrupt.
unsigned parseZipEntryCount(std::string_view trailingBytes)
{
    constexpr std::size_t entryCountOffset = 10;
    constexpr unsigned zip64Sentinel = 0xffff;
    constexpr std::size_t commentLengthOffset = 20;
    constexpr std::size_t recordBytes = 22;
    for (std::size_t offset = trailingBytes.find("PK\5\6"); offset != std::string_view::npos;
         offset = trailingBytes.find("PK\5\6", offset + 1)) {
        // The signature can also occur in the comment, or in a stored zip.
        const std::string_view record = trailingBytes.substr(offset);
        if (record.size() < recordBytes
            || record.size() != recordBytes + qFromLittleEndian<quint16>(record.data() + commentLengthOffset))
            continue;
        const unsigned count = qFromLittleEndian<quint16>(record.data() + entryCountOffset);
        return count == zip64Sentinel ? 0 : count;
    }
    return 0;
}

/// A libarchive reader whose input is a ByteStream.
class ArchiveReader {
public:
    using Feature = int (*)(archive*);

    // Features are enabled individually, because libarchive's "all" includes filters that run subprocesses.
    ArchiveReader(StreamPtr source, std::initializer_list<Feature> features, SeekableInput seekableInput = {})
        : m_source(std::move(source))
        , m_seekableInput(std::move(seekableInput))
    {
        if (!m_handle)
            throw std::bad_alloc();
        // If libarchive was built without a filter, it returns a warning and would run a subprocess instead.
        for (const Feature enable : features) {
            if (enable(m_handle.get()) != ARCHIVE_OK)
                throwReadError();
        }
        if (m_seekableInput.open)
            archive_read_set_seek_callback(m_handle.get(), &ArchiveReader::onSeekRequest);
        if (archive_read_open(m_handle.get(), this, nullptr, &ArchiveReader::onReadRequest, nullptr)
            != ARCHIVE_OK)
            throwReadError();
    }

    archive_entry* readNextHeader()
    {
        archive_entry* entry = nullptr;
        const int status = archive_read_next_header(m_handle.get(), &entry);
        // ARCHIVE_RETRY indicates a corrupt tar header. Continuing would silently skip that entry.
        if (status < ARCHIVE_WARN || status == ARCHIVE_RETRY)
            throwReadError();
        if (status == ARCHIVE_EOF)
            return nullptr;
        ++m_entryCount;
        return entry;
    }

    bool isSeekable() const { return m_seekableInput.open != nullptr; }

    std::size_t readEntry(std::span<char> buffer)
    {
        const la_ssize_t size = archive_read_data(m_handle.get(), buffer.data(), buffer.size());
        if (size < 0)
            throwReadError();
        return static_cast<std::size_t>(size);
    }

    /// Checks for errors that libarchive does not detect. Call it after libarchive reports end of file.
    void validateEndOfArchive()
    {
        if (m_pendingException)
            throwReadError();
        const la_int64_t consumedBytes = archive_filter_bytes(m_handle.get(), -1);
        if (hasFormat(ARCHIVE_FORMAT_TAR) && consumedBytes == archive_read_header_position(m_handle.get()))
            throw CorruptInputError("the tar end-of-archive marker is missing, so entries may be missing");
        while (readInput() > 0) { } // In a tar.gz, the gzip checksum follows the end-of-archive marker.
        if (hasFormat(ARCHIVE_FORMAT_ZIP) && m_entryCount < parseZipEntryCount(m_trailingBytes))
            throw CorruptInputError(fmt::format("the zip central directory lists {} entries, but found {}",
                                                parseZipEntryCount(m_trailingBytes), m_entryCount));
    }

private:
    bool hasFormat(int format) const
    {
        return (archive_format(m_handle.get()) & ARCHIVE_FORMAT_BASE_MASK) == format;
    }

    std::size_t readInput()
    {
        const std::size_t size = m_source->read(m_inputBuffer);
        m_position += static_cast<std::int64_t>(size);
        constexpr std::size_t maxTrailingBytes = 1024;
        m_trailingBytes.append(m_inputBuffer.data() + size - std::min(size, maxTrailingBytes),
                               std::min(size, maxTrailingBytes));
        m_trailingBytes.erase(0, m_trailingBytes.size() - std::min(m_trailingBytes.size(), maxTrailingBytes));
        return size;
    }

    static la_ssize_t onReadRequest(archive* /*handle*/, void* context, const void** data)
    {
        auto& self = *static_cast<ArchiveReader*>(context);
        *data = self.m_inputBuffer.data();
        try {
            return static_cast<la_ssize_t>(self.readInput());
        } catch (...) { // Exceptions must not propagate through C code.
            self.m_pendingException = std::current_exception();
            return ARCHIVE_FATAL;
        }
    }

    static la_int64_t onSeekRequest(archive* /*handle*/, void* context, la_int64_t offset, int origin)
    {
        auto& self = *static_cast<ArchiveReader*>(context);
        const std::int64_t size = self.m_seekableInput.size;
        const std::int64_t base = origin == SEEK_SET ? 0 : origin == SEEK_CUR ? self.m_position : size;
        if (offset < -base || offset > size - base)
            return ARCHIVE_FATAL;
        try {
            self.m_source = self.m_seekableInput.open(base + offset);
        } catch (...) { // Exceptions must not propagate through C code.
            self.m_pendingException = std::current_exception();
            return ARCHIVE_FATAL;
        }
        return self.m_position = base + offset;
    }

    [[noreturn]] void throwReadError()
    {
        if (m_pendingException)
            std::rethrow_exception(m_pendingException);
        const char* cause = archive_error_string(m_handle.get());
        throw CorruptInputError(cause ? cause : "invalid compressed data");
    }

    StreamPtr m_source;
    SeekableInput m_seekableInput;
    std::int64_t m_position = 0;
    std::exception_ptr m_pendingException;
    std::string m_trailingBytes; // The most recently read input bytes.
    unsigned m_entryCount = 0;
    std::vector<char> m_inputBuffer = std::vector<char>(std::size_t{64} * 1024);
    std::unique_ptr<archive, int (*)(archive*)> m_handle{archive_read_new(), archive_read_free};
};

class EntryStream final : public ByteStream {
public:
    explicit EntryStream(std::shared_ptr<ArchiveReader> archive)
        : m_archive(std::move(archive))
    {
    }

private:
    std::size_t readSome(std::span<char> buffer) override { return m_archive->readEntry(buffer); }

    std::shared_ptr<ArchiveReader> m_archive;
};

void visitEntry(const std::shared_ptr<ArchiveReader>& reader, archive_entry* entry,
                const MemberCallback& callback)
{
    if (archive_entry_filetype(entry) != AE_IFREG)
        return;
    const char* name = archive_entry_pathname(entry);
    if (archive_entry_is_data_encrypted(entry) != 0)
        throw CorruptInputError("the archive is encrypted; extract it first");
    // libarchive 3.6 fails on an empty LZMA member.
    const bool isEmpty
        = reader->isSeekable() && archive_entry_size_is_set(entry) != 0 && archive_entry_size(entry) == 0;
    callback(name ? name : "(unnamed)",
             isEmpty ? makeMemoryStream({}) : std::make_unique<EntryStream>(reader));
}

void forEachStreamedMember(StreamPtr archive, std::size_t skippedEntryCount, const MemberCallback& callback)
{
    const std::initializer_list<ArchiveReader::Feature> formats{archive_read_support_format_zip_streamable,
                                                                archive_read_support_format_tar};
    const auto reader = std::make_shared<ArchiveReader>(std::move(archive), formats);
    for (std::size_t index = 0; archive_entry* entry = reader->readNextHeader(); ++index) {
        if (index >= skippedEntryCount)
            visitEntry(reader, entry, callback);
    }
    reader->validateEndOfArchive();
}

} // namespace

void forEachMember(StreamPtr archive, const MemberCallback& callback)
{
    forEachStreamedMember(std::move(archive), 0, callback);
}

void forEachZipMember(const SeekableInput& zip, const MemberCallback& callback)
{
    std::size_t entryCount = 0;
    try {
        const std::initializer_list<ArchiveReader::Feature> formats{archive_read_support_format_zip_seekable};
        const auto reader = std::make_shared<ArchiveReader>(zip.open(0), formats, zip);
        for (; archive_entry* entry = reader->readNextHeader(); ++entryCount)
            visitEntry(reader, entry, callback);
    } catch (const CorruptInputError&) {
        // The streaming reader needs no central directory, and continues after a corrupt header.
        forEachStreamedMember(zip.open(0), entryCount, callback);
    }
}

} // namespace gclens
