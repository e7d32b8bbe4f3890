#include "tests/support/logs.h"

#include <nlohmann/json.hpp>

#include <random>

namespace gclens {
namespace {

using namespace testing;

/// Applies what log shippers do to lines. The result depends only on the seed.
class TransportSimulator {
public:
    TransportSimulator(std::vector<std::string> lines, unsigned seed)
        : m_lines(std::move(lines))
        , m_engine(seed)
    {
    }

    std::string generateText()
    {
        if (drawIndex(2) == 0)
            reorderBlocks();
        if (drawIndex(2) == 0)
            duplicateLines();
        if (drawIndex(2) == 0) {
            std::ranges::reverse(m_lines);
            m_description += "reversed; ";
        }
        const std::size_t envelopeIndex = drawIndex(5);
        m_description += "envelope " + std::to_string(envelopeIndex);
        std::string text;
        for (const std::string& line : m_lines)
            text += wrapLine(line, envelopeIndex);
        return text;
    }

    const std::string& getDescription() const { return m_description; }
    /// False if a block was cut between lines with equal timestamps or within a multi-line record. Also false
    /// if no GC id before the block shows that it is not a restart.
    bool isOrderDecidable() const { return m_isOrderDecidable; }

private:
    // The standard distributions differ between library versions.
    std::size_t drawIndex(std::size_t count) { return m_engine() % count; }

    /// Whether the line at `index` starts with a timestamp or is the first of an OpenJ9 record.
    bool isBlockBoundary(std::size_t index) const
    {
        return index == 0 || index == m_lines.size()
            || Value(m_lines[index], ContainsRegex("^(\\[?[0-9]|<exclusive-start)"));
    }

    /// Swaps two adjacent blocks. Each starts with a key, because nothing reveals a moved block without one.
    void reorderBlocks()
    {
        std::array<std::ptrdiff_t, 3> offsets{};
        for (std::ptrdiff_t& offset : offsets) {
            std::size_t index = drawIndex(m_lines.size() + 1);
            while (!isBlockBoundary(index))
                --index;
            offset = static_cast<std::ptrdiff_t>(index);
            m_isOrderDecidable &= separatesTimestamps(index);
        }
        std::ranges::sort(offsets);
        m_isOrderDecidable
            &= std::ranges::any_of(m_lines | std::views::take(offsets[0]),
                                   [](const std::string& line) { return line.contains("GC(1)"); });
        std::rotate(m_lines.begin() + offsets[0], m_lines.begin() + offsets[1], m_lines.begin() + offsets[2]);
        m_description += "swapped " + PrintToString(offsets) + "; ";
    }

    bool separatesTimestamps(std::size_t index) const
    {
        const auto getTimestamp = [](const std::string& line) {
            return line.substr(0, std::min(line.find(']'), line.find(": ")));
        };
        return index == 0 || index == m_lines.size()
            || (isBlockBoundary(index - 1)
                && getTimestamp(m_lines[index - 1]) != getTimestamp(m_lines[index]));
    }

    void duplicateLines()
    {
        std::vector<std::string> lines;
        for (const std::string& line : m_lines)
            lines.insert(lines.end(), drawIndex(5) == 0 ? 2 : 1, line);
        m_lines = std::move(lines);
        m_description += "duplicated; ";
    }

    static std::string wrapLine(const std::string& line, std::size_t envelopeIndex)
    {
        switch (envelopeIndex) {
        case 0: return line;
        case 1: return "[pod/orders-1/app] " + line;
        case 2: return "web-1  | " + line;
        case 3: return "level=info msg=" + nlohmann::json(line).dump() + '\n';

        default: return nlohmann::ordered_json{{"log", line}, {"stream", "stdout"}}.dump() + '\n';
        }
    }

