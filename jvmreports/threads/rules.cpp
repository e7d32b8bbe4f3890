#include "jvmreports/threads/rules.h"

namespace gclens::threads {

void addEvidence(Finding& finding, const ThreadAnalysis& analysis, const ThreadDump& dump,
                 const Thread& thread)
{
    constexpr std::size_t maxEvidenceCount = 8;
    auto itemIndex = static_cast<std::size_t>(&thread - dump.threads.data());
    for (auto earlier = analysis.series.dumps.begin(); earlier->get() != &dump; ++earlier)
        itemIndex += (*earlier)->threads.size();
    // Evidence of one source shares an index, so that its name is printed once.
    const auto sameSource = std::ranges::find(finding.evidence, dump.sourceName, &Evidence::sourceName);
    const bool isNewSource = sameSource == finding.evidence.end();
    if (finding.evidence.size() < maxEvidenceCount && (isNewSource || thread.lineNumber > 0))
        finding.evidence.push_back(
            {dump.sourceName,
             {static_cast<std::uint32_t>(sameSource - finding.evidence.begin()), thread.lineNumber},
             static_cast<std::uint32_t>(itemIndex)});
}

std::string quoteName(const Thread& thread)
{
    constexpr std::size_t maxNameBytes = 200;
    return '"' + getDisplayName(thread).substr(0, maxNameBytes) + '"';
}

std::string formatPosition(const Thread& thread)
{
    const Frame* frame = findApplicationFrame(*thread.stack);
    return frame ? " in " + formatFrame(*frame) : "";
}

void addParagraph(Finding& finding, const std::string& text)
{
    finding.detail += (finding.detail.empty() ? "" : "\n") + text;
}

} // namespace gclens::threads
