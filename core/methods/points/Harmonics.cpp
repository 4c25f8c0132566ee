#include "core/methods/points/Harmonics.h"

#include "core/base/Parallel.h"
#include "core/dsp/Rows.h"
#include "core/methods/points/FeatureRows.h"

#include <cmath>
#include <numeric>

namespace stemma {
namespace {

/// The harmonic that is nearest to a frequency.
struct Harmonic {
    Harmonic(float frequencyHz, float pitchHz)
        : number(std::max(1.0F, std::round(frequencyHz / pitchHz))), hz(number * pitchHz),
          missHz(std::abs(frequencyHz - hz))
    {
    }

    /// From 1 on it to 0 beside it. Higher ones are wider, since no pitch is exact or steady.
    float nearness() const
    {
        const float miss = missHz / (16 + 0.008F * hz);
        return 1 / (1 + miss * miss * miss * miss);
    }

    float number;
    float hz;
    float missHz;
};

float dot(std::span<const SparseRows::Entry> sparse, std::span<const float> dense)
{
    float sum = 0;
    for (const auto [column, value] : sparse) {
        sum += value * dense[column];
    }
    return sum;
}

} // namespace

HarmonicFeatures::HarmonicFeatures(const Points& points, const std::vector<PitchTrack>& tracks,
                                   const SparseRows& timbre, const Matrix& affinities)
    : m_points(points), m_tracks(tracks), m_timbre(timbre), m_tracksInFrame(points.frames().size())
{
    Matrix on(std::ssize(tracks), affinities.rows());
    Matrix all(on.rows(), on.columns(), 1e-9F);
    for (int number = 0; number < on.rows(); ++number) {
        const PitchTrack& track = tracks[number];
        m_traits.push_back({track.meanChance(), std::log(static_cast<float>(track.pitches.size())),
                            std::log(track.wobble() + 1e-3F)});
        for (Index frame = track.firstFrame; frame < track.frames().end; ++frame) {
            m_tracksInFrame[frame].push_back(number);
            const float pitchHz = track.at(frame).hz();
            const Range nodes = points.nodesIn(frame);
            for (Index node = nodes.begin; node < nodes.end; ++node) {
                const float nearness = Harmonic(points.hzOf(points[node].band), pitchHz).nearness();
                for (const auto [component, share] : timbre.row(node)) {
                    all(number, component) += points.weights()[node] * share;
                    on(number, component) += points.weights()[node] * share * nearness;
                }
            }
        }
    }
    m_onHarmonics = combined(on, all, std::divides());
    m_kinship = product(withUnitSum(combined(on, m_onHarmonics, std::multiplies())), affinities);
}

HarmonicFeatures::TrackFeatures HarmonicFeatures::featuresOf(Index node, int track) const
{
    const Point point = m_points[node];
    const PitchTrack& path = m_tracks[track];
    const Pitch pitch = path.at(point.frame);
    const float pitchHz = pitch.hz();
    const Harmonic harmonic(m_points.hzOf(point.band), pitchHz);
    const float level = m_points.levels()(point.frame, point.band);
    const auto levelAt = [&](float harmonics) {
        return m_points.levels()(point.frame, m_points.bandAt(harmonic.hz + harmonics * pitchHz)) -
               level;
    };
    // Where the same harmonic lies a little earlier or later, a rival may have left it bare.
    const auto levelThen = [&](Index steps) {
        const Index frame = point.frame + steps * m_points.framesPerStep();
        return m_points.levelAt(frame, m_points.bandAt(harmonic.number * path.at(frame).hz())) -
               level;
    };
    return {pitch.chance * (0.1F + harmonic.nearness()),
            pitch.chance,
            pitch.octaves,
            std::min(harmonic.missHz, 100.0F),
            std::min(harmonic.missHz / pitchHz, 1.0F),
            std::log(harmonic.number),
            std::log1p(harmonic.hz * std::abs(path.slopeAt(point.frame)) / 10),
            levelAt(0),
            levelAt(-1),
            levelAt(1),
            (levelAt(-0.5F) + levelAt(0.5F)) / 2,
            levelAt(1 - harmonic.number),
            levelThen(-2),
            levelThen(2),
            dot(m_timbre.row(node), m_onHarmonics.row(track)),
            dot(m_timbre.row(node), m_kinship.row(track)),
            m_traits[track][0],
            m_traits[track][1],
            m_traits[track][2]};
}

Matrix HarmonicFeatures::at(Index frame) const
{
    const std::vector<int>& tracks = tracksIn(frame);
    const Range nodes = m_points.nodesIn(frame);
    const Index step = m_points.framesPerStep();
    constexpr Index featuresPerPoint = 6;
    Matrix table(nodes.size() * std::ssize(tracks), featuresPerPoint + 2 * featuresPerTrack);
    auto next = table.cells().begin();
    // The last stays zero, and is the rival of a track that has none.
    std::vector<TrackFeatures> ofTrack(tracks.size() + 1);
    for (Index node = nodes.begin; node < nodes.end; ++node) {
        const Index band = m_points[node].band;
        const float level = m_points.levels()(frame, band);
        const std::array<float, featuresPerPoint> ofPoint{
            level,
            std::log(m_points.hzOf(band) + 30),
            m_points.levelAt(frame - step, band) - level,
            m_points.levelAt(frame + step, band) - level,
            (m_points.levelAt(frame, band - 1) + m_points.levelAt(frame, band + 1)) / 2 - level,
            static_cast<float>(tracks.size())};
        std::ranges::transform(tracks, ofTrack.begin(),
                               [&](int track) { return featuresOf(node, track); });
        for (std::size_t own = 0; own < tracks.size(); ++own) {
            std::size_t rival = tracks.size();
            for (std::size_t other = 0; other < tracks.size(); ++other) {
                rival = other != own && ofTrack[other][0] > ofTrack[rival][0] ? other : rival;
            }
            next = std::ranges::copy(ofPoint, next).out;
            next = std::ranges::copy(ofTrack[own], next).out;
            next = std::ranges::copy(ofTrack[rival], next).out;
        }
    }
    return table;
}

SparseRows HarmonicFeatures::shares(const Network& network, const Progress& progress) const
{
    constexpr float leastShare = 0.02F;
    std::vector<std::vector<float>> chances(m_tracksInFrame.size());
    parallelFor(
        std::ssize(chances), [&](Index frame) { chances[frame] = chancesOf(at(frame), network); },
        progress);
    SparseRows shares;
    for (Index node = 0; node < m_points.count(); ++node) {
        const Index frame = m_points[node].frame;
        const std::vector<int>& tracks = tracksIn(frame);
        const auto own =
            std::span(chances[frame])
                .subspan((node - m_points.nodesIn(frame).begin) * tracks.size(), tracks.size());
        const float sum = std::max(1.0F, std::accumulate(own.begin(), own.end(), 0.0F));
        shares.startRow();
        for (std::size_t place = 0; place < own.size(); ++place) {
            if (own[place] > leastShare) {
                shares.add(tracks[place], own[place] / sum);
            }
        }
    }
    return shares;
}

} // namespace stemma
