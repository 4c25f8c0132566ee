#include "core/output/display/Shares.h"

#include "core/dsp/VectorMath.h"

namespace stemma {
namespace {

/// The indices from 0 to `count` for which `inside` holds. They are consecutive.
template <typename Inside>
Range indicesWhere(int count, Inside inside)
{
    Range found;
    for (int index = 0; index < count; ++index) {
        if (inside(index)) {
            found = {found.empty() ? index : found.begin, index + 1};
        }
    }
    return found;
}

/// Under any sound that shows, so the rest owns just the points that no step covers.
constexpr float faint = 1e-11F;

/// At some points, the sum of the squares of the groups that count.
std::vector<double> powersOf(const Matrix& amplitudes, Range points,
                             const std::function<bool(Index)>& counts)
{
    std::vector<double> powers(amplitudes.columns());
    for (Index group = 0; group < amplitudes.rows(); ++group) {
        for (Index point = counts(group) ? points.begin : points.end; point < points.end; ++point) {
            powers[point] += double{amplitudes(group, point)} * amplitudes(group, point);
        }
    }
    return powers;
}

} // namespace

std::vector<std::vector<bool>> takenParts(const Document& document)
{
    std::vector<std::vector<bool>> taken;
    for (const Step* step : document.stack()) {
        taken.emplace_back();
        for (const Step* other : document.stack()) {
            for (NodeId leaf = 0; leaf < std::ssize(other->leaves); ++leaf) {
                taken.back().push_back(
                    step->intake.takes(other < step ? other->ownerOf(leaf) : restId));
            }
        }
        taken.back().push_back(step->intake.takes(restId));
    }
    taken.emplace_back();
    for (const Step* step : document.stack()) {
        for (const Leaf& leaf : step->leaves) {
            taken.back().push_back(leaf.pointed != 0);
        }
    }
    taken.back().push_back(false);
    return taken;
}

ComponentShares::ComponentShares(const Document& document, const Viewport& viewport)
    : m_kindOfPart(document.components().size() + 1)
{
    Index firstPart = 0;
    for (const Step* step : document.stack()) {
        const Area& area = step->area();
        PatchPlace place{viewport,
                         indicesWhere(viewport.columns,
                                      [&](int column) {
                                          return viewport.sampleAt(column + 1) >
                                                     static_cast<double>(area.samples.begin) &&
                                                 viewport.sampleAt(column) <
                                                     static_cast<double>(area.samples.end);
                                      }),
                         indicesWhere(viewport.rows, [&](int row) {
                             return viewport.hzAt(row) > area.lowHz &&
                                    viewport.hzAt(row + 1) < area.highHz;
                         })};
        place.viewport.firstSample -= static_cast<double>(step->region()->offset);
        place.viewport.endSample -= static_cast<double>(step->region()->offset);
        m_sheets.push_back({place.columns.empty() ? nullptr : step->decomposition().patchFor(place),
                            place,
                            firstPart,
                            step->search.has_value(),
                            {}});
        firstPart += std::ssize(step->leaves);
    }
    const std::vector<std::vector<bool>> taken = takenParts(document);
    std::map<std::vector<bool>, int> kinds;
    for (std::size_t part = 0; part < m_kindOfPart.size(); ++part) {
        std::vector<bool> takers;
        for (std::size_t sheet = 0; sheet < m_sheets.size(); ++sheet) {
            takers.push_back(m_sheets[sheet].patch && taken[sheet][part]);
        }
        takers.push_back(taken.back()[part]);
        const auto [kind, isNew] = kinds.emplace(takers, kinds.size());
        m_kindOfPart[part] = kind->second;
        m_isDisplacedKind.resize(kinds.size(), takers.back());
        for (std::size_t sheet = 0; isNew && sheet < m_sheets.size(); ++sheet) {
            m_sheets[sheet].takesKind.push_back(takers[sheet]);
        }
    }
}

void ComponentShares::column(int column, std::span<const int> groupOfPart, Matrix& amplitudes) const
{
    std::ranges::fill(amplitudes.cells(), 0.0F);
    std::ranges::fill(amplitudes.row(groupOfPart.back()), faint);
    const auto isThere = [column](const Sheet& sheet) {
        return sheet.place.columns.contains(column);
    };
    const auto first = std::ranges::find_if(m_sheets, isThere);
    if (std::ranges::count_if(m_sheets, isThere) > 1 ||
        (first != m_sheets.end() && first->isSearch)) {
        stackUp(column, groupOfPart, amplitudes);
    } else if (first != m_sheets.end() && first->takesKind[m_kindOfPart.back()]) {
        first->patch->addTo(amplitudes, column, groupOfPart.subspan(first->firstPart));
    }
}

void ComponentShares::stackUp(int column, std::span<const int> groupOfPart,
                              Matrix& amplitudes) const
{
    const auto kinds = static_cast<int>(m_sheets.front().takesKind.size());
    std::vector<int> finer(groupOfPart.size());
    std::ranges::transform(groupOfPart, m_kindOfPart, finer.begin(),
                           [=](int group, int kind) { return group * kinds + kind; });
    Matrix all(amplitudes.rows() * kinds, amplitudes.columns());
    std::ranges::fill(all.row(finer.back()), 1.0F);
    for (const Sheet& sheet : m_sheets) {
        if (!sheet.place.columns.contains(column)) {
            continue;
        }
        const Range points = sheet.place.rows;
        const auto takes = [&](Index group) { return sheet.takesKind[group % kinds]; };
        Matrix own(all.rows(), all.columns());
        sheet.patch->addTo(own, column, std::span(finer).subspan(sheet.firstPart));
        const std::vector<double> taken = powersOf(all, points, takes);
        const auto isGiven = [&](Index group) { return !m_isDisplacedKind[group % kinds]; };
        const std::vector<double> given = powersOf(own, points, isGiven);
        // A search gives the share that it takes, and any other step takes all.
        std::vector<float> scales(own.columns());
        std::vector<float> left(own.columns());
        for (Index point = points.begin; point < points.end; ++point) {
            const double share = sheet.isSearch ? std::sqrt(given[point]) : 1;
            scales[point] =
                static_cast<float>(std::sqrt(share * taken[point] / (given[point] + 1e-60)));
            left[point] = static_cast<float>(std::sqrt(std::max(1 - share, 0.0)));
        }
        for (Index group = 0; group < all.rows(); ++group) {
            const bool loses = takes(group);
            const float gains = isGiven(group) ? 1 : 0;
            for (Index point = points.begin; point < points.end; ++point) {
                all(group, point) = (loses ? left[point] : 1) * all(group, point) +
                                    gains * scales[point] * own(group, point);
            }
        }
    }
    for (Index group = 0; group < all.rows(); ++group) {
        addScaled(amplitudes.row(group / kinds), all.row(group), 1);
    }
}

IdealShares::IdealShares(std::vector<Levels> references, IdealMask kind)
    : m_references(std::move(references)), m_kind(kind)
{
}

void IdealShares::column(int column, std::span<const int> groupOfPart, Matrix& amplitudes) const
{
    Matrix ideal(std::ssize(m_references), amplitudes.columns());
    for (Index reference = 0; reference < ideal.rows(); ++reference) {
        std::ranges::transform(
            m_references[reference].cells.row(column), ideal.row(reference).begin(),
            [](float level) { return std::pow(10.0F, level / (20 * levelsPerDb)); });
    }
    makeIdealMasks(m_kind, ideal);
    std::ranges::fill(amplitudes.cells(), 0.0F);
    for (Index reference = 0; reference < ideal.rows(); ++reference) {
        addScaled(amplitudes.row(groupOfPart[reference]), ideal.row(reference), 1);
    }
    raiseToPower(amplitudes.cells(), 0.5F);
}

OverlayShares::OverlayShares(ComponentShares components, std::vector<int> chosen,
                             std::vector<Levels> references, int reference)
    : m_components(std::move(components)), m_chosen(std::move(chosen)),
      m_isReference(references.size()), m_ideal(std::move(references), IdealMask::Binary)
{
    m_isReference.at(reference) = 1;
}

void OverlayShares::column(int column, std::span<const int> groupOfPart, Matrix& amplitudes) const
{
    Matrix chosen(2, amplitudes.columns());
    Matrix ideal(2, amplitudes.columns());
    m_components.column(column, m_chosen, chosen);
    m_ideal.column(column, m_isReference, ideal);
    std::ranges::fill(amplitudes.cells(), 0.0F);
    for (Index row = 0; row < amplitudes.columns(); ++row) {
        const int part = (chosen(1, row) > chosen(0, row) ? OnlyChosen : Neither) +
                         (ideal(1, row) > ideal(0, row) ? OnlyIdeal : Neither);
        amplitudes(groupOfPart[part], row) = 1;
    }
}

std::optional<int> componentAt(const Document& document, double sample, double hz)
{
    std::optional<int> strongest;
    for (const Step* step : document.stack()) {
        const Area& area = step->area();
        if (!area.samples.contains(static_cast<Index>(sample)) || hz < area.lowHz ||
            hz > area.highHz ||
            !step->intake.takes(strongest ? document.ownerOf(*strongest) : restId)) {
            continue;
        }
        const Decomposition& decomposition = step->decomposition();
        const Index bin = std::min<Index>(std::llround(hz / decomposition.grid.binWidthHz()),
                                          decomposition.grid.bins() - 1);
        const Index frame = step->region()->frameAt(sample);
        if (step->search) {
            Matrix share(1, decomposition.grid.bins());
            decomposition.masks(frame, std::array{0}, share);
            strongest = share(0, bin) > 0.5F ? step->firstComponent() : strongest;
            continue;
        }
        const std::vector<float> strengths = decomposition.sumsUnder(frame, std::array{1.0F}, bin);
        // The strongest source first: it may be made of many small components.
        std::map<SourceId, float> ofSource;
        for (NodeId leaf = 0; leaf < std::ssize(strengths); ++leaf) {
            ofSource[step->ownerOf(leaf)] += step->leaves[leaf].pointed == 0 ? strengths[leaf] : 0;
        }
        strongest =
            step->firstComponent() +
            std::ranges::max(step->tree().leaves(step->tree().root()), {}, [&](NodeId leaf) {
                return std::pair(ofSource[step->ownerOf(leaf)], strengths[leaf]);
            });
    }
    return strongest;
}

} // namespace stemma
