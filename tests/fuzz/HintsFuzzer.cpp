#include "core/refine/hints/HintsFile.h"
#include "tests/fuzz/Scene.h"

using namespace stemma;
using namespace stemma::fuzz;

// NOLINTBEGIN(readability-identifier-naming): libFuzzer's names
extern "C" int LLVMFuzzerInitialize(int* /*argc*/, char*** /*argv*/)
{
    if (const char* folder = std::getenv("STEMMA_SEEDS")) {
        writeWhole(
            std::filesystem::path(folder) / "hints",
            R"({"hints": [{"source": "source-2", "start": 0.5, "end": 1, "low": 5, "high": 60},
                                 {"source": "Bird", "start": 1, "end": 2, "kind": "alone"}]})");
    }
    return 0;
}

/// Hints are refused by a FileError, or else they can be applied.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size)
{
    try {
        static_cast<void>(HintsFile(saved(data, size), *scene().recording()).appliedTo(scene()));
    } catch (const FileError&) {
        return 0;
    }
    return 0;
}
// NOLINTEND(readability-identifier-naming)