    std::vector<std::string> m_lines;
    std::mt19937 m_engine;
    std::string m_description;
    bool m_isOrderDecidable = true;
};

std::vector<std::string> listTimedFixtureLogs()
{
    std::vector<std::string> names = listFixtureLogs();
    std::erase(names, "jdk8-parallel-plain.log"); // It has neither timestamps nor GC ids.
    return names;
}

bool hasOrderWarning(const GcLog& log)
{
    return log.lineCounts.unrecognisedLineCount > 0
        || Value(log.warnings, Contains(Field(&ParseWarning::message, HasSubstr("is ambiguous"))));
}

class OrderingProperty : public TestWithParam<std::string> { };

TEST_P(OrderingProperty, TransportGivesCleanEventsOrWarning)
{
    constexpr unsigned seedCount = 40;
    const std::string text = readFixture(GetParam());
    const std::string expectedFingerprint = analyseText(text).getFingerprint();
    for (unsigned seed = 0; seed < seedCount; ++seed) {
        TransportSimulator simulator(splitLines(text), seed);
        const Analysis analysis = analyseText(simulator.generateText());
        if (!simulator.isOrderDecidable() && hasOrderWarning(analysis.log))
            continue;
        EXPECT_EQ(analysis.getFingerprint(), expectedFingerprint)
            << "seed " << seed << ": " << simulator.getDescription();
    }
}

TEST_P(OrderingProperty, ResentBatchGivesCleanEventsOrWarning)
{
    constexpr unsigned seedCount = 40;
    constexpr std::size_t maxBatchSize = 50;
    const std::string text = readFixture(GetParam());
    const std::string expectedFingerprint = analyseText(text).getFingerprint();
    const std::vector<std::string> lines = splitLines(text);
    for (unsigned seed = 0; seed < seedCount; ++seed) {
        std::mt19937 engine(seed);
        const std::size_t begin = engine() % lines.size();
        const std::size_t end = std::min(lines.size(), begin + 2 + engine() % maxBatchSize);
        const auto joinLines = [](std::span<const std::string> part) {
            return part | std::views::join | std::ranges::to<std::string>();
        };
        const Analysis analysis = analyseText(joinLines(std::span(lines).first(end))
                                              + joinLines(std::span(lines).subspan(begin)));
        EXPECT_TRUE(analysis.getFingerprint() == expectedFingerprint || hasOrderWarning(analysis.log))
            << "lines " << begin + 1 << " to " << end << " were sent twice";
    }
}

TEST_P(OrderingProperty, LateCopyOfBatchGivesCleanEventsOrWarning)
{
    constexpr unsigned seedCount = 40;
    constexpr std::size_t maxLineCount = 30;
    const std::string text = readFixture(GetParam());
    const Analysis clean = analyseText(text);
    const std::vector<std::string> lines = splitLines(text);
    // A copy that starts with the header is taken for an entire file.
    const std::size_t headerLineCount = clean.log.events.getLocation(0).lineNumber - 1;
    for (unsigned seed = 0; seed < seedCount; ++seed) {
        std::mt19937 engine(seed);
        const std::size_t begin = headerLineCount + engine() % (lines.size() - headerLineCount);
        const std::size_t end = std::min(lines.size(), begin + 10 + engine() % maxLineCount);
        const std::size_t copyIndex = std::min(lines.size(), end + 1 + engine() % maxLineCount);
        // Without the first line of a pause, a copy may have no key that shows it.
        if (std::ranges::none_of(clean.view.getPauses(), [&](EventIndex row) {
                const std::size_t lineNumber = clean.log.events.getLocation(row).lineNumber;
                return lineNumber > begin && lineNumber <= end;
            }))
            continue;
        std::vector<std::string> changedLines = lines;
        changedLines.insert_range(changedLines.begin() + static_cast<std::ptrdiff_t>(copyIndex),
                                  std::span(lines).subspan(begin, end - begin));
        const Analysis analysis
            = analyseText(changedLines | std::views::join | std::ranges::to<std::string>());
        EXPECT_TRUE(analysis.getFingerprint() == clean.getFingerprint() || hasOrderWarning(analysis.log))
            << "lines " << begin + 1 << " to " << end << " were sent again after line " << copyIndex;
    }
}

INSTANTIATE_TEST_SUITE_P(Fixtures, OrderingProperty, ValuesIn(listTimedFixtureLogs()), makeTestName);

} // namespace
} // namespace gclens
