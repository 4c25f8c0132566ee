#include "core/refine/sounds/Learning.h"
#include "tests/fuzz/Scene.h"

using namespace stemma;
using namespace stemma::fuzz;

// NOLINTBEGIN(readability-identifier-naming): libFuzzer's names
extern "C" int LLVMFuzzerInitialize(int* /*argc*/, char*** /*argv*/)
{
    saveSourceAsSound(scene(), 1, scratchPath("seed"));
    addSeeds(scratchPath("seed"), "sound");
    return 0;
}

/// A sound is refused by a FileError, or else it can be looked for.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size)
{
    const Region& region = *scene().steps().front().region();
    try {
        searchFor({openSound(packed(data, size))}, scene().recording(), region.area,
                  region.analysis->settings);
    } catch (const FileError&) {
        return 0;
    } catch (const SettingsError&) {
        // Its band lies outside the recording's.
        return 0;
    }
    return 0;
}
// NOLINTEND(readability-identifier-naming)
