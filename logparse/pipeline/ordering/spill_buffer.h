#pragma once

#include "core/io/file_stream.h"

namespace gclens {

/// An append-only byte sequence. It keeps the latest bytes in memory and moves the others to a temporary
/// file, so a small input never creates one.
class SpillBuffer {
public:
    std::int64_t size() const { return m_spool.size() + std::ssize(m_latestBytes); }

    /// Throws InputError if the temporary file cannot be written.
    void append(std::string_view bytes);
    /// Fills `buffer` with the bytes at `offset`, which must all exist. Throws InputError.
    void read(std::int64_t offset, std::span<char> buffer) const;

private:
    Spool m_spool;
    std::string m_latestBytes;
};

} // namespace gclens
