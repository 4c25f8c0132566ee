#include "core/methods/nmf/Refit.h"

#include "core/base/Parallel.h"
#include "core/dsp/EigenView.h"

#include <map>

namespace stemma {
namespace {

using Array = RowMajorMatrix<float>;

constexpr int iterations = 10;
/// The least that one update leaves of an opposed group's share: for "mostly", and for the others.
constexpr float gentlePenalty = 0.3F;
constexpr float firmPenalty = 0.01F;
/// How much more a point in a box counts than one elsewhere.
constexpr float boxWeight = 4;
constexpr float tiny = 1e-15F;
constexpr Index framesPerBlock = 1024;

/// Components that the boxes treat alike.
struct Part {
    int group = 0;
    std::vector<Index> components;
    Array activations;
    Array bases;
    Array model;
    /// What the update multiplies by, at each point.
    Array ratio;
};

/// Some frames of the factors, in parts.
class Block {
public:
    Block(const Factors& factors, const Matrix& bases, const std::vector<int>& groups,
          const std::vector<Box>& boxes, std::vector<Index> frames)
        : m_frames(std::move(frames)),
          m_target(view(factors.activations)(m_frames, Eigen::all) * view(factors.bases))
    {
        std::map<int, std::vector<Index>> members;
        for (Index component = 0; component < std::ssize(groups); ++component) {
            const bool named = std::ranges::contains(boxes, groups[component], &Box::group);
            members[named ? groups[component] : -1].push_back(component);
        }
        for (const auto& [group, components] : members) {
            m_parts.push_back({group,
                               components,
                               view(factors.activations)(m_frames, components),
                               view(bases)(components, Eigen::all),
                               {},
                               {}});
        }
        for (Box box : boxes) {
            box.frames = {std::ranges::lower_bound(m_frames, box.frames.begin) - m_frames.begin(),
                          std::ranges::lower_bound(m_frames, box.frames.end) - m_frames.begin()};
            if (!box.frames.empty()) {
                m_boxes.push_back(box);
            }
        }
    }

    bool hasBoxes() const { return !m_boxes.empty(); }

    void measure()
    {
        forEachPart([](Part& part) {
            part.model.noalias() = part.activations * part.bases;
            part.ratio.setOnes(part.model.rows(), part.model.cols());
        });
        m_weights.setOnes(m_target.rows(), m_target.cols());
        for (std::size_t index = 0; index < m_boxes.size(); ++index) {
            const Box& box = m_boxes[index];
            const float wrong = wrongShareOf(box);
            if (index == m_goals.size()) {
                m_goals.push_back(wrong / (box.excess + tiny));
            }
            const float penalty =
                std::clamp(std::sqrt(m_goals[index] / wrong),
                           box.kind == HintKind::Mostly ? gentlePenalty : firmPenalty, 1.0F);
            inside(m_weights, box).setConstant(boxWeight);
            for (Part& part : m_parts) {
                inside(part.ratio, box).setConstant(box.opposes(part.group) ? penalty : 1);
            }
        }
        Array total = Array::Constant(m_target.rows(), m_target.cols(), tiny);
        for (const Part& part : m_parts) {
            total += part.model.cwiseProduct(part.ratio);
        }
        total = m_weights.cwiseProduct(m_target).cwiseQuotient(total);
        forEachPart([&](Part& part) { part.ratio.array() *= total.array(); });
    }

    // The multiplicative updates of weighted KL-NMF. Each needs a measure() before it.
    void updateBases()
    {
        forEachPart([this](Part& part) {
            part.bases.array() *= ((part.activations.transpose() * part.ratio).array() + tiny) /
                                  ((part.activations.transpose() * m_weights).array() + tiny);
        });
    }

    void updateActivations()
    {
        forEachPart([this](Part& part) {
            part.activations.array() *= ((part.ratio * part.bases.transpose()).array() + tiny) /
                                        ((m_weights * part.bases.transpose()).array() + tiny);
        });
    }

    void writeTo(Factors& factors) const
    {
        for (const Part& part : m_parts) {
            view(factors.activations)(m_frames, part.components) = part.activations;
            view(factors.bases)(part.components, Eigen::all) = part.bases;
        }
    }

private:
    static Eigen::Block<Array> inside(Array& array, const Box& box)
    {
        return array.block(box.frames.begin, box.bands.begin, box.frames.size(), box.bands.size());
    }

    void forEachPart(const std::function<void(Part&)>& work)
    {
        parallelFor(std::ssize(m_parts), [&](Index part) { work(m_parts[part]); });
    }

    float wrongShareOf(const Box& box)
    {
        Array wrong = Array::Zero(box.frames.size(), box.bands.size());
        Array all = Array::Constant(wrong.rows(), wrong.cols(), tiny);
        for (Part& part : m_parts) {
            all += inside(part.model, box);
            wrong += (box.opposes(part.group) ? 1.0F : 0.0F) * inside(part.model, box);
        }
        return (wrong.cwiseQuotient(all).unaryExpr(&passedShare).cwiseProduct(all).squaredNorm() /
                all.squaredNorm()) +
               tiny;
    }

    std::vector<Index> m_frames;
    Array m_target;
    Array m_weights;
    std::vector<Part> m_parts;
    std::vector<Box> m_boxes;
    /// For each box, the opposed share of the model at which it is met.
    std::vector<float> m_goals;
};

/// All of a short recording's frames. Of a long one's, a block's worth, up to half of it in boxes.
std::vector<Index> framesToLearnFrom(Index count, const std::vector<Box>& boxes)
{
    std::vector<bool> boxed(count);
    for (const Box& box : boxes) {
        std::fill(boxed.begin() + box.frames.begin, boxed.begin() + box.frames.end, true);
    }
    const Index boxedStep =
        Range{0, std::ranges::count(boxed, true)}.chunkCount(framesPerBlock / 2);
    const Index step = Range{0, count}.chunkCount(framesPerBlock);
    std::vector<Index> frames;
    Index boxedSoFar = 0;
    for (Index frame = 0; frame < count; ++frame) {
        if ((boxed[frame] && boxedSoFar++ % boxedStep == 0) || frame % step == 0) {
            frames.push_back(frame);
        }
    }
    return frames;
}

} // namespace

Factors refitForBoxes(const Factors& factors, const std::vector<int>& groups,
                      const std::vector<Box>& boxes, const Progress& progress)
{
    const FrameRange all{0, factors.activations.rows()};
    const Index blocks = all.size() > framesPerBlock ? all.chunkCount(framesPerBlock) : 0;
    Block learning(factors, factors.bases, groups, boxes, framesToLearnFrom(all.size(), boxes));
    learning.measure();
    for (int iteration = 0; iteration < iterations; ++iteration) {
        progress.step(0, blocks + 1).report(iteration, iterations);
        learning.updateBases();
        learning.measure();
        learning.updateActivations();
        learning.measure();
    }
    Factors refitted = factors;
    learning.writeTo(refitted);

    const Matrix bases = refitted.bases;
    for (Index number = 0; number < blocks; ++number) {
        progress.report(number + 1, blocks + 1);
        Block block(factors, bases, groups, boxes, all.chunk(number, framesPerBlock).indices());
        // Away from the boxes, the activations only have to follow the new spectra.
        for (int iteration = 0; iteration < (block.hasBoxes() ? iterations : 3); ++iteration) {
            block.measure();
            block.updateActivations();
        }
        block.writeTo(refitted);
    }
    return refitted;
}

} // namespace stemma
