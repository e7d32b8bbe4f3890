#pragma once

#include "core/diagnosis/report.h"
#include "logparse/log_text.h"

#include <set>

namespace gclens {

/// Quotes the records of events for one report, each at most once.
class EvidenceQuoter {
public:
    EvidenceQuoter(const GcLog& log, const LogText& text)
        : m_log(log)
        , m_text(text)
    {
    }

    bool isQuoted(EventIndex row) const { return m_quotedRows.contains(row); }
    /// If the file has changed, the caption says so.
    Citation quoteEvent(EventIndex row);

private:
    const GcLog& m_log;
    const LogText& m_text;
    std::set<EventIndex> m_quotedRows;
};

} // namespace gclens
