// Fuzzes all parsers, as each line is matched against every format. The seed corpus selects the format.
#include "tests/fuzz/exercise.h"

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer requires this name.
extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size)
{
    gclens::loadAndCheckInvariants({{"gc.log", std::string(data, size)}}, 4096);
    return 0;
}
