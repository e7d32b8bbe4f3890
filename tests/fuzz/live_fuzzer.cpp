// Fuzzes what a running JVM supplies: an hsperfdata file, or else its flags and properties.
#include "live/counter_log.h"
#include "live/jvm_settings.h"
#include "logparse/analysis/diagnosis.h"

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer requires this name.
extern "C" int LLVMFuzzerTestOneInput(const char* bytes, std::size_t size)
{
    using namespace gclens;
    const auto data = live::PerfData::parse({bytes, size});
    if (!data) {
        live::formatJvmSettings(live::parseJvmSettings({bytes, size}));
        return 0;
    }
    live::readMainClass(*data);
    live::CounterLog counterLog("fuzz", *data, {});
    Duration uptime = 0s;
    for (const live::PerfData& sample : {*data, live::PerfData(), *data})
        counterLog.addSample(live::readCounterSample(sample, uptime += 10min));
    const GcLog log = counterLog.createSnapshot();
    const LogView view(log);
    diagnose(view, statisticsOf(view), {});
    return 0;
}
