#include "core/formatting.h"

#include <fmt/format.h>

#include <QString>
#include <array>

namespace gclens {
namespace {

/// Formats `value` with three significant digits and no trailing zeros after the decimal point.
std::string formatThreeSignificantDigits(double value)
{
    const double magnitude = std::abs(value);
    if (magnitude >= 99.95)
        return fmt::format("{:.0f}", value);
    return magnitude < 0.001 ? "0" : fmt::format("{:.3g}", value);
}

struct CivilTime {
    std::chrono::year_month_day date;
    std::chrono::hh_mm_ss<std::chrono::milliseconds> time;

    explicit CivilTime(WallTime wallTime)
    {
        using namespace std::chrono;
        const sys_time<milliseconds> localTime(
            floor<milliseconds>(nanoseconds(wallTime.getLocalTime().getCount())));
        date = floor<days>(localTime);
        time = hh_mm_ss(localTime - floor<days>(localTime));
    }
};

} // namespace

std::string getUnknownText()
{
    return "unknown";
}

std::string formatBytes(Bytes size)
{
    static constexpr std::array units{"B", "KB", "MB", "GB", "TB", "PB", "EB"};
    if (!size.hasValue())
        return getUnknownText();
    double value = size.toDouble();
    std::size_t unitIndex = 0;
    for (; std::abs(value) >= 1023.5; ++unitIndex)
        value /= 1024;
    return fmt::format("{} {}", formatThreeSignificantDigits(value), units.at(unitIndex));
}

std::string formatKilobytes(Bytes size)
{
    return size.hasValue() ? fmt::format("{}K", size.getCount() / 1024) : getUnknownText();
}

std::string formatRate(double bytesPerSecond)
{
    static constexpr std::pair<double, std::string_view> periods[]
        = {{1, "s"}, {60, "min"}, {3600, "h"}, {86400, "day"}};
    if (std::isnan(bytesPerSecond))
        return getUnknownText();
    for (const auto& [seconds, name] : periods) {
        const Bytes amount = Bytes::fromDouble(bytesPerSecond * seconds);
        if (bytesPerSecond == 0 || std::abs(amount.toDouble()) >= kibibytes(100).toDouble() || name == "day")
            return fmt::format("{}/{}", formatBytes(amount), name);
    }
    return {};
}

std::string formatDuration(Duration duration)
{
    if (!duration.hasValue())
        return getUnknownText();
    const double seconds = duration.toSeconds();
    if (seconds == 0)
        return "0 s";
    if (seconds < 0.0009995)
        return formatThreeSignificantDigits(seconds * 1e6) + " µs";
    if (seconds < 0.9995)
        return formatThreeSignificantDigits(seconds * 1e3) + " ms";
    if (seconds < 119.5)
        return formatThreeSignificantDigits(seconds) + " s";

    const auto formatTwoUnits = [](std::int64_t count, int minorPerMajor, std::string_view majorUnit,
                                   std::string_view minorUnit) {
        return count % minorPerMajor == 0
            ? fmt::format("{} {}", count / minorPerMajor, majorUnit)
            : fmt::format("{} {} {} {}", count / minorPerMajor, majorUnit, count % minorPerMajor, minorUnit);
    };
    if (seconds < 3599.5)
        return formatTwoUnits(std::llround(seconds), 60, "min", "s");
    if (seconds < 48 * 3600)
        return formatTwoUnits(std::llround(seconds / 60), 60, "h", "min");
    return formatTwoUnits(std::llround(seconds / 3600), 24, "days", "h");
}

std::string formatPercent(double ratio)
{
    constexpr int maxDecimalCount = 4;
    if (std::isnan(ratio))
        return getUnknownText();
    const double percent = ratio * 100;
    const double margin = std::min(std::abs(percent), std::abs(100 - percent));
    const int decimalCount
        = margin == 0 ? 0 : std::clamp(static_cast<int>(std::ceil(-std::log10(margin))), 1, maxDecimalCount);
    return fmt::format("{:.{}f} %", percent, decimalCount);
}

std::string formatCount(Count count)
{

    return count.hasValue() ? fmt::to_string(fmt::group_digits(static_cast<std::uint64_t>(count.getCount())))
                            : getUnknownText();
}

std::string formatCount(Count count, std::string_view singular)
{
    return fmt::format("{} {}{}", formatCount(count), singular, count == 1 ? "" : "s");
}

std::string formatDate(WallTime time)
{
    if (!time.hasValue())
        return getUnknownText();
    std::string text = formatIsoDateTime(time).substr(0, std::string_view("2027-01-03T00:26:49").size());
    text[text.find('T')] = ' ';
    return text;
}

std::string formatIsoDateTime(WallTime time)
{
    if (!time.hasValue())
        return getUnknownText();
    const CivilTime civil(time);
    std::string text = "0000-00-00T00:00:00.000+00:00";
    const auto writeDigits = [&text](std::size_t end, auto number) {
        for (auto remainingDigits = static_cast<unsigned>(number); remainingDigits > 0; remainingDigits /= 10)
            text[--end] = static_cast<char>('0' + remainingDigits % 10);
    };
    writeDigits(4, static_cast<int>(civil.date.year()));
    writeDigits(7, civil.date.month());
    writeDigits(10, civil.date.day());
    writeDigits(13, civil.time.hours().count());
    writeDigits(16, civil.time.minutes().count());
    writeDigits(19, civil.time.seconds().count());
    writeDigits(23, civil.time.subseconds().count());
    if (const std::optional<int> offset = time.getOffsetMinutes()) {
        text[23] = *offset < 0 ? '-' : '+';
        writeDigits(26, std::abs(*offset) / 60 % 100);
        writeDigits(29, std::abs(*offset) % 60);
    } else {
        text.resize(23);
    }
    return text;
}

std::string sanitizeText(std::string_view text)
{
    QString decoded = QString::fromUtf8(text.data(), std::ssize(text));
    for (QChar& character : decoded) {
        if ((character.category() == QChar::Other_Control && character != u'\n')
            || character.isNonCharacter())
            character = QChar::ReplacementCharacter;
    }
    return decoded.toStdString();
}

std::string escapeCsvFormula(std::string cell)
{
    if (const std::size_t first = cell.find_first_not_of(' ');
        first != std::string::npos && cell.find_first_of("=+-@") == first)
        cell.insert(cell.begin(), '\'');
    return cell;
}

} // namespace gclens
