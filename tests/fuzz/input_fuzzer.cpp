// Fuzzes decompression, decoding, block splitting and file ordering. A "====" line separates input files.
#include "tests/fuzz/exercise.h"

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer requires this name.
extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size)
{
    using namespace gclens;
    constexpr std::string_view separator = "\n====\n";
    std::vector<Input> inputs;
    for (std::string_view remainingData(data, size); inputs.empty() || !remainingData.empty();) {
        const std::string_view fileContent = remainingData.substr(0, remainingData.find(separator));
        inputs.push_back({"gc.log", std::nullopt, [fileContent] { return makeMemoryStream(fileContent); }});
        remainingData.remove_prefix(std::min(remainingData.size(), fileContent.size() + separator.size()));
    }
    loadAndCheckInvariants(std::move(inputs), 64 + size % 1000);
    return 0;
}
