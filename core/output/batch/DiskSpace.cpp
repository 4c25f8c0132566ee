#include "core/io/audio/AudioReader.h"
#include "core/output/batch/Batch.h"
#include "core/output/batch/ResultFolder.h"

#include <format>

namespace stemma {
namespace {

double bytesPerValue(SampleFormat format)
{
    if (format == SampleFormat::Float) {
        return 4;
    }
    // FLAC saves about a third.
    return format == SampleFormat::Pcm24 ? 3 : 2;
}

/// How many times the recording's length is written.
double copiesOf(const Batch& batch)
{
    const Order& order = batch.order;
    double stems = batch.recipe.settings.cut.sources.value_or(
        2 + static_cast<int>(batch.recipe.sounds.size()));
    if (!order.isOfAllSources()) {
        stems = std::max(1.0, static_cast<double>(order.only.size()));
    }
    return (order.stems ? stems : 0) + (order.clips ? stems / 10 : 0);
}

} // namespace

void requireDiskSpace(const Batch& batch, const std::vector<BatchInput>& inputs)
{
    // A folder and some small files, each of which takes a block.
    constexpr double bytesPerResult = 16384;
    const std::filesystem::path& output = batch.order.options.folder;
    const double perValue = copiesOf(batch) * bytesPerValue(batch.order.options.format);
    double needed = 0;
    for (const BatchInput& input : inputs) {
        if (std::error_code error; !exists(output / input.name / ResultFolder::recordName, error)) {
            needed +=
                bytesPerResult +
                (perValue > 0 ? perValue * static_cast<double>(declaredValues(input.path)) : 0);
        }
    }
    const auto available = static_cast<double>(std::filesystem::space(output).available);
    if (needed > available) {
        throw FileError(output, std::format("has {:.0f} MB free, but the results need about {:.0f} "
                                            "MB. Events and clips take far less than stems",
                                            available / 1e6, needed / 1e6));
    }
}

} // namespace stemma
