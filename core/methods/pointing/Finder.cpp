#include "core/methods/pointing/Finder.h"

#include "core/base/Parallel.h"
#include "core/dsp/Rows.h"
#include "core/dsp/VectorMath.h"
#include "core/methods/features/Features.h"

#include <cmath>

namespace stemma::pointing {
namespace {

/// Shares out the power of some frames among the components, by their models.
class Claims {
public:
    Claims(const Components& components, const Matrix& spectra, FrameRange frames,
           const Matrix& powers)
        : m_activations(components.activations().rowsIn(frames)), m_spectra(transposed(spectra)),
          m_scales(over(powers, product(m_activations, spectra)))
    {
    }

    /// One column: for each component, its power summed under a plane.
    Matrix sumsUnder(const Matrix& plane) const
    {
        return transposed(
            columnSums(times(product(times(m_scales, plane), m_spectra), m_activations)));
    }

private:
    Matrix m_activations;
    Matrix m_spectra;
    Matrix m_scales;
};

Matrix asShares(const Matrix& column)
{
    return over(column, everywhere(sumOf(column)));
}

Matrix withOddsTimes(Matrix chances, float factor)
{
    return mapped(std::move(chances),
                  [=](float chance) { return factor * chance / (1 + (factor - 1) * chance); });
}

/// For each row, the cosine of its two versions.
Matrix rowCosines(const Matrix& first, const Matrix& second)
{
    return over(rowSums(times(first, second)), times(squareRoots(rowSums(times(first, first))),
                                                     squareRoots(rowSums(times(second, second)))));
}

} // namespace

/// What the query alone says of a passage's cells.
struct Finder::Evidence {
    Evidence(const Passage& passage, const Query& query)
        : likeness(passage.likenessTo(query.fingerprints)), byFingerprint(firstMask(likeness)),
          inExample(query.placed(&Place::mask, passage.frames))
    {
        constexpr Index otherSpectra = 12;
        const auto [own, all] = explain(passage.magnitudes, query.spectra, otherSpectra);
        bySpectra = over(own, all);
        const Matrix likely =
            times(query.fingerprints.rows() > 0 ? byFingerprint
                                                : complement(passage.shareOf(Kind::Background)),
                  passage.magnitudes);
        const Matrix tidied = explain(likely, query.spectra, 0).first;
        byBoth = logRatios(tidied, passage.magnitudes, passage.floor());
        match = rowCosines(tidied, likely);
    }

