#include "core/stats/quantiles.h"

namespace gclens {

BucketCounts::RankPosition BucketCounts::findPercentilePosition(double percent) const
{
    const double rank = std::ceil(percent * static_cast<double>(m_totalCount) / 100);
    RankPosition position{getBucketIndex(m_min),
                          std::clamp(static_cast<std::size_t>(rank), 1UZ, m_totalCount) - 1};
    while (position.rank >= m_counts[position.bucket])
        position.rank -= m_counts[position.bucket++];
    return position;
}

} // namespace gclens
