#include "tests/support/archives.h"

#include <archive_entry.h>

namespace gclens {

std::string createArchive(int format, int filter, const ArchiveMembers& members)
{
    std::string buffer(std::size_t{1} << 22, '\0');
    std::size_t usedBytes = 0;
    archive* writer = archive_write_new();
    archive_write_set_format(writer, format);
    archive_write_add_filter(writer, filter);
    archive_write_set_bytes_in_last_block(writer, 1);
    archive_write_open_memory(writer, buffer.data(), buffer.size(), &usedBytes);
    for (const auto& [name, content] : members) {
        archive_entry* entry = archive_entry_new();
        archive_entry_set_pathname(entry, name.c_str());
        archive_entry_set_filetype(entry, AE_IFREG);
        archive_entry_set_size(entry, std::ssize(content));
        archive_write_header(writer, entry);
        archive_write_data(writer, content.data(), content.size());
        archive_entry_free(entry);
    }
    archive_write_free(writer);
    buffer.resize(usedBytes);
    return buffer;
}

std::string compressText(int filter, const std::string& text)
{
    return createArchive(ARCHIVE_FORMAT_RAW, filter, {{"log", text}});
}

Analysis analyseFile(const std::string& bytes)
{
    const TemporaryDirectory directory;
    return Analysis({{directory.writeFile("upload", bytes)}});
}

} // namespace gclens
