#include "core/methods/layers/LayerNetwork.h"

#include "core/dsp/Rows.h"
#include "core/dsp/VectorMath.h"
#include "core/methods/layers/CellFeatures.h"
#include "core/methods/layers/NetworkKernels.h"
#include "core/methods/layers/Tensors.h"

#include <cmath>
#include <deque>
#include <format>

// It mirrors resources/model/layers/unet.py, whose names the tensors have.
namespace stemma {
namespace hearing {
namespace {

/// How far all the blocks together look ahead.
constexpr Index networkReach = 115;
/// The places along frequency at each level of the U-Net.
constexpr Index finePlaces = CellGrid::bands;
constexpr Index middlePlaces = 48;
constexpr Index coarsePlaces = 16;

class Listening {
public:
    Listening(const Recording& recording, const std::function<void(const HeardStep&)>& take)
        : m_steps(CellGrid(recording.rateHz()).stepsFor(recording.length())), m_features(recording),
          m_passes(m_features.passes())
    {
        then([this](Range steps) {
            Matrix fine = silu(plus(dense("entry", m_features.of(steps)), tensor("place_192")));
            m_fine.write(steps, fine);
            m_middle.write(steps, plus(dense("down_48", std::move(fine)), tensor("place_48")));
        });
        addBlocks("encoder", m_middle, {1, 2});
        then([this](Range steps) {
            m_coarse.write(steps, plus(dense("down_16", m_middle.read(steps)), tensor("place_16")));
            m_whole.write(steps, Matrix(steps.size(), widthOf("stages.0.gather")));
        });
        addStage("stages.0", {1, 4}, {1, 3});
        addStage("stages.1", {2, 12}, {9, 27});
        addStage("stages.2", {6, 1}, {40, 2});
        then([this](Range steps) {
            m_middle.write(steps,
                           dense("up_48", normed(m_coarse.read(steps)), m_middle.read(steps)));
        });
        addBlocks("decoder", m_middle, {3, 1});
        then([this, &take](Range steps) { finish(steps, take); });
    }

    void run(const Progress& progress) const { runPasses(m_passes, m_steps, progress); }

private:
    using Strides = std::array<Index, 2>;

    static Index widthOf(const std::string& layer) { return tensor(layer + ".bias").columns(); }

    void then(std::function<void(Range)> pass) { m_passes.push_back({0, std::move(pass)}); }

    void addBlocks(const std::string& name, Ring& ring, Strides strides)
    {
        for (const int block : {0, 1}) {
            addBlock(std::format("{}.{}", name, block), ring, strides.at(block));
        }
    }

    /// A gated residual block. Only its taps look at other steps and places.
    void addBlock(const std::string& name, Ring& ring, Index stride)
    {
        const Matrix& taps = tensor(name + ".taps");
        const Index width = taps.columns();
        Ring& values = m_inner.emplace_back(m_steps, 2 * stride, ring.places(), width);
        Ring& gates = m_inner.emplace_back(m_steps, stride, ring.places(), width);
        then([=, &ring, &values, &gates](Range steps) {
            const Matrix both = dense(name + ".expand", normed(ring.read(steps)));
            values.write(steps, both.columnsIn({0, width}));
            gates.write(steps, both.columnsIn({width, 2 * width}));
        });
        m_passes.push_back(
            {stride, [=, this, &ring, &taps, &values, &gates](Range steps) {
                 Matrix gated = times(silu(spread(values, taps, stride, steps)), gates.read(steps));
                 ring.write(steps, dense(name + ".project", std::move(gated), ring.read(steps)));
             }});
    }

    /// The taps have a row for each of three steps, and within that for one or three places.
    Matrix spread(Ring& values, const Matrix& taps, Index stride, Range steps)
    {
        const Index width = taps.columns();
        const Index across = taps.rows() / 3;
        const Range places{0, values.places()};
        Matrix sums(steps.size() * places.size(), width);
        for (Index step = steps.begin; step < steps.end; ++step) {
            for (Index tap = 0; tap < taps.rows(); ++tap) {
                const Index from = step + (tap / across - 1) * stride;
                const Index shift = tap % across - across / 2;
                const Range to = places.intersection(places.shifted(-shift));
                if (m_features.isLive(from)) {
                    addTapped({&sums((step - steps.begin) * places.size() + to.begin, 0),
                               static_cast<std::size_t>(to.size() * width)},
                              values.at(from).subspan((to.begin + shift) * width), taps.row(tap));
                }
            }
        }
        return sums;
    }

    /// Two blocks at the coarse places, then two on a summary of all places, which is handed back.
    void addStage(const std::string& name, Strides strides, Strides wholeStrides)
    {
        addBlocks(name + ".blocks", m_coarse, strides);
        then([=, this](Range steps) {
            Matrix squeezed = dense(name + ".squeeze", normed(m_coarse.read(steps)));
            m_whole.write(steps, dense(name + ".gather", std::move(squeezed), m_whole.read(steps)));
        });
        addBlocks(name + ".whole", m_whole, wholeStrides);
        then([=, this](Range steps) {
            const Matrix both =
                dense(name + ".widen", dense(name + ".scatter", normed(m_whole.read(steps))));
            const Matrix coarse = m_coarse.read(steps);
            const Range first{0, coarse.columns()};
            const Matrix scaled = times(normed(coarse), both.columnsIn(first.shifted(first.end)));
            m_coarse.write(steps, plus(plus(both.columnsIn(first), scaled), coarse));
        });
    }

    void finish(Range steps, const std::function<void(const HeardStep&)>& take)
    {
        Matrix fine =
            silu(dense("skip", m_fine.read(steps), dense("up_192", normed(m_middle.read(steps)))));
        Matrix logits = dense("shares", fine);
        Matrix fingerprints = dense("fingerprint", std::move(fine));
        logits.reshape(finePlaces * logits.columns());
        fingerprints.reshape(finePlaces * fingerprintSize);
        for (Index row = 0; row < steps.size(); ++row) {
            take({steps.begin + row, m_features.powers(steps.begin + row), logits.row(row),
                  fingerprints.row(row)});
        }
    }

    Index m_steps;
    CellFeatures m_features;
    std::vector<Pass> m_passes;
    Ring m_fine{m_steps, networkReach, finePlaces, widthOf("entry")};
    Ring m_middle{m_steps, networkReach, middlePlaces, widthOf("down_48")};
    Ring m_coarse{m_steps, networkReach, coarsePlaces, widthOf("down_16")};
    Ring m_whole{m_steps, networkReach, 1, widthOf("stages.0.gather")};
    std::deque<Ring> m_inner;
};

} // namespace
} // namespace hearing

std::array<float, kindCount> HeardStep::shares(Index band, Index frame) const
{
    const auto own =
        logits.subspan((CellGrid::framesPerStep * band + frame) * kindCount, kindCount);
    const float highest = std::ranges::max(own);
    std::array<float, kindCount> all{};
    std::ranges::transform(own, all.begin(),
                           [=](float logit) { return std::exp(logit - highest); });
    const float sum = all[0] + all[1] + all[2];
    std::ranges::for_each(all, [=](float& share) { share /= sum; });
    return all;
}

void hear(const Recording& recording, const std::function<void(const HeardStep&)>& take,
          const Progress& progress)
{
    hearing::Listening(recording, take).run(progress);
}

} // namespace stemma
