#include "live/perf_data.h"

#include "core/units.h"

#include <fmt/core.h>

#include <bit>
#include <cstring>

namespace gclens::live {
namespace {

constexpr std::size_t perfDataHeaderBytes = 32;
constexpr std::size_t perfEntryHeaderBytes = 20;

/// `bytes` must contain the range.
template <typename Integer>
Integer readPerfInteger(std::string_view bytes, std::size_t offset, std::endian byteOrder)
{
    Integer value = 0;
    std::memcpy(&value, bytes.data() + offset, sizeof value);
    return byteOrder == std::endian::native ? value : std::byteswap(value);
}

std::string_view cutAtNul(std::string_view text)
{
    return text.substr(0, text.find('\0'));
}

} // namespace

std::expected<PerfData, std::string> PerfData::parse(std::string_view bytes)
{
    if (bytes.size() > maxFileBytes)
        return std::unexpected(fmt::format("its size exceeds the limit of {} bytes", maxFileBytes));
    if (bytes.size() < perfDataHeaderBytes || !bytes.starts_with("\xCA\xFE\xC0\xC0"))
        return std::unexpected("it lacks the hsperfdata header");
    if (bytes[5] != 2)
        return std::unexpected(fmt::format("its major version is {}, not 2", int{bytes[5]}));
    const std::endian byteOrder = bytes[4] == 1 ? std::endian::little : std::endian::big;
    const auto readOffset = [byteOrder](std::string_view record, std::size_t offset) -> std::size_t {
        return readPerfInteger<std::uint32_t>(record, offset, byteOrder);
    };

    PerfData data;
    if (bytes[7] == 0) // The JVM is still creating its counters.
        return data;
    std::size_t offset = readOffset(bytes, 24);
    const std::size_t entryCount = readOffset(bytes, 28);
    for (std::size_t index = 0; index < entryCount; ++index) {
        const std::size_t length
            = offset + perfEntryHeaderBytes <= bytes.size() ? readOffset(bytes, offset) : 0;
        if (length < perfEntryHeaderBytes || offset + length > bytes.size())
            return std::unexpected(
                fmt::format("entry {} at offset {} has the invalid length {}", index, offset, length));
        const std::string_view entry = bytes.substr(offset, length);
        const std::size_t nameOffset = readOffset(entry, 4);
        const std::size_t vectorLength = readOffset(entry, 8);
        const std::size_t dataOffset = readOffset(entry, 16);
        const bool isNumber = entry[12] == 'J' && vectorLength == 0;
        if (nameOffset > dataOffset || dataOffset + (isNumber ? sizeof(std::int64_t) : vectorLength) > length)
            return std::unexpected(
                fmt::format("entry {} at offset {} has a name or a value outside it", index, offset));
        std::string name(cutAtNul(entry.substr(nameOffset, dataOffset - nameOffset)));
        if (isNumber)
            data.m_values.emplace(std::move(name),
                                  readPerfInteger<std::int64_t>(entry, dataOffset, byteOrder));
        else if (entry[12] == 'B')
            data.m_values.emplace(std::move(name),
                                  std::string(cutAtNul(entry.substr(dataOffset, vectorLength))));
        offset += length;
    }
    return data;
}

double PerfData::getNumber(std::string_view name) const
{
    const auto entry = m_values.find(name);
    const auto* number = entry == m_values.end() ? nullptr : std::get_if<std::int64_t>(&entry->second);
    return number && *number >= 0 ? static_cast<double>(*number) : unknownValue;
}

std::string_view PerfData::getText(std::string_view name) const
{
    const auto entry = m_values.find(name);
    const auto* text = entry == m_values.end() ? nullptr : std::get_if<std::string>(&entry->second);
    return text ? *text : std::string_view();
}

} // namespace gclens::live
