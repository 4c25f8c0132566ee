#include "core/refine/sounds/Learning.h"

#include "core/document/Names.h"
#include "core/document/StackRenderer.h"
#include "core/dsp/Magnitudes.h"
#include "core/dsp/Rows.h"
#include "core/dsp/Thinning.h"
#include "core/dsp/VectorMath.h"

#include <cmath>
#include <format>
#include <numeric>
#include <ranges>

namespace stemma {
namespace {

/// Where a sound is to be learned from.
struct Passage {
    Area area;
    Excerpt excerpt;
    FrameGrid grid;
    /// Scales a frame's magnitudes to the sound's part of them. Empty if all is the sound's.
    std::function<void(Index, std::span<float>)> mask = {};
};

float sumOf(std::span<const float> values)
{
    return std::accumulate(values.begin(), values.end(), 0.0F);
}

/// In a saved sound's bands.
Matrix spectraOf(const Passage& passage, const std::vector<Index>& frames, const Progress& progress)
{
    const FrameGrid& grid = passage.grid;
    const Bands bands(grid.bins(), SavedSound::bandResolution);
    MagnitudeReader reader(*passage.excerpt.recording, grid);
    std::vector<float> magnitudes(grid.bins());
    Matrix spectra(std::ssize(frames), bands.count());
    for (Index row = 0; row < spectra.rows(); ++row) {
        progress.report(row, spectra.rows());
        reader.read(frames[row], magnitudes);
        if (passage.mask) {
            passage.mask(frames[row], magnitudes);
        }
        bands.sum(magnitudes, spectra.row(row));
    }
    return spectra;
}

/// Subtracts the power of twice each band's median beside the box. If that leaves little, the
/// sound itself is steady and goes on there, so it stays whole.
Matrix withoutBackground(const Matrix& spectra, const Matrix& beside)
{
    constexpr Index fewestFrames = 16;
    constexpr double leastPowerLeft = 0.15;
    if (beside.rows() < fewestFrames) {
        return spectra;
    }
    Matrix cleaned = spectra;
    double before = 0;
    double after = 0;
    Matrix byBand = transposed(beside);
    for (Index band = 0; band < spectra.columns(); ++band) {
        const auto levels = byBand.row(band);
        const auto median = levels.begin() + beside.rows() / 2;
        std::ranges::nth_element(levels, median);
        for (Index row = 0; row < spectra.rows(); ++row) {
            const float power = spectra(row, band) * spectra(row, band);
            const float left = std::max(power - 4 * *median * *median, 0.0F);
            cleaned(row, band) = std::sqrt(left);
            before += power;
            after += left;
        }
    }
    return after >= leastPowerLeft * before ? cleaned : spectra;
}

/// The frames within 30 dB of the loudest, scaled to a mean sum of 1.
Matrix soundingRows(const Matrix& spectra)
{
    constexpr float quietest = 0.03F;
    std::vector<float> levels(spectra.rows());
    for (Index row = 0; row < spectra.rows(); ++row) {
        levels[row] = sumOf(spectra.row(row));
    }
    const float least = std::max(quietest * std::ranges::max(levels), 1e-12F);
    std::vector<Index> rows;
    float total = 0;
    for (Index row = 0; row < spectra.rows(); ++row) {
        if (levels[row] > least) {
            rows.push_back(row);
            total += levels[row];
        }
    }
    const float gain = rows.empty() ? 0 : static_cast<float>(rows.size()) / total;
    rows = thinned(rows, SavedSound::mostSpectra);
    Matrix sounding(std::ssize(rows), spectra.columns());
    for (Index row = 0; row < sounding.rows(); ++row) {
        addScaled(sounding.row(row), spectra.row(rows[row]), gain);
    }
    return sounding;
}

SavedSound soundIn(const Passage& passage, const Progress& progress)
{
    constexpr Index mostFrames = 8192;
    const FrameGrid& grid = passage.grid;
    const auto [recording, offset] = passage.excerpt;
    const FrameRange all = grid.framesOver({0, recording->length()});
    const FrameRange boxed = grid.framesOver(passage.area.samples.shifted(-offset));
    std::vector<Index> inside;
    std::vector<Index> beside;
    for (Index frame = all.begin; frame < all.end; ++frame) {
        (boxed.contains(frame) ? inside : beside).push_back(frame);
    }
    const Matrix spectra = spectraOf(passage, thinned(inside, mostFrames), progress.part(0, 0.7));
    const Matrix background =
        spectraOf(passage, thinned(beside, SavedSound::mostSpectra), progress.part(0.7, 1));
    const bool hasTop = passage.area.highHz < recording->rateHz() / 2.0;
    return {{},
            passage.area.lowHz,
            hasTop ? std::optional(passage.area.highHz) : std::nullopt,
            grid.binWidthHz(),
            grid.bins(),
            soundingRows(withoutBackground(spectra, background))};
}

/// Silences, in a frame of the first step, what later ones take from a source. They teach that.
void silenceTaken(std::span<const Step* const> steps, SourceId id, Index frame,
                  std::span<float> magnitudes)
{
    const FrameGrid& grid = steps.front()->decomposition().grid;
    const Index sample =
        steps.front()->region()->offset + std::lround(grid.centreSeconds(frame) * grid.rateHz());
    for (const Step* later : steps.subspan(1)) {
        const Area& area = later->area();
        if (later->intake.takes(id) && area.samples.contains(sample)) {
            const Index end =
                std::min(std::lround(area.highHz / grid.binWidthHz()), Index{grid.bins()});
            std::fill(magnitudes.begin() + std::lround(area.lowHz / grid.binWidthHz()),
                      magnitudes.begin() + end, 0.0F);
        }
    }
}

/// On the transform of the part that reaches highest, and in a band that holds all of theirs.
SavedSound joined(const std::string& name, std::vector<SavedSound> parts)
{
    std::erase_if(parts, [](const SavedSound& part) { return part.spectra.rows() == 0; });
    if (parts.empty()) {
        throw SettingsError(std::format("there is only silence to learn \"{}\" from", name));
    }
    SavedSound sound = *std::ranges::max_element(parts, {}, [](const SavedSound& part) {
        return static_cast<double>(part.bins) * part.binWidthHz;
    });
    sound.name = name;
    std::vector<std::pair<std::size_t, Index>> rows;
    for (std::size_t number = 0; number < parts.size(); ++number) {
        const SavedSound& part = parts[number];
        sound.lowHz = std::min(sound.lowHz, part.lowHz);
        sound.highHz =
            sound.highHz && part.highHz ? std::max(sound.highHz, part.highHz) : std::nullopt;
        for (Index row = 0; row < part.spectra.rows(); ++row) {
            rows.emplace_back(number, row);
        }
    }
    rows = thinned(rows, SavedSound::mostSpectra);
    const Bands bands = sound.bands();
    sound.spectra = Matrix(std::ssize(rows), bands.count());
    Matrix inBins;
    for (Index row = 0; row < std::ssize(rows); ++row) {
        if (row == 0 || rows[row].first != rows[row - 1].first) {
            inBins = parts[rows[row].first].spectraIn(sound.bins, sound.binWidthHz);
        }
        bands.sum(inBins.row(rows[row].second), sound.spectra.row(row));
    }
    return sound;
}

} // namespace

SavedSound learnSound(const std::string& name, const std::vector<Example>& examples,
                      const Progress& progress)
{
    std::vector<SavedSound> parts;
    for (const auto& [recording, box] : examples) {
        const Progress step = progress.step(std::ssize(parts), std::ssize(examples));
        const Area area = box.within(*recording);
        parts.push_back(soundIn({area, excerptOf(recording, area, step.part(0, 0.5)),
                                 ComponentSettings().grid(recording->rateHz())},
                                step.part(0.5, 1)));
    }
    return joined(name, std::move(parts));
}

SavedSound soundOf(const Document& document, SourceId id, const Progress& progress)
{
    const Source* source = document.source(id);
    if (source == nullptr || source->components.empty()) {
        throw SettingsError("only a source that holds part of a separated region can be saved");
    }
    std::vector<SavedSound> parts;
    const Stack stack = document.stack();
    for (const auto [number, step] : std::views::enumerate(stack)) {
        const Grouping grouping(*step);
        const Index group = std::ranges::find(grouping.sources, id) - grouping.sources.begin();
        if (std::ranges::none_of(source->components,
                                 std::bind_front(&Range::contains, step->components()))) {
            continue;
        }
        const Decomposition& decomposition = step->decomposition();
        Matrix masks(std::ssize(grouping.sources), decomposition.grid.bins());
        const auto mask = [&](Index frame, std::span<float> magnitudes) {
            decomposition.masks(frame, grouping.groupOfLeaf, masks);
            std::ranges::transform(magnitudes, masks.row(group), magnitudes.begin(),
                                   std::multiplies());
            silenceTaken(std::span(stack).subspan(number), id, frame, magnitudes);
        };
        parts.push_back(soundIn({step->area(),
                                 {decomposition.recording, step->region()->offset},
                                 decomposition.grid,
                                 mask},
                                progress.step(number, std::ssize(stack))));
        parts.back().weightIds = decomposition.weightIds();
    }
    return joined(stemName(*source), std::move(parts));
}

void saveSourceAsSound(const Document& document, SourceId id, const std::filesystem::path& path,
                       const Progress& progress)
{
    SavedSound sound = soundOf(document, id, progress);
    sound.name = document.source(id)->style.name;
    saveSound(sound, path);
}

} // namespace stemma
