#include "core/refine/Separate.h"

namespace stemma {

Document separate(const RecordingPtr& recording, const Recipe& recipe, const Progress& progress)
{
    const Area area = recipe.area.of(*recording);
    return withSearch(Document(recording),
                      separateRegion(recording, area, recipe.settings, recipe.sounds, progress));
}

Search separateRegion(const RecordingPtr& recording, const Area& area, const Settings& settings,
                      const std::vector<SavedSound>& sounds, const Progress& progress,
                      const RegionPtr& earlier, const std::vector<KeptSound>& kept)
{
    if (sounds.empty()) {
        return {analyseRegion(recording, area, settings, progress, earlier, kept), {}, kept};
    }
    const Search search = searchFor(sounds, recording, area, settings, progress);
    const Region& region = *search.region;
    return {std::make_shared<const Region>(
                Region{region.area, region.offset,
                       withKeptSounds(region.analysis, region.offset, kept, progress.part(1, 1))}),
            search.findings, kept};
}

} // namespace stemma
