#include "logparse/model/snapshot.h"

#include "core/formatting.h"

namespace gclens {

std::string formatMemoryUsage(const MemoryUsage& usage)
{
    std::string text;
    for (const auto& [size, suffix] :
         {std::pair(usage.used, " used"), std::pair(usage.committed, " committed"),
          std::pair(usage.maximum, " max")}) {
        if (size.hasValue())
            text += (text.empty() ? "" : ", ") + formatBytes(size) + suffix;
    }
    return text;
}

} // namespace gclens
