#include "logparse/pipeline/ordering/spill_buffer.h"

#include "core/errors.h"

#include <fmt/core.h>

namespace gclens {

void SpillBuffer::append(std::string_view bytes)
{
    constexpr std::size_t maxInMemoryBytes = std::size_t{512} << 10;
    if (m_latestBytes.size() + bytes.size() > maxInMemoryBytes) {
        m_spool.append(*makeMemoryStream(m_latestBytes), {});
        m_latestBytes.clear();
    }
    m_latestBytes += bytes;
}

void SpillBuffer::read(std::int64_t offset, std::span<char> buffer) const
{
    try {
        while (!buffer.empty() && offset < m_spool.size()) {
            const std::size_t size = m_spool.makeStreamFactory(0, m_spool.size())(offset)->read(buffer);
            if (size == 0)
                throw CorruptInputError("unexpected end of file");
            buffer = buffer.subspan(size);
            offset += static_cast<std::int64_t>(size);
        }
    } catch (const CorruptInputError& error) {
        throw InputError(
            fmt::format("Cannot read the temporary file at offset {}: {}.", offset, error.what()));
    }
    if (!buffer.empty())
        m_latestBytes.copy(buffer.data(), buffer.size(), static_cast<std::size_t>(offset - m_spool.size()));
}

} // namespace gclens
