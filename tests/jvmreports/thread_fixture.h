#pragma once

#include "jvmreports/threads/analysis.h"
#include "jvmreports/threads/parse.h"
#include "logparse/load.h"
#include "tests/support/thread_dumps.h"

#include <gmock/gmock.h>

namespace gclens::threads {

using namespace test;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

inline std::vector<ThreadAnalysisPtr> analyseJvms(const std::string& text)
{
    const StreamPtr content = makeMemoryStream(text);
    constexpr std::size_t maxTextBytes = 1 << 20;
    const std::string decodedText
        = isDumpFileHeader(text) ? text : readText(*decodeEnvelope(*content), maxTextBytes);
    return analyseThreadDumps(parseThreadDumpText(decodedText, "dump.txt"));
}

/// Throws unless `text` has the dumps of exactly one JVM.
inline ThreadAnalysisPtr analyseText(const std::string& text)
{
    const std::vector<ThreadAnalysisPtr> analyses = analyseJvms(text);
    if (analyses.size() != 1)
        throw std::runtime_error(fmt::format("expected 1 JVM, found {}", analyses.size()));
    return analyses.front();
}

/// Returns "name STATE method method | relation lock" for each thread.
inline std::vector<std::string> describeThreads(const ThreadDump& dump)
{
    std::vector<std::string> descriptions;
    for (const Thread& thread : dump.threads) {
        std::string& text
            = descriptions.emplace_back(fmt::format("{} {}", thread.name, toString(thread.state)));
        for (const Frame* frame : thread.stack->frames)
            text += fmt::format(" {}", frame->method);
        for (const LockUse& use : thread.locks)
            text += fmt::format(" | {} {}", toString(use.relation), describeLock(use));
    }
    return descriptions;
}

/// Returns "id severity" for each finding.
inline std::vector<std::string> listFindings(const ThreadAnalysisPtr& analysis)
{
    std::vector<std::string> findings;
    for (const Finding& finding : analysis->diagnosis.findings)
        findings.push_back(fmt::format("{} {}", finding.id, toString(finding.severity)));
    return findings;
}

} // namespace gclens::threads
