#include "core/document/Remix.h"
#include "core/document/project/Project.h"
#include "core/refine/hints/Hinting.h"
#include "tests/fuzz/Scene.h"

using namespace stemma;
using namespace stemma::fuzz;

// NOLINTBEGIN(readability-identifier-naming): libFuzzer's names
extern "C" int LLVMFuzzerInitialize(int* /*argc*/, char*** /*argv*/)
{
    Settings settings = scene().steps().front().settings();
    const Document hinted =
        followHints(withHint(withHint(scene(), {1, {10, 90}, 5, 50}), {9, {100, 190}, 5, 50}));
    saveProject(separate(hinted, {{{20, 300}, 10, 80, {0}}, settings}), scratchPath("seed"));
    addSeeds(scratchPath("seed"), "nmf");
    settings.components.method = Method::Spectral;
    saveProject(separate(scene().recording(), {settings}), scratchPath("seed"));
    addSeeds(scratchPath("seed"), "spectral");
    return 0;
}

/// A project is refused by a FileError, or else it can be heard.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size)
{
    try {
        const Document document = openProject(packed(data, size), scene().recording()->path());
        const AudioBlock sound = renderSources(document, {gainsOfOnly(document, {1})}, {0, 50})[0];
        if (!std::ranges::all_of(sound.cells(), [](float value) { return std::isfinite(value); })) {
            std::abort();
        }
    } catch (const FileError&) {
        return 0;
    }
    return 0;
}
// NOLINTEND(readability-identifier-naming)
