#include "core/methods/calls/Likeness.h"

#include "core/dsp/EigenView.h"
#include "core/dsp/VectorMath.h"

#include <cmath>
#include <ranges>

namespace stemma::calls {
namespace {

constexpr int pictureSide = Lens::rows;
static_assert(Lens::columns == pictureSide);
/// A print's cells as moments x rows, in decibels.
using Picture = Eigen::Array<float, pictureSide, pictureSide, Eigen::RowMajor>;
using Floors = Eigen::Array<float, 1, pictureSide>;
/// Any part of one, on the stack.
using Cells =
    Eigen::Array<float, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor, pictureSide, pictureSide>;

constexpr std::array stretches{1.0, 0.87, 1.15, 0.74, 1.35};
constexpr Index mostColumnsLater = 3;
constexpr Index firstColumn = Lens::callColumns.begin;
constexpr Index callColumns = Lens::callColumns.end - firstColumn;
constexpr float overFloorDb = 4;

/// By how much each cell exceeds both its row's background and a level.
Picture reliefOf(const Picture& levels, const Floors& floors, float leastDb)
{
    return (levels.rowwise() - (floors + overFloorDb).max(leastDb)).max(0);
}

/// Each moment of the result shows an earlier one, and each row a lower one. Edges repeat.
Picture moved(const Picture& picture, double stretch, Index columnsLater, Index rowsHigher)
{
    constexpr double middle = (pictureSide - 1) / 2.0;
    const auto rows = Eigen::Array<Index, pictureSide, 1>::LinSpaced(0, pictureSide - 1);
    const Picture shifted =
        picture(Eigen::all, (rows - rowsHigher).max(0).min(pictureSide - 1).eval());
    Picture result;
    for (Index column = 0; column < pictureSide; ++column) {
        const double from =
            std::clamp(middle + (static_cast<double>(column - columnsLater) - middle) / stretch,
                       0.0, pictureSide - 1.001);
        const auto before = static_cast<Index>(from);
        const auto share = static_cast<float>(from - static_cast<double>(before));
        result.row(column) = (1 - share) * shifted.row(before) + share * shifted.row(before + 1);
    }
    return result;
}

float ratioOf(float part, float whole)
{
    return part / (whole + 1e-3F);
}

float correlationOf(const Cells& first, const Cells& second)
{
    const Cells a = first - first.mean();
    const Cells b = second - second.mean();
    return ratioOf((a * b).sum(), std::sqrt(a.square().sum() * b.square().sum()));
}

/// Where a relief's weight lies: its middle and spread in frequency, its spread and skew in time,
/// its slope, and the logarithm of its size.
using Moments = Eigen::Array<float, 6, 1>;
Moments momentsOf(const Picture& relief)
{
    const Picture weights = relief / (relief.sum() + 1e-6F);
    const Picture rows = Floors::LinSpaced(0, pictureSide - 1).replicate<pictureSide, 1>();
    const float middle = (weights * rows).sum();
    const Picture height = rows - middle;
    const Picture time = rows.transpose() - (weights * rows.transpose()).sum();
    const float timeVariance = (weights * time.square()).sum() + 0.5F;
    const float heightVariance = (weights * height.square()).sum() + 0.5F;
    return {middle,
            std::log(heightVariance) / 2,
            std::log(timeVariance) / 2,
            (weights * time.cube()).sum() / std::pow(timeVariance, 1.5F),
            std::asinh((weights * time * height).sum() / timeVariance),
            std::log(relief.sum() + 1)};
}

} // namespace

struct Specimen::Parts {
    explicit Parts(const Print& source);

