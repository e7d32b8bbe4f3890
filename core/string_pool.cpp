#include "core/string_pool.h"

#include <limits>
#include <new>

namespace gclens {

StringPool::Entry StringPool::findOrInsert(std::string_view text)
{
    if (const auto found = m_index.find(text); found != m_index.end())
        return *found;
    if (m_strings.size() > std::numeric_limits<std::uint32_t>::max())
        throw std::bad_alloc(); // Requires over 200 GB of strings, and is reported like any other lack of
                                // memory.
    const auto id = static_cast<StringId>(m_strings.size());
    return *m_index.emplace(m_strings.emplace_back(text), id).first;
}

} // namespace gclens
