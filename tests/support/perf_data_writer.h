#pragma once

#include <bit>
#include <cstdint>
#include <map>
#include <string>
#include <variant>

namespace gclens {

using PerfCounters = std::map<std::string, std::variant<std::int64_t, std::string>>;

/// Returns the bytes of an hsperfdata file.
inline std::string writePerfData(const PerfCounters& counters, std::endian byteOrder = std::endian::little)
{
    const auto encode = [byteOrder](std::uint64_t value, std::size_t size) {
        std::string bytes;
        for (std::size_t index = 0; index < size; ++index)
            bytes += static_cast<char>(value
                                       >> 8 * (byteOrder == std::endian::little ? index : size - 1 - index));
        return bytes;
    };
    std::string file = "\xCA\xFE\xC0\xC0" + encode(byteOrder == std::endian::little ? 1 : 0, 1) + encode(2, 1)
        + encode(0, 1) + encode(1, 1) + std::string(16, '\0') + encode(32, 4) + encode(counters.size(), 4);
    for (const auto& [name, value] : counters) {
        const auto* text = std::get_if<std::string>(&value);
        const std::string data
            = text ? *text + '\0' : encode(static_cast<std::uint64_t>(std::get<0>(value)), 8);
        const std::size_t dataOffset = 20 + name.size() + 1;
        for (const std::string& field :
             {encode(dataOffset + data.size(), 4), encode(20, 4), encode(text ? data.size() : 0, 4),
              encode(text ? 'B' : 'J', 1), encode(0, 3), encode(dataOffset, 4), name + '\0', data})
            file += field;
    }
    return file;
}

} // namespace gclens