    Print print;
    Picture levels;
    Floors floors;
    Picture relief;
    float topDb = 0;   ///< Of what stands out in the box.
    float clearDb = 0; ///< How far the clearest cell there stands over its background.
    std::array<Moments, 2> moments;
    /// The relief in the box at each stretch, with a norm of 1.
    std::vector<Picture> patterns;
};

Specimen::Parts::Parts(const Print& source) : print(source)
{
    using Bytes = Eigen::Array<std::uint8_t, pictureSide, pictureSide, Eigen::RowMajor>;
    levels = Bytes::Map(print.levels.data()).cast<float>() / -Print::stepsPerDb;
    floors = Eigen::Array<std::uint8_t, 1, pictureSide>::Map(print.floors.data()).cast<float>() /
             -Print::stepsPerDb;
    const Range rows = print.lens.callRows().widened(1).intersection({0, pictureSide});
    const auto inBox = [&](const Picture& all) {
        return all.block(firstColumn, rows.begin, callColumns, rows.size());
    };
    const Picture clearances = levels.rowwise() - floors;
    clearDb = inBox(clearances).maxCoeff();
    topDb = inBox((clearances >= std::min(clearDb, 8.0F)).select(levels, -100)).maxCoeff();
    relief = reliefOf(levels, floors, topDb - 22).min(22);
    moments = {momentsOf(reliefOf(levels, floors, topDb - 10).min(10)), momentsOf(relief)};
}

Specimen::Specimen(const Print& print, Role role)
{
    auto parts = std::make_shared<Parts>(print);
    if (role == Role::Example) {
        const Range rows = print.lens.callRows();
        Picture boxed = Picture::Zero();
        boxed.block(firstColumn, rows.begin, callColumns, rows.size()) = 1;
        for (const double stretch : stretches) {
            const Picture pattern = moved(parts->relief * boxed, stretch, 0, 0);
            parts->patterns.emplace_back(pattern / (pattern.matrix().norm() + 1e-6F));
        }
    }
    m_parts = std::move(parts);
}

namespace {

using Parts = Specimen::Parts;

struct Placing {
    Index columnsLater = 0;
    Index rowsHigher = 0;
    std::size_t stretch = 0;
    float fit = -1;
};

/// First at the example's own tempo, and then at the others near the best place.
Placing bestPlacing(const Parts& example, const Parts& call)
{
    constexpr Index margin = (mostColumnsLater + 1) * pictureSide;
    std::array<float, pictureSide * pictureSide + 2 * margin> padded{};
    Picture::Map(&padded[margin]) = call.relief;
    const Index reach = example.print.lens.pitchReach();
    Placing best;
    const auto search = [&](std::size_t stretch, Range columns, Range rows) {
        columns = columns.intersection({-mostColumnsLater, mostColumnsLater + 1});
        rows = rows.intersection({-reach, reach + 1});
        for (Index later = columns.begin; later < columns.end; ++later) {
            for (Index higher = rows.begin; higher < rows.end; ++higher) {
                const float fit =
                    dot({example.patterns[stretch].data(), std::size_t{pictureSide} * pictureSide},
                        std::span(padded).subspan(margin + later * pictureSide + higher));
                best = fit > best.fit ? Placing{later, higher, stretch, fit} : best;
            }
        }
    };
    search(0, {0, 1}, {0, 1});
    search(0, {-pictureSide, pictureSide}, {-pictureSide, pictureSide});
    const Placing plain = best;
    for (std::size_t stretch = 1; stretch < stretches.size(); ++stretch) {
        search(stretch, Range{0, 1}.shifted(plain.columnsLater).widened(2),
               Range{0, 1}.shifted(plain.rowsHigher).widened(1));
    }
    best.fit = ratioOf(best.fit, call.relief.matrix().norm());
    return best;
}

/// The example as it would look in the call's place, at its level and over its background, so that
/// a faint call is not blamed for what a faint call cannot show.
struct Overlay {
    Overlay(const Parts& example, const Parts& call, const Placing& placing) : found(call.levels)
    {
        const double stretch = stretches.at(placing.stretch);
        const auto [later, higher] = std::pair{placing.columnsLater, placing.rowsHigher};
        const Picture weights =
            moved(example.patterns[0], stretch, later, higher).square().square() + 1e-20F;
        expected = moved(example.levels, stretch, later, higher);
        const float gainDb = (weights * (found - expected)).sum() / weights.sum();
        expected += gainDb;
        topDb = example.topDb + gainDb;
        floors = call.floors.max(
            moved(example.floors.replicate<pictureSide, 1>(), 1, 0, higher).row(0) + gainDb);
        const Index half = std::lround(stretch * callColumns / 2);
        columns = Range{pictureSide / 2, pictureSide / 2}.shifted(later).widened(half).intersection(
            {1, pictureSide - 1});
        rows = example.print.lens.callRows().shifted(higher).intersection({1, pictureSide - 1});
    }

