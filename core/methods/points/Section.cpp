#include "core/methods/points/Section.h"

#include "core/base/Parallel.h"
#include "core/dsp/VectorMath.h"
#include "core/methods/learned/Weights.h"
#include "core/methods/points/Atoms.h"
#include "core/methods/points/FeatureGraph.h"
#include "core/methods/points/FeatureRows.h"
#include "core/methods/points/NeighbourGraph.h"
#include "core/methods/points/SoftMasks.h"
#include "core/methods/spectral/KMeans.h"

#include <atomic>
#include <numeric>
#include <thread>

namespace stemma {
namespace {

/// With its margins. The frames are 7.5 s at the default hop.
constexpr Index mostFrames = 336;
constexpr Index fewestFrames = 16;
constexpr Index mostCells = Index{1} << 19;
constexpr Index witnessCount = 200;

/// The clusters that own each node.
std::vector<Owners> sharedOut(const Clustering& clustering, const Points& points,
                              const Evidence& evidence, const Clusters& clusters)
{
    std::vector<Owners> owners;
    if (!clustering.settings.softMasks || clusters.count == 1) {
        for (const int label : clusters.labels) {
            owners.push_back(Owners::of(label, label, 0));
        }
        return owners;
    }
    Votes votes = votesOn(points, clustering.timbre, evidence, clusters);
    const std::vector<float> chances =
        chancesOf(std::move(votes.features), weights::of(weights::Job::Share));
    for (std::size_t node = 0; node < chances.size(); ++node) {
        const auto [first, second] = votes.claims[node];
        owners.push_back(Owners::of(first, second, 1 - chances[node]));
    }
    return owners;
}

/// Gives each cluster's part of a node to the atom that best explains it.
std::vector<Owners> inPieces(std::vector<Owners> owners, const Points& points, const Timbre& timbre,
                             const Evidence& evidence, const Clusters& clusters)
{
    const Voices& voices = evidence.voices;
    const Index components = timbre.components.count();
    const Matrix ofComponents = leaningsOf(evidence.timbre, components, points, clusters);
    const Matrix ofTracks = leaningsOf(voices.shares, std::ssize(voices.tracks), points, clusters);
    std::vector<Index> cells(voices.tracks.size());
    std::ranges::transform(voices.tracks, cells.begin(), Atoms::cellOf);
    const auto pieceOf = [&](Index node, int cluster) {
        const float unpitched = 1 - voices.shares.rowSum(node);
        std::pair<float, Index> best{-1, 0};
        for (const auto [component, share] : evidence.timbre.row(node)) {
            best =
                std::max(best, {unpitched * share * ofComponents(component, cluster), component});
        }
        for (const auto [track, share] : voices.shares.row(node)) {
            best = std::max(best, {share * ofTracks(track, cluster), components + cells[track]});
        }
        return static_cast<std::uint16_t>(cluster * Atoms::countWith(timbre) + best.second);
    };
    for (Index node = 0; node < points.count(); ++node) {
        owners[node].first = pieceOf(node, owners[node].first);
        owners[node].second = pieceOf(node, owners[node].second);
    }
    return owners;
}

std::vector<Section::Witness> witnessesFrom(Index frame, const Points& points,
                                            const Clusters& clusters)
{
    const Index offset = points.frames().begin;
    const Index first =
        frame < points.frames().end ? points.nodesIn(frame - offset).begin : points.count();
    if (first == points.count()) {
        return {};
    }
    Matrix nodes(points.count() - first, 1);
    std::iota(nodes.cells().begin(), nodes.cells().end(), static_cast<float>(first));
    const Matrix drawn =
        sampleByWeight(nodes, std::span(points.weights()).subspan(first), witnessCount);
    std::vector<Section::Witness> witnesses;
    for (const float number : drawn.cells()) {
        const auto node = static_cast<Index>(number);
        witnesses.push_back(
            {offset + points[node].frame, points[node].band, clusters.labels[node]});
    }
    return witnesses;
}

Section clusterSection(const Clustering& clustering, FrameRange frames, FrameRange withMargins,
                       Table<Owners>& owners, const Progress& progress)
{
    const Timbre& timbre = clustering.timbre;
    const Points points(clustering.recording, clustering.grid, clustering.bands, withMargins);
    Section section{frames, 1, Matrix(1, Atoms::countWith(timbre)),
                    Matrix(Atoms::pitchCells, timbre.components.count())};
    if (points.count() == 0) {
        return section;
    }
    const Evidence evidence = evidenceOf(clustering.recording, points, timbre, clustering.settings,
                                         FeatureNetworks::builtIn(), progress.part(0, 0.45));
    const Clusters clusters = normalisedCut(
        clustering.settings.affinity == Affinity::Learned
            ? featureGraphOf(points, timbre, evidence, FeatureScales(weights::scales()))
            : neighbourGraphOf(points),
        clustering.cut, progress.part(0.45, 0.8));
    const std::vector<Owners> pieces = inPieces(sharedOut(clustering, points, evidence, clusters),
                                                points, timbre, evidence, clusters);
    progress.report(1);

    const auto total = static_cast<float>(points.totalWeight());
    section.likelyCount = clusters.likelyCount;
    section.pieceWeights = Matrix(clusters.count, Atoms::countWith(timbre));
    const Table<int> nearest = points.nearestNodes();
    for (Index frame = frames.begin; frame < frames.end; ++frame) {
        std::ranges::transform(nearest.row(frame - withMargins.begin), owners.row(frame).begin(),
                               [&](int node) { return pieces[node]; });
        const Range nodes = points.nodesIn(frame - withMargins.begin);
        for (Index node = nodes.begin; node < nodes.end; ++node) {
            for (const auto& [piece, share] : pieces[node].parts()) {
                section.pieceWeights.cells()[piece] += total * points.weights()[node] * share;
            }
        }
    }
    for (Index track = 0; track < evidence.voices.makeUp.rows(); ++track) {
        addScaled(section.cellMakeUp.row(Atoms::cellOf(evidence.voices.tracks[track])),
                  evidence.voices.makeUp.row(track), total);
    }
    section.witnesses = witnessesFrom(frames.end, points, clusters);
    return section;
}

/// A parallel loop over long tasks that have loops of their own, and that all stop soon after one
/// fails or the work is cancelled. No exception leaves a task, since that would end the others'
/// inner loops early without telling them.
void runTogether(Index count, const std::function<void(Index, const Progress&)>& task,
                 const Progress& progress)
{
    const auto caller = std::this_thread::get_id();
    std::atomic<bool> stopped = false;
    std::atomic<Index> done = 0;
    std::exception_ptr failure;
    double shown = 0;
    const Progress inner([&](double fraction) {
        if (std::this_thread::get_id() == caller) {
            shown = std::max(shown,
                             (static_cast<double>(done) + fraction) / static_cast<double>(count));
            progress.report(shown);
        }
        return !stopped;
    });
    parallelFor(count, [&](Index index) {
        try {
            if (!stopped) {
                task(index, inner);
                ++done;
            }
        } catch (...) {
            if (!stopped.exchange(true)) {
                failure = std::current_exception();
            }
        }
    });
    if (failure) {
        std::rethrow_exception(failure);
    }
}

} // namespace

std::vector<Section> clusterInSections(const Clustering& clustering, Table<Owners>& owners,
                                       const Progress& progress)
{
    const FrameRange all{0, owners.rows()};
    const Index longest = std::clamp(mostCells / owners.columns(), fewestFrames, mostFrames);
    const Index margin = longest / 8;
    const Index count = all.size() <= longest ? 1 : all.chunkCount(longest - 2 * margin);
    std::vector<Section> sections(count);
    const auto clusterOne = [&](Index number, const Progress& inner) {
        const FrameRange frames{all.end * number / count, all.end * (number + 1) / count};
        sections[number] = clusterSection(clustering, frames,
                                          all.intersection(frames.widened(margin)), owners, inner);
    };
    runTogether(count, clusterOne, progress);
    return sections;
}

} // namespace stemma
