#include "core/methods/calls/Scoring.h"

#include "core/dsp/Rows.h"
#include "core/methods/learned/Weights.h"

#include <cmath>
#include <ranges>

namespace stemma::calls {

void Testimony::add(const Likeness& likeness, float chance, bool isCounterExample)
{
    Side& side = m_sides.at(isCounterExample ? 1 : 0);
    const float odds = std::log((chance + 1e-4F) / (1 - chance + 1e-4F));
    const auto plain = std::span(likeness.features).first<Likeness::plainFeatures>();
    if (side.count++ == 0) {
        side.first = side.best = side.second = odds;
        std::ranges::copy(plain, side.bests.begin());
    } else {
        const float lesser = std::min(odds, side.best);
        side.second = side.count == 2 ? lesser : std::max(side.second, lesser);
        side.best = std::max(side.best, odds);
        raiseTo(side.bests, plain);
    }
    side.sum += odds;
    std::ranges::transform(side.sums, plain, side.sums.begin(), std::plus());
}

std::vector<float> Testimony::features() const
{
    std::vector<float> row;
    for (const Side& side : m_sides) {
        const float share = 1 / static_cast<float>(std::max(side.count, 1));
        // The networks were fitted with no more than about ten verdicts.
        row.append_range(std::array{side.count > 0 ? 1.0F : 0.0F, std::max(share, 0.1F), side.first,
                                    side.best, side.second, side.sum * share});
        for (const auto [sum, best] : std::views::zip(side.sums, side.bests)) {
            row.append_range(std::array{sum * share, best});
        }
    }
    return row;
}

float Testimony::score() const
{
    const auto& [pro, contra] = m_sides;
    if (pro.count == 1 && contra.count == 0) {
        return 1 / (1 + std::exp(-pro.first));
    }
    return weights::of(weights::Job::CallsVerdict).chances(rowOf(features())).front();
}

std::pair<Likeness, float> Witness::testify(const Specimen& call, Testimony& testimony) const
{
    Likeness likeness(specimen, call);
    const float chance =
        weights::of(weights::Job::CallsLikeness).chances(rowOf(likeness.features)).front();
    testimony.add(likeness, chance, isCounterExample);
    return {std::move(likeness), chance};
}

} // namespace stemma::calls
