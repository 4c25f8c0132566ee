#include "ui/tree/BranchPlots.h"

#include "core/dsp/RowSampler.h"
#include "ui/controls/Ticks.h"
#include "ui/session/Words.h"
#include "ui/style/Painting.h"
#include "ui/style/Theme.h"

#include <QPainter>

namespace stemma {
namespace {

constexpr double spectrumRangeDb = 60;

/// That of the selection's source, if it lies in one.
QColor colourOfSelection(const Workspace& workspace)
{
    const std::set<SourceId>& ids = workspace.focus.sources();
    return ids.size() == 1
               ? Theme::onPanel(Theme::colourOf(*workspace.session.document().source(*ids.begin())))
               : Theme::colours().text;
}

} // namespace

BranchPlot::BranchPlot(const QString& name, Workspace& workspace)
    : Plot(name, {16, 2, 16, 22}), m_workspace(workspace)
{
    setMinimumSize(170, 56);
    const auto changed = [this] {
        m_whole.clear();
        redraw();
    };
    connect(&workspace.focus, &Focus::stepChanged, this, changed);
    connect(&workspace.view, &View::lookChanged, this, changed);
    connect(&workspace.focus, &Focus::selectionChanged, this, [this] {
        if (m_workspace.focus.components() != m_drawnComponents ||
            colourOfSelection(m_workspace) != m_drawnColour) {
            redraw();
        }
    });
}

void BranchPlot::paintContent(QPainter& painter)
{
    const Step* step = m_workspace.focus.step();
    const auto points = static_cast<int>(area().width() * devicePixelRatioF());
    m_drawnComponents = m_workspace.focus.components();
    m_drawnColour = colourOfSelection(m_workspace);
    if (step == nullptr || points < 1) {
        return;
    }
    if (std::ssize(m_whole) != points) {
        const auto all = step->tree().leaves(step->tree().root());
        m_whole = curveOf(*step->region(), {all.begin(), all.end()}, points);
    }
    std::vector<NodeId> leaves;
    for (const int component : m_drawnComponents) {
        if (step->components().contains(component)) {
            leaves.push_back(component - step->firstComponent());
        }
    }
    const double highest = std::max(std::ranges::max(m_whole), 1e-30);
    const std::vector<double> selected = curveOf(*step->region(), leaves, points);
    // A faint selection is raised, or its shape would not show beside the whole.
    constexpr double leastShare = 0.3;
    const double peak = std::ranges::max(selected);
    const double raised =
        peak > 0 && peak < leastShare * highest / 2 ? leastShare * highest / peak : 1;
    const auto draw = [&](std::vector<double> curve, double gain, const QColor& colour) {
        std::ranges::transform(curve, curve.begin(),
                               [&](double value) { return heightOf(gain * value / highest); });
        drawEnvelope(painter, area().adjusted(0, painter.fontMetrics().height(), 0, 0), curve,
                     colour, false);
    };
    draw(m_whole, 1, Theme::colours().border);
    draw(selected, raised, m_drawnColour);
    painter.setPen(Theme::colours().quietText);
    painter.drawText(area(), Qt::AlignLeft | Qt::AlignTop,
                     raised > 1
                         ? tr("%1, drawn at %2")
                               .arg(accessibleName(), Words::decibels(20 * std::log10(raised), 0))
                         : accessibleName());
}

SpectrumPlot::SpectrumPlot(Workspace& workspace) : BranchPlot(tr("Spectrum"), workspace)
{
    setObjectName("spectrum");
    setToolTip(
        tr("Which pitches the selection holds, over a range of 60 dB. Grey is the whole sound."));
}

void SpectrumPlot::layOut()
{
    const bool empty = workspace().focus.step() == nullptr;
    setAxes({}, empty ? Ticks() : frequencyTicks(workspace().view, {}, area().width(), 56), {}, {});
}

std::vector<double> SpectrumPlot::curveOf(const Region& region, const std::vector<NodeId>& leaves,
                                          int points) const
{
    const Components& components = region.analysis->components();
    const std::vector<float> spectrum = components.spectrumOf(leaves);
    std::vector<double> curve(points);
    RowSampler({.axis = workspace().view.axis(), .rows = points}, components.bins())
        .sample(std::span(spectrum), std::span(curve));
    std::ranges::reverse(curve);
    return curve;
}

double SpectrumPlot::heightOf(double share) const
{
    return 1 + 20 * std::log10(share + 1e-12) / spectrumRangeDb;
}

ActivationPlot::ActivationPlot(Workspace& workspace) : BranchPlot(tr("Level over Time"), workspace)
{
    setObjectName("activation");
    setToolTip(tr("When the selection sounds. Grey is the whole sound."));
}

void ActivationPlot::layOut()
{
    const Step* step = workspace().focus.step();
    if (step == nullptr) {
        setAxes({}, {}, {}, {});
        return;
    }
    const Span seconds = workspace().view.secondsOf(step->area().samples);
    setAxes(seconds, timeTicks(seconds, 1.4 * area().width()), {}, {});
}

std::vector<double> ActivationPlot::curveOf(const Region& region, const std::vector<NodeId>& leaves,
                                            int points) const
{
    // Beyond this, frames are skipped, so that the cost follows the pixels.
    constexpr Index mostFramesPerPoint = 32;
    const Matrix& activations = region.analysis->components().activations();
    const SampleRange samples = region.area.samples;
    const auto frameAt = [&](int point) {
        return region.frameAt(static_cast<double>(samples.begin) +
                              static_cast<double>(samples.size()) * point / points);
    };
    std::vector<double> curve(points);
    for (int point = 0; point < points; ++point) {
        const FrameRange frames{frameAt(point), frameAt(point + 1) + 1};
        for (Index frame = frames.begin; frame < frames.end;
             frame += frames.chunkCount(mostFramesPerPoint)) {
            double sum = 0;
            for (const NodeId leaf : leaves) {
                sum += activations(frame, leaf);
            }
            curve[point] = std::max(curve[point], sum);
        }
    }
    return curve;
}

} // namespace stemma
