#include "core/methods/points/Links.h"

#include "core/base/Parallel.h"
#include "core/dsp/Rows.h"
#include "core/methods/points/FeatureRows.h"

#include <cmath>
#include <numeric>

namespace stemma {
namespace {

enum Change : Index { Onset, Offset, Glide, Changes };
constexpr Index envelopeSteps = 16;

/// In steps and bands.
std::vector<Point> offsetsOf(LinkKind kind)
{
    if (kind == LinkKind::Continuity) {
        return {{0, 1}, {1, -1}, {1, 0}, {1, 1}, {2, 0}, {4, 0}, {10, 0}, {20, 0}};
    }
    return {{0, 3}, {0, 7}, {0, 16}, {0, 37}};
}

/// The slope of the ridge through a point, as a share of its frequency for each step.
float glideAt(const Points& points, Point point)
{
    const Index step = points.framesPerStep();
    float mixed = 0;
    float across = 0.5F;
    for (Index band = point.band - 2; band <= point.band + 2; ++band) {
        const float upward =
            points.levelAt(point.frame, band + 1) - points.levelAt(point.frame, band - 1);
        mixed += upward * (points.levelAt(point.frame + step, band) -
                           points.levelAt(point.frame - step, band));
        across += upward * upward;
    }
    const double widthHz =
        static_cast<double>(points.bands().binsOf(point.band).size()) * points.grid().binWidthHz();
    return -mixed / across * static_cast<float>(widthHz) / (points.hzOf(point.band) + 100);
}

} // namespace

LinkFeatures::LinkFeatures(const Points& points)
    : m_points(points), m_changes(points.count(), Changes),
      m_envelopes(points.count(), envelopeSteps)
{
    const Index step = points.framesPerStep();
    for (Index node = 0; node < points.count(); ++node) {
        const auto [frame, band] = points[node];
        const float level = points.levelAt(frame, band);
        m_changes(node, Onset) = level - points.levelAt(frame - 2 * step, band);
        m_changes(node, Offset) = level - points.levelAt(frame + 2 * step, band);
        m_changes(node, Glide) = glideAt(points, points[node]);
        for (Index place = 0; place < envelopeSteps; ++place) {
            m_envelopes(node, place) =
                points.levelAt(frame + (place - envelopeSteps / 2) * step, band);
        }
    }
    m_envelopes = withZeroMean(std::move(m_envelopes));
    for (Index node = 0; node < points.count(); ++node) {
        const auto row = m_envelopes.row(node);
        const float length =
            std::sqrt(std::inner_product(row.begin(), row.end(), row.begin(), 1.0F));
        std::ranges::for_each(row, [length](float& value) { value /= length; });
    }
}

LinkFeatures::Found LinkFeatures::at(Index frame, LinkKind kind) const
{
    const std::vector<Point> offsets = offsetsOf(kind);
    const Range nodes = m_points.nodesIn(frame);
    const Index step = m_points.framesPerStep();
    Found found;
    FeatureRows features;
    for (Index node = nodes.begin; node < nodes.end; ++node) {
        const int band = m_points[node].band;
        for (const auto [steps, bands] : offsets) {
            const int other = m_points.nodeAt(frame + steps * step, band + bands);
            if (other == Points::inaudible) {
                continue;
            }
            found.ends.emplace_back(node, other);
            const float level = m_points.levels()(frame, band);
            const float otherLevel = m_points.levels()(frame + steps * step, band + bands);
            const auto envelope = m_envelopes.row(node);
            features.add({std::sqrt(static_cast<float>(steps)),
                          std::sqrt(static_cast<float>(std::abs(bands))),
                          std::abs(level - otherLevel), level + otherLevel,
                          std::transform_reduce(envelope.begin(), envelope.end(),
                                                m_envelopes.row(other).begin(), 0.0F)});
            for (Index change = 0; change < Changes; ++change) {
                const float first = m_changes(node, change);
                const float second = m_changes(other, change);
                features.add({std::abs(first - second), std::abs(first + second)});
            }
            features.endRow();
        }
    }
    found.features = features.table();
    return found;
}

SparseRows LinkFeatures::chances(LinkKind kind, const Network& network,
                                 const Progress& progress) const
{
    std::vector<std::vector<std::pair<int, int>>> ends(m_points.frames().size());
    std::vector<std::vector<float>> chances(ends.size());
    const auto judge = [&](Index frame) {
        Found found = at(frame, kind);
        ends[frame] = std::move(found.ends);
        chances[frame] = chancesOf(std::move(found.features), network);
    };
    parallelFor(std::ssize(ends), judge, progress);

    SparseRows links;
    for (Index frame = 0; frame < std::ssize(ends); ++frame) {
        const Range nodes = m_points.nodesIn(frame);
        std::size_t link = 0;
        for (Index node = nodes.begin; node < nodes.end; ++node) {
            links.startRow();
            for (; link < ends[frame].size() && ends[frame][link].first == node; ++link) {
                links.add(ends[frame][link].second, chances[frame][link]);
            }
        }
    }
    return links;
}

} // namespace stemma
