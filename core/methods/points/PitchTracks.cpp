#include "core/methods/points/PitchTracks.h"

#include "core/base/Parallel.h"

#include <cmath>
#include <numeric>

namespace stemma {
namespace {

constexpr Index mostPerFrame = 4;
/// A frame adds to a track what its chance exceeds this by, so a track can bridge a weak frame.
constexpr float usualChance = 0.09F;
constexpr float leastMerit = 0.35F;
/// In candidates, from one frame to the next.
constexpr Index widestStep = 5;
constexpr float stepCost = 0.02F;
/// No other track may come this many candidates near.
constexpr Index clearance = 2;
/// A longer track would more often pass from one source to another.
constexpr Index longestFrames = 16;

/// The candidates of the best path that is left, by Viterbi's algorithm with a free start and end.
std::pair<Index, std::vector<Index>> bestPath(const Matrix& gains)
{
    Matrix merits = gains;
    Table<Index> before(gains.rows(), gains.columns(), -1);
    for (Index frame = 1; frame < gains.rows(); ++frame) {
        for (Index from = 0; from < gains.columns(); ++from) {
            const float merit = merits(frame - 1, from);
            const Range near =
                Range{from - widestStep, from + widestStep + 1}.intersection({0, gains.columns()});
            for (Index to = near.begin; to < near.end && merit > 0; ++to) {
                const auto step = static_cast<float>(to - from);
                const float total = merit + gains(frame, to) - stepCost * step * step;
                if (total > merits(frame, to)) {
                    merits(frame, to) = total;
                    before(frame, to) = from;
                }
            }
        }
    }
    const auto best = std::ranges::max_element(merits.cells());
    Index frame = (best - merits.cells().begin()) / gains.columns();
    std::vector<Index> path;
    for (Index candidate = (best - merits.cells().begin()) % gains.columns();
         candidate >= 0 && *best >= leastMerit; --frame) {
        path.insert(path.begin(), candidate);
        candidate = before(frame, candidate);
    }
    return {frame + 1, path};
}

/// At the centre of the chances around a candidate.
Pitch pitchAround(std::span<const float> chances, Index candidate)
{
    const Range near = Range{candidate - 1, candidate + 2}.intersection({0, std::ssize(chances)});
    float moment = 0;
    float sum = 1e-20F;
    for (Index other = near.begin; other < near.end; ++other) {
        moment += chances[other] * static_cast<float>(other - candidate);
        sum += chances[other];
    }
    return {(static_cast<float>(candidate) + moment / sum) / PitchFeatures::perOctave,
            chances[candidate]};
}

/// In halves, each time at the least sure frame near the middle.
void addInPieces(const PitchTrack& track, std::vector<PitchTrack>& tracks)
{
    const auto& pitches = track.pitches;
    const Index size = std::ssize(pitches);
    if (size <= longestFrames) {
        tracks.push_back(track);
        return;
    }
    const auto cut = std::ranges::min_element(pitches.begin() + size / 4, pitches.end() - size / 4,
                                              {}, &Pitch::chance);
    addInPieces({track.firstFrame, {pitches.begin(), cut}}, tracks);
    addInPieces({track.firstFrame + (cut - pitches.begin()), {cut, pitches.end()}}, tracks);
}

} // namespace

Pitch PitchTrack::at(Index frame) const
{
    return pitches[std::clamp<Index>(frame - firstFrame, 0, std::ssize(pitches) - 1)];
}

float PitchTrack::slopeAt(Index frame) const
{
    return (at(frame + 1).octaves - at(frame - 1).octaves) / 2;
}

float PitchTrack::meanOctaves() const
{
    float moment = 0;
    for (const Pitch pitch : pitches) {
        moment += pitch.chance * pitch.octaves;
    }
    return moment / (meanChance() * static_cast<float>(pitches.size()));
}

float PitchTrack::meanChance() const
{
    return std::transform_reduce(pitches.begin(), pitches.end(), 1e-9F, std::plus(),
                                 [](Pitch pitch) { return pitch.chance; }) /
           static_cast<float>(pitches.size());
}

float PitchTrack::wobble() const
{
    float sum = 0;
    for (Index frame = firstFrame; frame < frames().end; ++frame) {
        sum += std::abs(slopeAt(frame));
    }
    return sum / static_cast<float>(pitches.size());
}

Matrix pitchChances(const Recording& recording, const Points& points, const Network& network,
                    const Progress& progress)
{
    const PitchFeatures features(recording, points);
    Matrix chances(points.frames().size(), PitchFeatures::candidates);
    parallelFor(
        chances.rows(),
        [&](Index frame) {
            if (!points.nodesIn(frame).empty()) {
                std::ranges::copy(network.chances(features.at(frame)), chances.row(frame).begin());
            }
        },
        progress);
    return chances;
}

std::vector<PitchTrack> pitchTracksOf(const Matrix& chances)
{
    constexpr float barred = -1000;
    Matrix gains = chances;
    std::ranges::for_each(gains.cells(), [](float& gain) { gain -= usualChance; });
    std::vector<int> tracksInFrame(chances.rows());
    std::vector<PitchTrack> tracks;
    while (true) {
        const auto [first, path] = bestPath(gains);
        if (path.empty()) {
            return tracks;
        }
        PitchTrack track{first, {}};
        for (const Index candidate : path) {
            const Index frame = track.frames().end;
            track.pitches.push_back(pitchAround(chances.row(frame), candidate));
            const Index reach = ++tracksInFrame[frame] < mostPerFrame ? clearance : gains.columns();
            const Range near =
                Range{candidate - reach, candidate + reach + 1}.intersection({0, gains.columns()});
            std::ranges::fill(gains.row(frame).subspan(near.begin, near.size()), barred);
        }
        addInPieces(track, tracks);
    }
}

} // namespace stemma
