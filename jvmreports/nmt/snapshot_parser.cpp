#include "jvmreports/nmt/snapshot_parser.h"

#include "core/errors.h"
#include "logparse/lexer/cursor.h"

#include <fmt/core.h>

namespace gclens::nmt {
namespace {

/// Parses "98304KB". With scale=1, there is no unit.
bool parseAmount(Cursor& cursor, Bytes& size, Bytes& unit)
{
    std::int64_t count = 0;
    if (!cursor.parseInteger(count))
        return false;
    unit = Bytes(cursor.skipLiteral("KB")       ? 1 << 10
                     : cursor.skipLiteral("MB") ? 1 << 20
                     : cursor.skipLiteral("GB") ? 1 << 30
                                                : 1);
    if (unit == Bytes(1))
        cursor.skipLiteral('B');
    size = unit * static_cast<double>(count);
    return size < Bytes(maxSizeBytes);
}

/// Parses " +99328KB", if it is there.
bool parseChange(Cursor& cursor, Bytes& change, bool& isDiff)
{
    const bool isDecrease = cursor.skipLiteral(" -");
    if (!isDecrease && !cursor.skipLiteral(" +"))
        return true;
    Bytes unit;
    isDiff = true;
    const bool isValid = parseAmount(cursor, change, unit);
    change = isDecrease ? Bytes(0) - change : change;
    return isValid;
}

/// Parses "154624KB +99328KB, committed=154624KB +99328KB".
std::optional<Usage> parseUsage(std::string_view text, Bytes& unit, bool& isDiff)
{
    Cursor cursor(text);
    Usage usage;
    Bytes reservedChange;
    Bytes committedUnit;
    // Different units show that the line is truncated within its last number.
    if (parseAmount(cursor, usage.reserved, unit) && parseChange(cursor, reservedChange, isDiff)
        && cursor.skipLiteral(", committed=") && parseAmount(cursor, usage.committed, committedUnit)
        && committedUnit == unit && parseChange(cursor, usage.committedChange, isDiff))
        return usage;
    return std::nullopt;
}

/// Returns "Java Heap" for any prefix and then "-     Java Heap".
std::string_view findCategoryName(std::string_view text)
{
    constexpr std::size_t maxNameLength = 60;
    const std::size_t dashOffset = text.rfind('-');
    const std::string_view name
        = dashOffset == std::string_view::npos ? "" : trimSpaces(text.substr(dashOffset + 1));
    const bool isName = std::ranges::all_of(name, [](char c) { return isLetter(c) || c == ' '; });
    return isName && name.size() <= maxNameLength ? name : "";
}

Count findPid(std::string_view text)
{
    text = trimSpaces(text);
    if (!text.ends_with(':'))
        return {};
    text.remove_suffix(1);
    const std::string_view word = text.substr(text.find_last_of(" \t") + 1);
    return std::ranges::all_of(word, isDigit) ? findNumberAfter(word, "") : Count();
}

} // namespace

const Category* Snapshot::findCategory(std::string_view name) const
{
    const auto category = std::ranges::find(categories, name, &Category::name);
    return category == categories.end() ? nullptr : &*category;
}

bool Snapshot::isComplete() const
{
    constexpr int maxOmittedUnitCount = 32;
    Bytes sum(0);
    for (const Category& category : categories)
        sum += category.usage.committed;
    // The JVM reads the total and the categories at different times.
    return !categories.empty()
        && total.committed - sum <= unit * maxOmittedUnitCount + total.committed * 0.005;
}

void SnapshotParser::consumeLine(const ReportLine& line)
{
    constexpr std::uint32_t maxLineGap = 3;
    if (line.text.contains(heading)) {
        m_headingLineNumber = line.number;
        m_isInSnapshot = false;
        m_pid = line.number <= m_pidLineNumber + maxLineGap ? m_pid : Count();
    } else if (m_headingLineNumber) {
        Snapshot snapshot{m_sourceName, *m_headingLineNumber, m_pid};
        const auto text = findTextBetween(line.text, "Total: reserved=");
        const auto total = text ? parseUsage(*text, snapshot.unit, snapshot.isDiff) : std::nullopt;
        if (!total)
            return;
        if (m_snapshots.size() == maxSnapshotCount)
            throw InputError(fmt::format("{}: the count of NMT summaries exceeds the limit of {}.",
                                         m_sourceName, maxSnapshotCount));
        snapshot.total = *total;
        m_snapshots.push_back(std::move(snapshot));
        m_headingLineNumber.reset();
        m_isInSnapshot = true;
    } else if (const Count pid = findPid(line.text); pid.hasValue()) {
        m_pid = pid;
        m_pidLineNumber = line.number;
    } else if (m_isInSnapshot) {
        consumeSnapshotLine(line, m_snapshots.back());
    }
}

void SnapshotParser::consumeSnapshotLine(const ReportLine& line, Snapshot& snapshot)
{
    // The allocation sites of `detail` follow the categories.
    m_isInSnapshot = !line.text.contains("[0x");
    for (const std::string_view start : {"(thread #", "(threads #"})
        snapshot.threadCount = snapshot.threadCount.valueOr(findNumberAfter(line.text, start));
    snapshot.classCount = snapshot.classCount.valueOr(findNumberAfter(line.text, "(classes #"));

    constexpr std::string_view usageStart = " (reserved=";
    const std::size_t offset = line.text.find(usageStart);
    if (offset == std::string_view::npos || !line.text.substr(offset).contains(')'))
        return;
    const std::string_view name = findCategoryName(line.text.substr(0, offset));
    Bytes unit;
    const auto usage = parseUsage(line.text.substr(offset + usageStart.size()), unit, snapshot.isDiff);
    if (name.empty() || !usage || snapshot.findCategory(name))
        return;
    if (snapshot.categories.size() == maxCategoryCount)
        throw InputError(fmt::format("{}:{}: the count of NMT categories exceeds the limit of {}.",
                                     m_sourceName, line.number, maxCategoryCount));
    snapshot.categories.push_back({std::string(name), *usage, line.number});
}

} // namespace gclens::nmt