    Matrix likeness;
    Matrix byFingerprint;
    Matrix inExample;
    Matrix bySpectra; ///< The share of a model that its spectra take.
    Matrix byBoth;    ///< The level that they give to the cells that its fingerprint chooses.
    Matrix match;     ///< For each frame, how well they explain those cells.
};

Finder::Finder(Query query, const Decomposition& decomposition, const Matrix& affinities,
               const Judges& judges)
    : m_query(std::move(query)), m_decomposition(decomposition), m_affinities(affinities),
      m_judges(judges),
      m_spectra(
          Bands(decomposition.grid.bins(), bandResolution).sum(decomposition.components.spectra()))
{
    if (!m_query.isInBand) {
        return;
    }
    const Index count = m_spectra.rows();
    Matrix all(count, 1);
    Matrix boxed(count, 1);
    Matrix meant(count, 1);
    for (const Example& example : m_query.examples) {
        if (const std::optional<Place>& place = example.place) {
            const Claims claims(decomposition.components, m_spectra, place->frames, place->powers);
            addScaled(all.cells(), claims.sumsUnder(everywhere(1)).cells(), 1);
            addScaled(boxed.cells(), claims.sumsUnder(place->boxed).cells(), 1);
            addScaled(meant.cells(), claims.sumsUnder(times(place->mask, place->boxed)).cells(), 1);
        }
    }
    m_inExamples = asShares(meant);
    Matrix layers(count, kindCount);
    for (Index component = 0; const Kind layer : decomposition.layers()) {
        layers(component++, std::to_underlying(layer)) = 1;
    }
    const Matrix explained = explain(m_spectra, m_query.spectra, 0).first;
    const Matrix ofBox = asShares(boxed);
    m_lastingFeatures =
        sideBySide({logOdds(m_inExamples), logOdds(over(meant, boxed)), logOdds(over(boxed, all)),
                    logOdds(over(meant, all)), logOdds(product(affinities, m_inExamples)),
                    logOdds(product(affinities, ofBox)), logOdds(rowCosines(explained, m_spectra)),
                    logOdds(rowCosines(squareRoots(explained), squareRoots(m_spectra))),
                    cosines(m_spectra, m_query.profile), logFill(m_spectra), layers});
}

Matrix Finder::memberFeatures(const Passage& passage, const Evidence& evidence) const
{
    const Claims claims(m_decomposition.components, m_spectra, passage.frames, passage.powers);
    const Matrix totals = claims.sumsUnder(everywhere(1));
    const auto meanUnder = [&](const Matrix& plane) {
        return over(claims.sumsUnder(plane), totals);
    };
    const Matrix byFingerprint = meanUnder(evidence.byFingerprint);
    const Matrix bySpectra = meanUnder(evidence.bySpectra);
    const Matrix found = asShares(times(times(byFingerprint, byFingerprint), totals));
    const Matrix activations =
        transposed(m_decomposition.components.activations().rowsIn(passage.frames));
    const Matrix own = sideBySide(
        {m_lastingFeatures, meanUnder(evidence.likeness), logOdds(byFingerprint),
         logOdds(bySpectra), meanUnder(evidence.byBoth), logOdds(meanUnder(evidence.match)),
         logOdds(meanUnder(evidence.inExample)), logOdds(meanUnder(passage.shareOf(Kind::Voice))),
         logOdds(meanUnder(passage.shareOf(Kind::Sound))), logOdds(asShares(totals)),
         logOdds(product(m_affinities, found)),
         logOdds(product(m_affinities, asShares(times(times(bySpectra, bySpectra), totals)))),
         logFill(activations)});
    const Range byQuery = Range{0, 5}.shifted(m_lastingFeatures.columns());
    const Matrix ones(own.rows(), 1, 1);
    return sideBySide({own, product(companionsOf(m_affinities, asShares(totals).cells()), own),
                       product(ones, m_query.traits()),
                       product(ones, product(transposed(found), own.columnsIn(byQuery)))});
}

Matrix Finder::maskOf(std::span<const float> members, const Passage& passage) const
{
    std::vector<int> groups(members.size());
    std::ranges::transform(members, groups.begin(), [](float chance) { return chance > 0.5F; });
    Matrix mask(passage.frames.size(), passage.bands.count());
    const Range frames{0, std::ranges::contains(groups, 1) ? mask.rows() : 0};
    constexpr Index framesPerTask = 32;
    parallelFor(frames.chunkCount(framesPerTask), [&](Index task) {
        Matrix both(2, passage.grid.bins());
        for (const Index frame : frames.chunk(task, framesPerTask).indices()) {
            m_decomposition.masks(passage.frames.begin + frame, groups, both);
            passage.bands.sum(both.row(1), mask.row(frame));
        }
    });
    return over(std::move(mask), passage.bands.sum(Matrix(1, passage.grid.bins(), 1)));
}

Planes Finder::maskFeatures(const Passage& passage, const Evidence& evidence,
                            std::span<const float> members) const
{
    const Matrix& powers = passage.powers;
    const Matrix activations = m_decomposition.components.activations().rowsIn(passage.frames);
    const Matrix byMembers = over(product(withWeightedColumns(activations, members), m_spectra),
                                  product(activations, m_spectra));
    const Matrix byAnalysis = maskOf(members, passage);
    const Matrix found = times(times(byMembers, byMembers), powers);
    const Matrix foundLevels = times(times(byMembers, byMembers), passage.magnitudes);
    const Matrix left = times(times(complement(byMembers), complement(byMembers)), powers);
    Matrix rivals;
    for (const Matrix& share : passage.shares) {
        rivals = stacked(rivals, passage.fingerprintUnder(times(left, share)));
    }
    const Matrix inBand = times(powers, squareRoots(m_query.profile));
    const Matrix boxed = m_query.placed(&Place::boxed, passage.frames);
    const Index near = passage.framesIn(0.25);

    Planes planes{
        logOdds(byMembers),
        logOdds(byAnalysis),
        logOdds(evidence.inExample),
        evidence.likeness,
        logOdds(evidence.bySpectra),
        evidence.byBoth,
        passage.likenessTo(passage.fingerprintUnder(foundLevels)),
        passage.likenessTo(rivals),
        meanOverTime(evidence.likeness, 2),
        logOdds(smoothed(meanOverTime(byMembers, 1), 3)),
        logRatios(passage.magnitudes, passage.usual, passage.floor()),
        logRatios(passage.magnitudes, smoothed(passage.magnitudes, 4), passage.floor()),
        boxed,
        logOdds(rowMeans(boxed)),
        logOdds(m_query.profile),
        logOdds(bandMeans(byMembers, powers)),
        logOdds(meanOverTime(evidence.match, 2)),
        logRatios(rowSums(found), everywhere(std::ranges::max(rowSums(found).cells())), 1e-12F),
        frameMeans(evidence.likeness, found, near),
        frameMeans(evidence.bySpectra, found, near),
        everywhere(meanOf(evidence.likeness, found)),
        everywhere(meanOf(evidence.match, found)),
        everywhere(std::ranges::max(members)),
        everywhere(meanOf(byMembers, found)),
        everywhere(meanOf(byAnalysis, times(powers, evidence.inExample))),
        everywhere(meanOf(evidence.byFingerprint, found))};
    for (const Matrix* mask : {&byMembers, &evidence.byFingerprint}) {
        planes.push_back(logOdds(frameMeans(*mask, inBand)));
        planes.push_back(logOdds(frameMeans(*mask, inBand, near)));
    }
    std::ranges::transform(passage.shares, std::back_inserter(planes), logOdds);
    std::ranges::transform(m_query.traits().cells(), std::back_inserter(planes), everywhere);
    return planes;
}

Matrix Finder::sharesIn(const Passage& passage) const
{
    if (!m_query.isInBand) {
        return {passage.frames.size(), passage.bands.count()};
    }
    const Evidence evidence(passage, m_query);
    // Takes from another recording differ more than those that the networks were fitted on.
    const bool isFromElsewhere = sumOf(m_inExamples) == 0;
    const Matrix chances = withOddsTimes(rowOf(m_judges.member(memberFeatures(passage, evidence))),
                                         isFromElsewhere ? 3 : 1);
    const std::span<const float> members = chances.cells();
    const Planes planes = maskFeatures(passage, evidence, members);
    // Most frames of a long recording have no cell that anything speaks for.
    std::vector<Index> frames = Range{0, passage.frames.size()}.indices();
    std::erase_if(frames, [&](Index frame) {
        return std::ranges::max(planes.front().row(frame)) < -2.5F &&
               std::ranges::max(evidence.byFingerprint.row(frame)) < 0.5F &&
               std::ranges::max(evidence.inExample.row(frame)) < 0.1F;
    });
    return withOddsTimes(m_judges.mask(planes, frames), isFromElsewhere ? 2 : 1);
}

} // namespace stemma::pointing
