#pragma once

#include "core/document/Document.h"
#include "core/io/audio/Area.h"
#include "core/refine/kept/KeptSounds.h"

namespace stemma {

/// How to separate a recording, whichever it is.
struct Recipe {
    Settings settings = {};
    AreaRequest area = {};
    /// Each that is looked for gets a source of its name.
    std::vector<SavedSound> sounds = {};
};

/// The whole analysis, as a new document of one step and a search for each sound. Runs on all
/// threads. Throws SettingsError, FileError if memory is short, or Cancelled.
Document separate(const RecordingPtr& recording, const Recipe& recipe = {},
                  const Progress& progress = {});

/// What a step is asked to do.
struct Request {
    Area area;
    Settings settings = {};
    /// If there are any, it takes only their sound. Otherwise it takes all that is not muted.
    std::vector<int> components = {};
    /// The step to do again, with its intake, its hints and its pinned sources. A plain request for
    /// the area of the highest step, or for the whole file a second time, does that by itself.
    std::optional<StepId> redone = {};

    /// To do a step again as it was. For a search, there is Step::askAgain().
    static Request toRedo(const Step& step) { return {step.area(), step.settings(), {}, step.id}; }
    /// To take some components' own sound into more and finer ones, over a step's area.
    static Request toTakeApart(const Step& step, const std::vector<int>& components);
};

/// What an analysis found, which can be spliced into the document as that is later.
struct Separation {
    Request request;
    Intake intake;
    RegionPtr region;
    std::vector<KeptSound> kept{}; ///< The region's last components are theirs.
};

/// The slow part. It takes over whatever still holds from `earlier`, which is of the same request
/// and a document that has been edited since. Throws as separate() does.
Separation separationOf(const Document& document, Request request, const Progress& progress = {},
                        const std::optional<Separation>& earlier = {});

/// Makes a step of it, and splices that in. The step's id is then that of `request.redone`, or else
/// the document's freeStepId(). A step that has been removed meanwhile does not come back.
[[nodiscard]] Document withSeparation(const Document& document, const Separation& separation);

/// Both, and it follows the hints of a step that is redone.
[[nodiscard]] Document separate(const Document& document, const Request& request,
                                const Progress& progress = {});

} // namespace stemma
