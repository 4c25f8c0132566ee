#include "core/methods/points/Evidence.h"

#include "core/methods/learned/Weights.h"
#include "core/methods/points/Harmonics.h"
#include "core/methods/points/Links.h"

namespace stemma {

FeatureNetworks FeatureNetworks::builtIn()
{
    return {weights::of(weights::Job::Pitch), weights::of(weights::Job::Harmonic),
            weights::of(weights::Job::Track), weights::of(weights::Job::Link)};
}

Evidence evidenceOf(const Recording& recording, const Points& points, const Timbre& timbre,
                    const PointSettings& settings, const FeatureNetworks& networks,
                    const Progress& progress)
{
    const SparseRows nothing(points.count());
    Evidence evidence{timbre.sharesOf(points), {{}, nothing}, nothing, nothing};
    if (settings.affinity != Affinity::Learned) {
        return evidence;
    }
    if (settings.harmonicity) {
        Voices& voices = evidence.voices;
        voices.tracks =
            pitchTracksOf(pitchChances(recording, points, networks.pitch, progress.part(0, 0.4)));
        voices.shares = HarmonicFeatures(points, voices.tracks, evidence.timbre, timbre.affinities)
                            .shares(networks.harmonic, progress.part(0.4, 0.7));
        voices.makeUp = makeUpOf(voices, points, evidence.timbre, timbre.components.count());
        voices.affinities = trackAffinities(trackPairFeatures(voices, points, timbre.affinities),
                                            std::ssize(voices.tracks), networks.track);
    }
    const LinkFeatures links(points);
    if (settings.continuity) {
        evidence.continuity =
            links.chances(LinkKind::Continuity, networks.link, progress.part(0.7, 0.9));
    }
    if (settings.commonFate) {
        evidence.commonFate =
            links.chances(LinkKind::CommonFate, networks.link, progress.part(0.9, 1));
    }
    return evidence;
}

} // namespace stemma
