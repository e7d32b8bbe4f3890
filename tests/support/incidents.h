#pragma once

#include "tests/support/hprof_writer.h"
#include "tests/support/jfr_writer.h"

#include <fmt/core.h>

// The artifacts of a JVM that started at 2027-01-03 07:00:00 UTC, as those of writeThreadDump() do.
namespace gclens::test {

constexpr std::int64_t incidentStartMs = 1'798'959'600'000;

/// A Full GC every 10 s for 10 minutes, in a heap of 12 MB. The live set changes linearly to 9 MB.
inline std::string writeDatedGcLog(double firstLiveMb, int startDay = 3, int durationMs = 20)
{
    std::string text;
    for (int second = 10; second <= 600; second += 10) {
        const double liveMb = firstLiveMb + (9 - firstLiveMb) * second / 600;
        text += fmt::format("2027-01-{:02}T07:{:02}:{:02}.000+0000: {}.000: [Full GC (Ergonomics)  "
                            "11264K->{:.0f}K(12288K), 0.{:03}0000 secs]\n",
                            startDay, second / 60, second % 60, second, liveMb * 1024, durationMs);
    }
    return text;
}

/// Returns the bytes of `writer`, dated at the uptime `second`.
inline std::string writeDatedDump(const HprofWriter& writer, std::int64_t second = 601)
{
    constexpr std::size_t timeOffset = 23;
    return writer.writeDump().replace(
        timeOffset, 8,
        HprofWriter::encodeInteger(static_cast<std::uint64_t>(incidentStartMs + 1000 * second), 8));
}

/// Most samples are garbage from Page.render. OrderService.place allocates the objects of writeOrderLeak().
inline std::string writeOrderRecording()
{
    JfrWriter writer(0, 600'000, incidentStartMs);
    for (int index = 0; index < 50; ++index)
        writer.addAllocationSample(
            1000.0 * index,
            index % 10 == 0 ? "shop.OrderService.place;shop.Order.<init>" : "shop.Page.render", 1000);
    return writer.writeChunk();
}

} // namespace gclens::test
