#include "core/methods/talkers/TalkerNetwork.h"

#include "core/dsp/Products.h"
#include "core/dsp/Rows.h"
#include "core/dsp/VectorMath.h"
#include "core/methods/layers/NetworkKernels.h"
#include "core/methods/layers/Tensors.h"

#include <cmath>
#include <format>

namespace stemma {
namespace {

// It mirrors resources/model/layers/talker_network.py, whose names the tensors have.
using namespace hearing;

Matrix relative(const Matrix& magnitudes)
{
    constexpr Index reach = 48;
    const Matrix levels = transposed(rowMeans(magnitudes));
    const Matrix scales =
        combined(smoothed(levels, reach), smoothed(times(levels, levels), reach),
                 [](float sum, float squares) { return sum / (std::max(squares, 0.0F) + 1e-20F); });
    return times(magnitudes, transposed(scales));
}

Matrix compressed(Matrix levels)
{
    takeLogarithm(levels.cells(), 0.003F);
    return mapped(std::move(levels), [](float logarithm) { return logarithm / 2 + 1; });
}

/// A gated residual block, whose taps look a stride before and after each frame.
Matrix afterBlock(const std::string& name, const Matrix& input, Index stride)
{
    const Matrix& taps = tensor(name + ".taps");
    const Range first{0, input.columns()};
    const Matrix both = dense(name + ".expand", normed(input));
    Matrix sums(input.rows(), input.columns());
    for (Index frame = 0; frame < input.rows(); ++frame) {
        for (Index tap = 0; tap < taps.rows(); ++tap) {
            if (const Index from = frame + (tap - 1) * stride;
                Range{0, input.rows()}.contains(from)) {
                addTapped(sums.row(frame), both.row(from), taps.row(tap));
            }
        }
    }
    return dense(name + ".project",
                 times(silu(std::move(sums)), both.columnsIn(first.shifted(first.end))), input);
}

Matrix afterBlocks(const std::string& name, Matrix state, std::initializer_list<Index> strides)
{
    for (int number = 0; const Index stride : strides) {
        state = afterBlock(std::format("{}.{}", name, number++), state, stride);
    }
    return state;
}

Matrix softmax(Matrix logits)
{
    for (Index row = 0; row < logits.rows(); ++row) {
        std::ranges::transform(logits.row(row), logits.row(row).begin(),
                               [top = std::ranges::max(logits.row(row))](float logit) {
                                   return std::exp(std::max(logit - top, -30.0F));
                               });
    }
    return withUnitSum(std::move(logits));
}

/// Each voice attends to those of nearby frames.
Matrix glance(const std::string& name, const Matrix& voices)
{
    constexpr Index voicesAtOnce = 48;
    const std::span nearness = tensor(name + ".nearness").cells();
    const Matrix own = normed(voices);
    const Matrix keys = normed(dense(name + ".key", own));
    Matrix seen(own.rows(), own.columns());
    const Range all{0, own.rows()};
    for (Index number = 0; number < all.chunkCount(voicesAtOnce); ++number) {
        const Range some = all.chunk(number, voicesAtOnce);
        const Range near = some.widened(2 * std::ssize(nearness)).intersection(all);
        Matrix weights(some.size(), near.size());
        addProduct(weights.cells(), keys.rowsIn(some), transposed(keys.rowsIn(near)));
        for (Index voice = some.begin; voice < some.end; ++voice) {
            for (Index other = near.begin; float& weight : weights.row(voice - some.begin)) {
                const Index apart = std::abs(voice / 2 - other++ / 2);
                weight = apart < std::ssize(nearness) ? std::exp(weight / 4 + nearness[apart]) : 0;
            }
        }
        addProduct(seen.cells().subspan(some.begin * own.columns(), some.size() * own.columns()),
                   withUnitSum(std::move(weights)), own.rowsIn(near));
    }
    return dense(name + ".project", silu(dense(name + ".expand", sideBySide({own, seen}))), voices);
}

} // namespace

VoicePairs voicePairsOf(const Matrix& magnitudes)
{
    const Matrix levels = relative(magnitudes);
    const Matrix roots = squareRoots(mapped(levels, [](float level) { return level + 1e-6F; }));
    const Matrix strengths = normed(dense("talkers.entry_sieve", roots));
    Matrix state =
        afterBlocks("talkers.before",
                    dense("talkers.entry", sideBySide({compressed(levels), strengths})), {1, 2, 4});
    Matrix pitches = dense("talkers.pitches", normed(state), sideBySide({strengths, strengths}));
    pitches.reshape(strengths.columns());
    pitches = softmax(scaled(std::move(pitches), 2));
    const Matrix odds = dense("talkers.shares_by_pitch", pitches);
    state = dense("talkers.back", times(odds, normed(roots)), state);
    state = normed(afterBlocks("talkers.after", state, {8, 1, 3}));
    Matrix shares = mapped(dense("talkers.shares", state, odds),
                           [](float logit) { return 1 / (1 + std::exp(std::min(-logit, 60.0F))); });

    const Matrix first = times(shares, levels);
    Matrix voices =
        silu(dense("talkers.voice", compressed(sideBySide({first, excess(levels, first)})),
                   dense("talkers.pitch", pitches, dense("talkers.context", state))));
    for (const char* name : {"talkers.glances.0", "talkers.glances.1"}) {
        voices = glance(name, voices);
    }
    voices = normed(dense("talkers.fingerprint", normed(std::move(voices))));
    const float toUnitLength = 1 / std::sqrt(static_cast<float>(voices.columns()));
    return {std::move(shares), scaled(std::move(voices), toUnitLength)};
}

} // namespace stemma
