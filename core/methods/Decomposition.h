#pragma once

#include "core/base/SharedCache.h"
#include "core/dsp/Bands.h"
#include "core/dsp/Masking.h"
#include "core/io/files/Archive.h"
#include "core/methods/Box.h"
#include "core/methods/Components.h"
#include "core/methods/Patch.h"
#include "core/methods/Places.h"
#include "core/methods/Scene.h"
#include "core/methods/learned/Weights.h"
#include "core/methods/tree/Linkage.h"

namespace stemma {

/// What to render: components in groups, and how much of each group every output takes.
struct Mix {
    std::vector<int> groupOfComponent;
    Matrix gains; ///< outputs x groups
    /// False for one long pass, which would only push everything else out of the cache.
    bool isWorthKeeping = false;
    /// A group that gets nothing, since the others share out its part.
    std::optional<int> withheld{};
};

/// Gives one group's part of some masks, which are groups x bins, to the others.
void withhold(Matrix& masks, int group);

/// A recording, and the spectrum and activation of each of its components.
struct Fit {
    RecordingPtr recording;
    FrameGrid grid;
    Components components;
    /// The KL cost of the final factors, on magnitudes scaled to a mean of 1.
    double divergence = 0;
    double nmfSeconds = 0;

    Fit with(Components others) const
    {
        return {recording, grid, std::move(others), divergence, nmfSeconds};
    }
    /// The frame nearest to a position.
    Index frameAt(double sample) const;
};

/// A further sound in some frames: its mask, as frames x bands, and its components.
struct AddedSound {
    Matrix mask;
    Factors factors;
};

class Decomposition;
using DecompositionPtr = std::shared_ptr<const Decomposition>;

/// Whatever shares sound out. Every method gives one, and nothing after it asks which that was.
/// The defaults go by the spectra and activations. It may be used from any number of threads.
class Decomposition : public Fit {
public:
    explicit Decomposition(Fit fit) : Fit(std::move(fit)) {}
    Decomposition(const Decomposition&) = delete;
    virtual ~Decomposition() = default;

    /// One block for each output of the mix, with the channels of `sound`, which stands in for the
    /// recording. The groups add up to it, and any split of a range gives the same samples.
    virtual std::vector<AudioBlock> render(const SoundReader& sound, SampleRange range,
                                           const Mix& mix) const;
    /// How far beyond its range render() reads.
    virtual Index contextSamples() const { return grid.windowSamples(); }

    /// Writes each group's share of one frame, into groups x bins.
    virtual void masks(Index frame, std::span<const int> groupOfComponent, Matrix& masks) const;
    /// Writes each group's magnitudes in the same way.
    virtual void model(Index frame, std::span<const int> groupOfComponent, Matrix& models) const;
    /// For each component, the dot product of its model in one frame with a value for each bin
    /// from `firstBin` on.
    virtual std::vector<float> sumsUnder(Index frame, std::span<const float> values,
                                         Index firstBin) const;
    /// Cheap shares for a picture, from the cache if they are there.
    PatchPtr patchFor(const PatchPlace& place) const;

    /// The layer of each component that the network has heard. Others come after them.
    virtual std::span<const Kind> layers() const { return {}; }
    /// If there are any, its components are leaves that stand for theirs.
    virtual std::span<const Scene> scenes() const { return {}; }
    /// About the chance that two components share a source, as components x components.
    virtual Matrix affinities(const Progress& progress) const;
    /// If the method has found clusters of its own, each component's.
    virtual std::span<const int> families() const { return {}; }
    /// Branches that the method knows of, such as each further talker.
    virtual std::span<const Graft> grafts() const { return {}; }
    /// The component that is mains hum, if there is one.
    virtual std::optional<int> humComponent() const { return std::nullopt; }
    /// How much each component counts in Ward's linkage.
    virtual std::vector<double> saliences() const;
    virtual int likelySources(const Matrix& affinities) const;

    /// One with as many components, which contradict the boxes less in these groups. Null if the
    /// method cannot do that.
    virtual DecompositionPtr heldBack(const std::vector<Box>& /*boxes*/, const Bands& /*bands*/,
                                      const std::vector<int>& /*groups*/,
                                      const Progress& /*progress*/) const
    {
        return nullptr;
    }
    /// One with these components: its own, and then those of each sound in these frames.
    virtual DecompositionPtr grown(Components all, std::span<const AddedSound> sounds,
                                   std::span<const Index> frames) const = 0;

    /// What a project has to keep beyond the components, as .npy files by name.
    virtual Archive arrays() const { return {}; }
    /// The weights that its sound depends on.
    virtual WeightIds weightIds() const { return {}; }
    /// About how much memory it holds, without the recording.
    virtual Index bytes() const;

protected:
    virtual PatchPtr makePatch(const PatchPlace& place) const;
    /// Null if render() gives every channel the same masks.
    virtual const Places* places() const { return nullptr; }

private:
    std::uint64_t m_cacheOwner = cache::newOwner();
};

} // namespace stemma
