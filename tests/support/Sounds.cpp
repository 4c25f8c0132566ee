#include "tests/support/Sounds.h"

#include "core/document/Remix.h"
#include "core/dsp/Demo.h"
#include "core/dsp/VectorMath.h"
#include "core/io/audio/AudioReader.h"
#include "core/io/audio/AudioWriter.h"
#include "core/output/export/OwnFiles.h"
#include "tests/support/Fixtures.h"

#include <QDir>
#include <QFile>

#include <numbers>
#include <numeric>
#include <random>

namespace stemma::test {

namespace {

AudioBlock sumOf(const std::vector<AudioBlock>& blocks)
{
    AudioBlock sum(blocks.front().rows(), blocks.front().columns());
    for (const AudioBlock& block : blocks) {
        addScaled(sum.cells(), block.cells(), 1);
    }
    return sum;
}

} // namespace

AudioBlock noise(Index channels, Index samples, unsigned seed)
{
    std::mt19937 random(seed);
    std::uniform_real_distribution<float> uniform(-0.5F, 0.5F);
    AudioBlock block(channels, samples);
    std::ranges::generate(block.cells(), [&] { return uniform(random); });
    return block;
}

std::vector<AudioBlock> oddSounds()
{
    AudioBlock click(1, 9000);
    click(0, 4000) = 1;
    return {AudioBlock(2, 9000), AudioBlock(1, 1, 0.5F), noise(3, 700), AudioBlock(1, 5000, 1e9F),
            click};
}

RecordingPtr recordingOf(const AudioBlock& samples, int rateHz)
{
    auto recording = std::make_shared<Recording>(rateHz, samples.rows());
    recording->append(samples);
    return recording;
}

AudioBlock samplesOf(const Recording& recording)
{
    return recording.read({0, recording.length()});
}

void save(const Recording& recording, const std::filesystem::path& path, SampleFormat format)
{
    std::filesystem::create_directories(path.parent_path());
    AudioWriter writer(path, format, recording, {0, recording.length()});
    writer.write(samplesOf(recording));
    writer.finish();
    writer.commit();
}

void saveBytes(const QByteArray& bytes, const std::filesystem::path& path)
{
    std::filesystem::create_directories(path.parent_path());
    QFile file(path);
    if (!file.open(QIODevice::WriteOnly) || file.write(bytes) != bytes.size()) {
        qFatal("cannot write %s", path.c_str());
    }
}

QByteArray bytesOf(const std::filesystem::path& path)
{
    QFile file(path);
    if (!file.open(QIODevice::ReadOnly)) {
        qFatal("cannot read %s", path.c_str());
    }
    return file.readAll();
}

QStringList namesIn(const std::filesystem::path& folder)
{
    QStringList names =
        QDir(folder).entryList(QDir::AllEntries | QDir::Hidden | QDir::NoDotAndDotDot, QDir::Name);
    names.removeAll(OwnFiles::listName);
    return names;
}

double sumError(const std::filesystem::path& folder, const Recording& recording)
{
    AudioBlock sum(recording.channels(), recording.length());
    for (const auto& path : recordingsIn(folder)) {
        const RecordingPtr stem = readRecording(path);
        if (stem->rateHz() != recording.rateHz() || stem->channels() != recording.channels() ||
            stem->length() != recording.length() || !stem->warnings().empty()) {
            return std::numeric_limits<double>::infinity();
        }
        addScaled(sum.cells(), samplesOf(*stem).cells(), 1);
    }
    return relativeError(sum.cells(), samplesOf(recording).cells());
}

double sumError(const Document& document, SampleRange range)
{
    std::vector<Gains> stems;
    for (const Source& source : document.sources()) {
        stems.push_back(gainsOfOnly(document, {source.id}));
    }
    const AudioBlock sum = sumOf(renderSources(document, stems, range));
    double error = relativeError(sum.cells(), document.recording()->read(range).cells());
    // That sum holds whatever the masks are, since one source takes what the others leave.
    for (const Step& step : document.steps()) {
        if (step.search) {
            continue;
        }
        const Grouping grouping(step);
        const SampleRange start{0, 2L * step.region()->analysis->grid().windowSamples()};
        Mix mix{grouping.groupOfLeaf,
                Matrix(std::ssize(grouping.sources), std::ssize(grouping.sources))};
        for (Index group = 0; group < mix.gains.rows(); ++group) {
            mix.gains(group, group) = 1;
        }
        const Recording& excerpt = *step.decomposition().recording;
        AudioBlock miss = sumOf(step.decomposition().render(excerpt, start, mix));
        addScaled(miss.cells(), excerpt.read(start).cells(), -1);
        const double stepError =
            std::isfinite(energyOf(miss))
                ? largestMagnitude(miss.cells()) / std::max(excerpt.peak(), 1e-30F)
                : NAN;
        // std::max would drop a NaN.
        if (std::isnan(stepError) || stepError > error) {
            error = stepError;
        }
    }
    return error;
}

Document withName(const Document& document, SourceId id, const std::string& name)
{
    SourceStyle style;
    style.name = name;
    return document.withStyle(id, style);
}

Document withMuted(const Document& document, SourceId id)
{
    SourceStyle style;
    style.muted = true;
    return document.withStyle(id, style);
}

double energyOf(const AudioBlock& samples)
{
    const auto cells = samples.cells();
    return std::inner_product(cells.begin(), cells.end(), cells.begin(), 0.0);
}

double snrDb(std::span<const float> sound, std::span<const float> truth, double gain)
{
    double power = 0;
    double error = 0;
    for (std::size_t sample = 0; sample < truth.size(); ++sample) {
        power += std::pow(gain * truth[sample], 2);
        error += std::pow(sound[sample] - gain * truth[sample], 2);
    }
    return 10 * std::log10(power / error);
}

double amplitudeAt(std::span<const float> samples, double hz, int rateHz)
{
    std::complex<double> sum;
    double phase = 0;
    for (const float sample : samples) {
        sum += std::polar(1.0, phase) * static_cast<double>(sample);
        phase += 2 * std::numbers::pi * hz / rateHz;
    }
    return 2 * std::abs(sum) / static_cast<double>(samples.size());
}

AnalysisPtr demoAnalysis()
{
    static const AnalysisPtr analysis = [] {
        Settings settings;
        settings.cut.sources = 3;
        return analyse(synthesiseDemo().mixture, settings);
    }();
    return analysis;
}

} // namespace stemma::test
