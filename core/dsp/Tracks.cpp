#include "core/dsp/Tracks.h"

#include "core/base/Parallel.h"

namespace stemma {

void Tracks::stream(const std::function<void(int, const AudioBlock&)>& take,
                    const Progress& progress) const
{
    constexpr Index valuesInFlight = Index{1} << 25;
    // Long enough that the frames shared with the next chunk, which are made twice, matter little,
    // unless hundreds of tracks would then fill the memory.
    const Index chunkSamples =
        std::clamp<Index>(valuesInFlight / (Index{channels} * count), 1024, std::max(rateHz, 8192));
    const Range chunks{0, range.chunkCount(chunkSamples)};
    const Index batchSize = std::clamp<Index>(valuesInFlight / (chunkSamples * channels * count), 1,
                                              Index{8} * threadCount());
    for (Index number = 0; number < chunks.chunkCount(batchSize); ++number) {
        const Range batch = chunks.chunk(number, batchSize);
        progress.report(batch.begin, chunks.size());
        std::vector<std::vector<AudioBlock>> rendered(batch.size());
        parallelFor(batch.size(), [&](Index chunk) {
            rendered[chunk] = render(range.chunk(batch.begin + chunk, chunkSamples));
        });
        parallelFor(count, [&](Index track) {
            for (const auto& blocks : rendered) {
                take(static_cast<int>(track), blocks[track]);
            }
        });
    }
    progress.report(1);
}

std::vector<RecordingPtr> Tracks::record(const Progress& progress,
                                         const std::filesystem::path& madeFrom) const
{
    std::vector<std::shared_ptr<Recording>> recordings(count);
    std::ranges::generate(recordings, [&] {
        return std::make_shared<Recording>(rateHz, channels, Origin{madeFrom},
                                           Recording::memoryBudget() / count);
    });
    stream([&](int track, const AudioBlock& block) { recordings[track]->append(block); }, progress);
    return {recordings.begin(), recordings.end()};
}

} // namespace stemma
