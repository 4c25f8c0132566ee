#include "core/base/Memory.h"
#include "core/dsp/Magnitudes.h"
#include "core/dsp/Rows.h"
#include "core/dsp/VectorMath.h"
#include "core/methods/learned/Affinities.h"
#include "core/methods/learned/SourceCount.h"
#include "core/methods/learned/Weights.h"
#include "core/methods/nmf/Fitting.h"
#include "core/methods/points/Atoms.h"
#include "core/methods/points/FeatureGraph.h"
#include "core/methods/points/Section.h"
#include "core/methods/points/SegmentDecomposition.h"

#include <numeric>

namespace stemma {
namespace {

/// The most clusters of the normalised cut. Further sources are branches of them.
constexpr int mostClusters = 32;

/// Clusters that share points attract each other, and those of one section repel each other, or
/// two like voices would be cut into an earlier and a later half. Timbre and pitch count far more.
constexpr float linkWeight = 0.05F;

/// The clusters of one section x those of the next: the share of the first's witnesses in each.
Matrix agreementOf(const Section& section, const Section& next, const Table<Owners>& owners)
{
    Matrix counts(section.pieceWeights.rows(), next.pieceWeights.rows());
    for (const auto& [frame, band, cluster] : section.witnesses) {
        for (const auto& [piece, share] : owners(frame, band).parts()) {
            counts(cluster, piece / next.pieceWeights.columns()) += share;
        }
    }
    return withUnitSum(std::move(counts));
}

Graph graphOf(const std::vector<Section>& sections, const Table<Owners>& owners, const Atoms& atoms)
{
    double total = 1e-20;
    for (const Section& section : sections) {
        const auto cells = section.pieceWeights.cells();
        total = std::accumulate(cells.begin(), cells.end(), total);
    }
    const auto scale = static_cast<float>(1 / total);
    const FeatureScales scales(weights::scales());
    Graph graph{{}, {}, mapped(atoms.affinities(), [&](float chance) {
                    return std::pow(chance, scales.timbreSharpness) + scales.floor;
                })};
    for (auto section = sections.begin(); section != sections.end(); ++section) {
        const Matrix& pieces = section->pieceWeights;
        const auto next = section + 1;
        const bool last = next == sections.end();
        const Matrix agreement = last ? Matrix() : agreementOf(*section, *next, owners);
        const Matrix masses = rowSums(pieces);
        const Matrix nextMasses = last ? Matrix() : rowSums(next->pieceWeights);
        const Index nextNode = graph.nodes() + pieces.rows();
        for (Index cluster = 0; cluster < pieces.rows(); ++cluster) {
            graph.memberships.startRow();
            for (Index atom = 0; atom < pieces.columns(); ++atom) {
                graph.memberships.add(atom, scale * pieces(cluster, atom));
            }
            graph.links.startRow();
            for (Index other = 0; other < cluster; ++other) {
                graph.links.add(nextNode - pieces.rows() + other,
                                -linkWeight * scale / static_cast<float>(pieces.rows() - 1) *
                                    std::min(masses(cluster, 0), masses(other, 0)));
            }
            for (Index other = 0; other < agreement.columns(); ++other) {
                graph.links.add(nextNode + other,
                                linkWeight * scale * agreement(cluster, other) *
                                    std::min(masses(cluster, 0), nextMasses(other, 0)));
            }
        }
    }
    return graph;
}

/// Joins the sections' clusters into those of the whole recording, by a second normalised cut. Its
/// nodes are those clusters in turn, akin by their atoms and by the points that neighbours share.
/// A section that lacks a source has split another, so several of its clusters may join.
Clusters matchSections(const std::vector<Section>& sections, const Table<Owners>& owners,
                       const Atoms& atoms, const CutOptions& options, const Progress& progress)
{
    if (sections.size() > 1) {
        return normalisedCut(graphOf(sections, owners, atoms), options, progress);
    }
    const auto found = static_cast<int>(sections[0].pieceWeights.rows());
    return {options.clusters.value_or(found), sections[0].likelyCount,
            Range{0, found}.indices<int>()};
}

CutOptions cutOptionsOf(const ComponentSettings& settings, std::optional<int> clusters)
{
    CutOptions options{clusters ? std::optional(std::min(*clusters, mostClusters)) : std::nullopt};
    // Even one sound is cut in two, so that the top of its tree is the best split.
    options.fewest = 2;
    options.most = mostLikelySources;
    options.seed = settings.seed;
    if (settings.points.affinity == Affinity::Learned) {
        // Chosen on mixtures of the training clips, and tied to the fitted scales.
        options.tuning = {.tolerance = 0.06, .leastEigenvalue = 0.04};
    }
    return options;
}

/// What grows with the length, and one section. NMF checks its own needs.
double bytesNeeded(Index frames, const Bands& bands, const ComponentSettings& settings)
{
    constexpr double perSection = 60e6;
    const Index activations = settings.count + ComponentSettings().count;
    return perSection +
           static_cast<double>(frames) *
               static_cast<double>(bands.count() * sizeof(Owners) + activations * sizeof(float));
}

/// Replaces the sections' pieces in `owners` with segments of the whole recording's clusters.
Joining joinSections(const std::vector<Section>& sections, const Clusters& clusters,
                     const Atoms& atoms, int count, Table<Owners>& owners)
{
    const Index columns = atoms.affinities().rows();
    Matrix weights(clusters.count, columns);
    auto label = clusters.labels.begin();
    for (const Section& section : sections) {
        for (Index cluster = 0; cluster < section.pieceWeights.rows(); ++cluster) {
            addScaled(weights.row(*label++), section.pieceWeights.row(cluster), 1);
        }
    }
    Joining joining = joinPieces(weights, atoms, count);

    label = clusters.labels.begin();
    for (const Section& section : sections) {
        const auto segmentOf = [&](int piece) {
            return static_cast<std::uint16_t>(
                joining.segmentOfPiece(label[piece / columns], piece % columns));
        };
        for (Index frame = section.frames.begin; frame < section.frames.end; ++frame) {
            for (Owners& point : owners.row(frame)) {
                point = {segmentOf(point.first), segmentOf(point.second), point.secondPart};
            }
        }
        label += section.pieceWeights.rows();
    }
    return joining;
}

/// Each segment's mean spectrum, and its sum in each frame.
Factors factorsOf(const Segments& segments, const Clustering& clustering, const Progress& progress)
{
    const Bands& bands = segments.bands;
    const Index framesPerBlock = 1 + (Index{1} << 18) / bands.count();
    const FrameRange all{0, segments.owners.rows()};
    Matrix activations(all.size(), std::ssize(segments.clusters));
    Table<double> sums(activations.columns(), bands.count(), 1e-15);
    for (Index number = 0; number < all.chunkCount(framesPerBlock); ++number) {
        const FrameRange block = all.chunk(number, framesPerBlock);
        const Matrix magnitudes =
            magnitudeSpectrogram(clustering.recording, clustering.grid, block, block.size(),
                                 {bands}, progress.step(number, all.chunkCount(framesPerBlock)));
        for (Index frame = block.begin; frame < block.end; ++frame) {
            for (Index band = 0; band < bands.count(); ++band) {
                for (const auto& [owner, share] : segments.owners(frame, band).parts()) {
                    const float part = share * magnitudes(frame - block.begin, band);
                    activations(frame, owner) += part;
                    sums(owner, band) += part;
                }
            }
        }
    }
    Matrix spectra(sums.rows(), sums.columns());
    std::ranges::copy(sums.cells(), spectra.cells().begin());
    return {std::move(activations), bands.spread(withUnitSum(std::move(spectra)))};
}

} // namespace

DecompositionPtr segment(const RecordingPtr& recording, const Settings& all,
                         const Progress& progress)
{
    const ComponentSettings& settings = all.components;
    const std::optional<int> clusters = all.cut.sources;
    const FrameGrid grid = settings.grid(recording->rateHz());
    const Index frames = grid.framesOver({0, recording->length()}).size();
    const Bands bands(grid.bins(), settings.bandResolution);
    requireMemory(bytesNeeded(frames, bands, settings), recording->path());
    Timbre timbre = Timbre::ofZones(grid, frames);
    double divergence = 0;
    double nmfSeconds = 0;
    if (settings.usesNmf()) {
        ComponentSettings ofTimbre = settings;
        ofTimbre.count = ComponentSettings().count;
        Fit fitted = decompose(recording, ofTimbre, progress.part(0, 0.12));
        timbre.affinities =
            learnedAffinities(outlinesOf(fitted.components, grid), progress.part(0.12, 0.14));
        timbre.components = std::move(fitted.components);
        divergence = fitted.divergence;
        nmfSeconds = fitted.nmfSeconds;
    }

    const Clustering clustering{
        *recording, grid, bands, timbre, settings.points, cutOptionsOf(settings, clusters)};
    Table<Owners> owners(frames, bands.count());
    const std::vector<Section> sections =
        clusterInSections(clustering, owners, progress.part(0.14, 0.97));
    Matrix cellMakeUp(Atoms::pitchCells, timbre.components.count(), 1e-15F);
    for (const Section& section : sections) {
        addScaled(cellMakeUp.cells(), section.cellMakeUp.cells(), 1);
    }
    const Atoms atoms(timbre, cellMakeUp);
    const Clusters matched =
        matchSections(sections, owners, atoms, clustering.cut, progress.part(0.97, 0.98));
    Joining joining = joinSections(sections, matched, atoms,
                                   std::max(settings.count, clusters.value_or(1)), owners);

    Segments segments{bands, std::move(owners), std::move(joining.clusters),
                      std::move(joining.affinities), matched.likelyCount};
    Components components(factorsOf(segments, clustering, progress.part(0.98, 1)),
                          std::move(joining.balances));
    return std::make_shared<const SegmentDecomposition>(
        Fit{recording, grid, std::move(components), divergence, nmfSeconds}, std::move(segments));
}

} // namespace stemma
