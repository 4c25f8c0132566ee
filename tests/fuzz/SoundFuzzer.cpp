#include "core/refine/pointing/Learning.h"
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
    try {
        separate(scene().recording(),
                 {scene().steps().front().settings(), {}, {openSound(packed(data, size))}});
    } catch (const FileError&) {
        return 0;
    } catch (const SettingsError&) {
        // Its band lies outside the recording's.
        return 0;
    }
    return 0;
}
// NOLINTEND(readability-identifier-naming)
