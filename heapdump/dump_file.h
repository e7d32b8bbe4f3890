#pragma once

#include "core/io/byte_stream.h"

namespace gclens::heapdump {

/// The uncompressed bytes of a dump, for positional reads from any thread. Copies share the open file.
class DumpFile {
public:
    /// Opens a regular file. Throws InputError.
    explicit DumpFile(const std::string& path);
    /// `readError` states why only `size` bytes could be extracted, or is empty.
    DumpFile(std::string name, std::int64_t size, StreamFactory open, std::string readError = {});

    /// Returns a dump that owns `content`.
    static DumpFile fromMemory(std::string name, std::string content);

    const std::string& getName() const { return m_name; }
    std::uint64_t getSize() const { return m_size; }
    const std::string& getReadError() const { return m_readError; }

    /// Fills `buffer`, which must end within getSize(). Throws InputError, also if the file has shrunk.
    void read(std::uint64_t offset, std::span<char> buffer) const;

private:
    std::string m_name;
    std::uint64_t m_size = 0;
    std::string m_readError;
    std::function<std::size_t(std::uint64_t, std::span<char>)> m_readSome;
};

} // namespace gclens::heapdump