    Cells inBox(const Picture& all) const
    {
        return all.block(columns.begin, rows.begin, columns.size(), rows.size());
    }

    /// The loudest so many decibels of the example, and the same levels of the call.
    std::pair<Picture, Picture> reliefs(float rangeDb) const
    {
        return {reliefOf(expected, floors, topDb - rangeDb),
                reliefOf(found, floors, topDb - rangeDb)};
    }

    Picture found;
    Picture expected;
    Floors floors;
    float topDb;
    Range columns;
    Range rows;
};

/// What is missing counts apart from what is extra, which may be another sound's.
void addOverlap(const Overlay& overlay, float rangeDb, std::vector<float>& features)
{
    const auto [expected, found] = overlay.reliefs(rangeDb);
    const Cells wanted = overlay.inBox(expected);
    const Cells there = overlay.inBox(found);
    const float common = wanted.min(there).sum();
    const Picture extra = (found - expected).max(0);
    const auto share = [whole = wanted.sum()](const auto& part) {
        return std::log1p(5 * ratioOf(part.sum(), whole + 1));
    };
    features.append_range(std::array{
        correlationOf(wanted, there), correlationOf(expected, found), ratioOf(common, wanted.sum()),
        ratioOf(common, there.sum()), std::log1p(wanted.sum()),
        share(extra.topRows(overlay.columns.begin)),
        share(extra.bottomRows(pictureSide - overlay.columns.end)),
        share(extra.leftCols(overlay.rows.begin)),
        share(extra.rightCols(pictureSide - overlay.rows.end)), share((expected - found).max(0))});
}

/// Whether each part of the example is there, and whether the edges run the same way.
void addShapes(const Overlay& overlay, std::vector<float>& features)
{
    const auto [expected, found] = overlay.reliefs(22);
    const Cells wanted = overlay.inBox(expected);
    const Cells there = overlay.inBox(found);
    const Cells common = wanted.min(there);
    const float some = wanted.sum() / 50 + 1e-3F;
    for (const bool isOverTime : {true, false}) {
        const auto turned = [&](const Cells& cells) {
            return isOverTime ? cells : Cells(cells.transpose());
        };
        const Cells a = turned(wanted);
        const Cells b = turned(there);
        const Cells both = turned(common);
        const Index count = a.rows();
        features.push_back(correlationOf(a.rowwise().sum(), b.rowwise().sum()));
        features.push_back(correlationOf(a.rowwise().maxCoeff(), b.rowwise().maxCoeff()));
        features.push_back(correlationOf(a.topRows(count - 1) - a.bottomRows(count - 1),
                                         b.topRows(count - 1) - b.bottomRows(count - 1)));
        // With the outline taken away, only the track through the box is left.
        features.push_back(
            correlationOf(a.colwise() - a.rowwise().mean(), b.colwise() - b.rowwise().mean()));
        for (Index part = 0; part < 3; ++part) {
            const Index first = part * count / 3;
            const Index size = (part + 1) * count / 3 - first;
            features.push_back((both.middleRows(first, size).sum() + some) /
                               (a.middleRows(first, size).sum() + some));
        }
    }
}

/// As if each moment of the example could move a little by itself.
void addLooseFit(const Overlay& overlay, std::vector<float>& features)
{
    const auto [expected, found] = overlay.reliefs(16);
    const auto norms = [](const Picture& picture) {
        return picture.square().rowwise().sum().sqrt().eval();
    };
    const auto wanted = norms(expected);
    const auto there = norms(found);
    const Eigen::Matrix<float, pictureSide, pictureSide> products =
        expected.matrix() * found.matrix().transpose();
    std::array<float, 3> sums{};
    for (const Index column : overlay.columns.indices()) {
        float best = 0;
        for (const Index other :
             Range{column - 3, column + 4}.intersection({0, pictureSide}).indices()) {
            best = std::max(best, ratioOf(products(column, other), there[other]));
        }
        Index ridge = 0;
        Index other = 0;
        expected.row(column).maxCoeff(&ridge);
        found.row(column).maxCoeff(&other);
        sums[0] += best;
        sums[1] += ratioOf(products(column, column), there[column]);
        sums[2] += wanted[column] * std::min(static_cast<float>(std::abs(ridge - other)), 6.0F);
    }
    for (const float sum : sums) {
        features.push_back(
            ratioOf(sum, wanted.segment(overlay.columns.begin, overlay.columns.size()).sum()));
    }
}

Cells textureOf(const Parts& parts, Index first, Index count)
{
    using Bytes = Eigen::Array<std::int8_t, Eigen::Dynamic, 1>;
    return Bytes::Map(parts.print.texture.data() + first, count).cast<float>() / 100;
}

float textureDistance(const Parts& example, const Parts& call, Index first, Index count)
{
    return std::sqrt(
        (textureOf(example, first, count) - textureOf(call, first, count)).square().mean());
}

void addTextures(const Parts& example, const Parts& call, std::vector<float>& features)
{
    constexpr Index straight = 8;
    const auto slantsOf = [](const Parts& parts) -> Cells {
        const Cells pairs = textureOf(parts, straight, Print::grains - straight);
        return pairs(Eigen::seq(0, Eigen::last, 2), 0) - pairs(Eigen::seq(1, Eigen::last, 2), 0);
    };
    const Cells wanted = slantsOf(example);
    const Cells there = slantsOf(call);
    const auto plain = [](const Parts& parts) { return textureOf(parts, 0, straight); };
    const auto rhythm = [](const Parts& parts) {
        return textureOf(parts, Print::grains, Print::rhythms);
    };
    features.append_range((plain(call) - plain(example)).eval().reshaped());
    features.append_range(
        std::array{(wanted - there).matrix().norm(), wanted.matrix().norm(), there.matrix().norm(),
                   ratioOf((wanted * there).sum(), wanted.matrix().norm() * there.matrix().norm()),
                   textureDistance(example, call, Print::grains, Print::rhythms),
                   correlationOf(rhythm(example), rhythm(call))});
}

} // namespace

Likeness::Likeness(const Specimen& example, const Specimen& call)
{
    const Parts& wanted = example.parts();
    const Parts& there = call.parts();
    const Lens& lens = wanted.print.lens;
    const Placing placing = bestPlacing(wanted, there);
    columnsLater = placing.columnsLater;
    rowsHigher = placing.rowsHigher;
    stretch = stretches.at(placing.stretch);

    const Overlay overlay(wanted, there, placing);
    const auto rowHeight = static_cast<float>(lens.rowHeight());
    const Moments peakChange = there.moments[0] - wanted.moments[0];
    const auto [expected, found] = overlay.reliefs(22);
    features = {placing.fit,
                correlationOf(expected, found),
                -std::abs(peakChange[0]) * rowHeight,
                -peakChange.tail<5>().abs().sum(),
                -textureDistance(wanted, there, 0, Print::grains),
                static_cast<float>(std::abs(rowsHigher)) * rowHeight,
                static_cast<float>(std::abs(rowsHigher)),
                static_cast<float>(std::abs(columnsLater)),
                static_cast<float>(std::log(stretch)),
                std::log(std::clamp(wanted.clearDb, 3.0F, 50.0F)),
                std::log(std::clamp(there.clearDb, 3.0F, 50.0F)),
                std::clamp(there.topDb - overlay.topDb, -10.0F, 30.0F),
                std::log(rowHeight),
                std::log(std::min(lens.seconds * (lens.highHz - lens.lowHz), 2e4F)),
                static_cast<float>(std::log(lens.contextSeconds() / lens.seconds))};
    for (const float rangeDb : {10.0F, 20.0F, 35.0F}) {
        addOverlap(overlay, rangeDb, features);
    }
    addShapes(overlay, features);
    addLooseFit(overlay, features);
    addTextures(wanted, there, features);
    for (const auto& [own, others] : std::views::zip(wanted.moments, there.moments)) {
        features.append_range((others - own).eval());
        features.append_range(own.tail<5>());
    }
    for (const std::int8_t decibels : there.print.surroundings) {
        features.push_back(std::clamp<float>(decibels, -20, 20));
    }
}

} // namespace stemma::calls
