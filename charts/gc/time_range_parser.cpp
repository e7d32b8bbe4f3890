#include "charts/gc/time_range_parser.h"

#include "logparse/value_parsers.h"

#include <QRegularExpression>
#include <QTime>

namespace gclens {
namespace {

QTime parseTimeOfDay(const QString& text)
{
    return QTime::fromString(text,
                             text.count(u':') == 1 ? QStringLiteral("H:mm") : QStringLiteral("H:mm:ss"));
}

/// Converts `text` to an axis coordinate in the time base of `segment`; the result may be outside
/// `segment.range`. Returns NaN if `text` is not a valid time.
double parseAxisPosition(const TimeAxis& axis, const TimeAxis::Segment& segment, const QString& text,
                         double minX)
{
    const QTime timeOfDay = parseTimeOfDay(text);
    const WallTime date = parseDate(text.toStdString());
    if (!timeOfDay.isValid() && !date.hasValue())
        return axis.usesEventNumbers() ? parseCount(text.toStdString()).toDouble()
                                       : segment.offset + parseDuration(text.toStdString()).toSeconds();
    if (!axis.hasDates())
        throw SelectionError(
            "Cannot locate \"" + text.toStdString()
            + "\": the log has no dates. Enter an uptime such as 90s, or set the JVM start time.");
    if (date.hasValue())
        return axis.computeX(segment, date);
    const double minLocalSeconds = axis.computeDate(segment, minX).getLocalTime().toSeconds();
    const double secondsOfDay = timeOfDay.msecsSinceStartOfDay() / 1000.0;
    const double dayCount = std::ceil((minLocalSeconds - secondsOfDay) / secondsPerDay);
    const Duration localTime = Duration::fromSeconds(dayCount * secondsPerDay)
        + std::chrono::milliseconds(timeOfDay.msecsSinceStartOfDay());
    return axis.computeX(segment, WallTime(localTime, std::nullopt));
}

} // namespace

Interval parseTimeRange(const TimeAxis& axis, const std::string& text)
{
    // A dash separates two times unless it is part of a date or of a UTC offset.
    static const QRegularExpression separator(
        QStringLiteral(R"(\s+(?:to|-)\s+|\s*(?:\.\.|–)\s*|(?<=[a-z])-|^\d+:[\d:]+\K-)"));
    const QStringList endpoints = QString::fromStdString(text).trimmed().split(separator);
    const double resolutionSeconds = endpoints.front().count(u':') == 1 ? 60 : 0;
    for (const TimeAxis::Segment& segment : axis.getSegments()) {
        const double from
            = parseAxisPosition(axis, segment, endpoints.front(), segment.range.from - resolutionSeconds);
        const double to = endpoints.size() == 1 ? from + resolutionSeconds
                                                : parseAxisPosition(axis, segment, endpoints.back(), from);
        if (endpoints.size() > 2 || !(from <= to))
            throw SelectionError("Invalid time or range \"" + text
                                 + "\": expected a value like 07:47, 2027-01-03 07:47, 90s or 35h to 40h.");
        // Use the previous day if the log starts inside that day's occurrence of the range.
        if (endpoints.size() == 2 && parseTimeOfDay(endpoints.front()).isValid()
            && parseTimeOfDay(endpoints.back()).isValid() && to - secondsPerDay > segment.range.from)
            return {from - secondsPerDay, to - secondsPerDay};
        if (from <= segment.range.to && to >= segment.range.from)
            return {from, to};
    }
    throw SelectionError("\"" + text + "\" is outside the time range of the log.");
}

} // namespace gclens
