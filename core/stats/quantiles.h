#pragma once

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <limits>
#include <span>
#include <vector>

namespace gclens {

/// Returns the element that would be at the zero-based `rank` if `values` were sorted by `projection`.
/// Reorders `values`.
template <std::ranges::random_access_range Values, typename Projection = std::identity>
auto selectByRank(Values&& values, std::size_t rank, Projection projection = {})
{
    const auto position = std::ranges::begin(values) + static_cast<std::ptrdiff_t>(rank);
    std::ranges::nth_element(values, position, {}, projection);
    return *position;
}

/// Returns the element nearest to the `probability` quantile; for an even count, the median is the upper one.
/// Reorders `values`, which must not be empty.
template <std::ranges::random_access_range Values, typename Projection = std::identity>
auto selectQuantile(Values&& values, double probability, Projection projection = {})
{
    const auto rank = std::lround(probability * static_cast<double>(std::ranges::size(values) - 1));
    return selectByRank(values, static_cast<std::size_t>(rank), projection);
}

/// The first of two passes that find exact nearest-rank percentiles of millions of non-negative integers
/// without copying them. It counts values in narrow buckets, which identifies the bucket that contains a
/// rank. The second pass collects that bucket alone, in a PercentileSelector.
class BucketCounts {
public:
    struct RankPosition {
        std::size_t bucket = 0;
        std::size_t rank = 0; ///< Zero-based, within the bucket.
    };

    static std::size_t getBucketIndex(std::int64_t value)
    {
        return std::bit_cast<std::uint32_t>(static_cast<float>(std::max<std::int64_t>(value, 0)))
            >> droppedBitCount;
    }

    void add(std::int64_t value)
    {
        m_min = std::min(m_min, value);
        m_max = std::max(m_max, value);
        ++m_counts[getBucketIndex(value)];
        ++m_totalCount;
    }

    // These require at least one value.
    std::int64_t getMin() const { return m_min; }
    std::int64_t getMax() const { return m_max; }
    RankPosition findPercentilePosition(double percent) const;

private:
    // The high bits of a non-negative float are monotonic in its value. These give 64 buckets per power of
    // two.
    static constexpr unsigned droppedBitCount = 17;

    std::size_t m_totalCount = 0;
    std::int64_t m_min = std::numeric_limits<std::int64_t>::max();
    std::int64_t m_max = 0;
    std::vector<std::uint32_t> m_counts = std::vector<std::uint32_t>(1UZ << (31 - droppedBitCount));
};

/// The second pass: collects the values in some buckets of a BucketCounts.
class PercentileSelector {
public:
    /// `bucket` is that of `value`. `selectedBuckets` must be the same in every call.
    void add(std::int64_t value, std::size_t bucket, std::span<const std::size_t> selectedBuckets)
    {
        for (std::size_t index = 0; index < selectedBuckets.size(); ++index) {
            if (selectedBuckets[index] == bucket) [[unlikely]] {
                m_values.resize(selectedBuckets.size());
                m_values[index].push_back(value);
            }
        }
    }

    /// Returns the value at `rank` within selectedBuckets[index].
    std::int64_t selectValue(std::size_t index, std::size_t rank)
    {
        return selectByRank(m_values[index], rank);
    }

private:
    std::vector<std::vector<std::int64_t>> m_values;
};

} // namespace gclens
