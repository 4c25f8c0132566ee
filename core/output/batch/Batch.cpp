#include "core/output/batch/Batch.h"

#include "core/base/Memory.h"
#include "core/base/Parallel.h"
#include "core/io/audio/AudioReader.h"
#include "core/io/files/FileNames.h"
#include "core/output/batch/Lookout.h"
#include "core/output/batch/ResultFolder.h"
#include "core/output/survey/Results.h"

#include <xxhash.h>

#include <atomic>
#include <format>
#include <fstream>
#include <future>
#include <mutex>

namespace stemma {
namespace {

namespace fs = std::filesystem;
using Status = BatchOutcome::Status;

/// The size, and a hash of evenly spread pieces: an archive is too large to read again just to skip
/// it.
std::string signatureOf(const fs::path& path)
{
    constexpr Index pieces = 32;
    constexpr Index pieceBytes = 4096;
    std::error_code error;
    const auto size = static_cast<Index>(fs::file_size(path, error));
    std::string bytes(pieces * pieceBytes, 0);
    std::ifstream file(path, std::ios::binary);
    for (Index piece = 0; piece < pieces; ++piece) {
        file.seekg(std::max<Index>(size - pieceBytes, 0) * piece / (pieces - 1));
        file.read(&bytes[piece * pieceBytes], pieceBytes);
    }
    return std::format("{}-{:016x}", size, XXH3_64bits(bytes.data(), bytes.size()));
}

bool covers(const Record& record, const Order& order)
{
    return (record.hasStems || !order.stems) && (record.hasEvents || !order.events) &&
           (record.hasClips || !order.clips);
}

void requireFile(const fs::path& path)
{
    if (std::error_code error; fs::is_directory(path, error)) {
        const fs::directory_iterator listing(path, error);
        throw FileError(path, error ? "cannot be opened as a folder: " + error.message()
                                    : "holds no recordings");
    }
}

/// Throws FileError if what is there may be neither skipped nor replaced.
bool isFinished(const Batch& batch, const BatchInput& input)
{
    const fs::path target = batch.order.options.folder / input.name;
    const std::optional<Record> record = Record::in(target);
    const bool isOwn = record && record->signature == signatureOf(input.path);
    const auto isThere = [&](const std::string& file) { return fs::exists(target / file); };
    if (batch.skipExisting && isOwn && covers(*record, batch.order) &&
        std::ranges::all_of(record->files, isThere)) {
        return true;
    }
    if (fs::exists(target) && !fs::is_directory(target)) {
        throw FileError(target, "is a file, and cannot be replaced with a folder");
    }
    if (fs::exists(target) && !fs::is_empty(target) && !batch.order.options.overwrite &&
        !(batch.skipExisting && isOwn)) {
        throw record && !isOwn ? FileError(target, "already holds the result of another recording")
                               : FileExists(target);
    }
    return false;
}

/// A short recording has too little work in a step to keep all cores busy, so they run side by
/// side. Long ones take turns, which bounds the memory.
enum class Turn { SideBySide, Alone };
struct NeedsATurnAlone {};

/// Only reading tells whether it is short: an hour of Opus is a small file, and may state no
/// length.
RecordingPtr readInTurn(const fs::path& path, const std::vector<int>& tracks, Turn turn,
                        const Progress& progress)
{
    constexpr Index mostShortValues = 8 << 20;
    if (turn == Turn::Alone) {
        return readRecording(path, progress, {}, tracks);
    }
    // A pipe can be read only once.
    if (std::error_code error; fs::is_fifo(path, error)) {
        throw NeedsATurnAlone();
    }
    // It has not begun, for those who watch, until it is known to be short.
    const auto watch = [](const Recording& part, Index likelyLength) {
        if (std::max(part.length(), likelyLength) * part.channels() > mostShortValues) {
            throw NeedsATurnAlone();
        }
    };
    return readRecording(path, progress.part(0, 0), watch, tracks);
}

/// Each lane checks its memory by itself, so all of them have to fit.
int laneCount()
{
    constexpr Index bytesPerLane = 400 << 20;
    return static_cast<int>(std::clamp<Index>(availableMemory() / bytesPerLane, 1, threadCount()));
}

BatchOutcome process(const Batch& batch, const Lookout& lookout, const BatchInput& input, Turn turn,
                     const Progress& progress)
{
    requireFile(input.path);
    const fs::path target = batch.order.options.folder / input.name;
    if (isFinished(batch, input)) {
        ResultFolder::tidy(target);
        return {Status::Skipped};
    }
    const RecordingPtr recording =
        readInTurn(input.path, batch.tracks, turn, progress.part(0, 0.05));
    ResultFolder folder(target);
    // Again, since another process may have finished it meanwhile.
    if (isFinished(batch, input)) {
        return {Status::Skipped};
    }
    Order order = batch.order;
    order.options.folder = folder.draft();
    // Asking for events must not cost an earlier run's stems, nor leave them out of step.
    const Record earlier = Record::in(target).value_or(Record());
    order.stems = order.stems || earlier.hasStems;
    order.events = order.needsEvents() || earlier.hasEvents;
    order.clips = order.clips || earlier.hasClips;
    const Progress analysing = progress.part(0.05, 0.7);
    const Progress writing = progress.part(0.7, 1);
    const auto document = lookout.suffices(order)
                              ? std::nullopt
                              : std::optional(separate(recording, batch.recipe, analysing));
    const Fulfilment written =
        document ? fulfil(order, *document, writing)
                 : fulfil(order, recording,
                          lookout.find(*recording, batch.recipe.area.of(*recording), analysing,
                                       order.only),
                          writing);

    Record record{signatureOf(input.path),
                  {},
                  written.events,
                  order.stems,
                  order.events,
                  order.clips,
                  listingOf(*recording),
                  written.finds,
                  order.songGapSeconds};
    for (const fs::path& path : written.paths) {
        record.files.push_back(path.lexically_relative(folder.draft()).generic_string());
    }
    folder.publish(record, input.path);

    BatchOutcome outcome{
        Status::Done, recording->warnings(),
        document ? document->steps().front().sourceCount() : static_cast<int>(order.only.size()),
        static_cast<int>(joinedIntoSongs(written.events, order.songGapSeconds).size())};
    outcome.messages.append_range(lookout.obstaclesIn(*recording));
    if (written.stems.gain < 1) {
        outcome.messages.push_back(gainWarning(written.stems.gain));
    }
    for (std::string& message : outcome.messages) {
        message.insert(0, input.path.string() + ": ");
    }
    return outcome;
}

/// Empty if it has to be tried again, alone.
std::optional<BatchOutcome> attempt(const Batch& batch, const Lookout& lookout,
                                    const BatchInput& input, Turn turn, const Progress& progress)
{
    const auto failure = [](const FileError& error) {
        return BatchOutcome{Status::Failed, {error.what()}};
    };
    try {
        progress.report(0);
        return process(batch, lookout, input, turn, progress);
    } catch (const Cancelled&) {
        throw;
    } catch (const NeedsATurnAlone&) {
        return std::nullopt;
    } catch (const std::bad_alloc&) {
        return turn == Turn::Alone ? std::optional(failure({input.path, outOfMemory}))
                                   : std::nullopt;
    } catch (const FileError& error) {
        return failure(error);
    } catch (const std::exception& error) {
        return failure({input.path, error.what()});
    }
}

} // namespace

void Batch::run(const std::vector<BatchInput>& inputs, const Watcher& watcher) const
{
    makeFolder(order.options.folder);
    if (order.needsEvents()) {
        requireTablesReplaceable(order.options.folder, order.options.overwrite);
    }
    // Not before a recording is searched, since the finds of those that are skipped are of the old
    // ones.
    std::once_flag soundsKept;
    const Lookout lookout(recipe.sounds);
    requireDiskSpace(*this, inputs);

    // Not std::vector<bool>, whose elements threads cannot set apart.
    std::vector<char> finished(inputs.size());
    for (const Turn turn : {Turn::SideBySide, Turn::Alone}) {
        std::atomic<std::size_t> next = 0;
        const auto work = [&] {
            for (std::size_t index = next++; index < inputs.size(); index = next++) {
                if (finished[index] != 0) {
                    continue;
                }
                if (const auto outcome =
                        attempt(*this, lookout, inputs[index], turn, watcher.progressOf(index))) {
                    finished[index] = 1;
                    if (outcome->status == Status::Done && order.needsEvents()) {
                        std::call_once(soundsKept, keepSounds, recipe.sounds, order.options.folder);
                    }
                    watcher.finished(index, *outcome);
                }
            }
        };
        std::vector<std::future<void>> lanes(turn == Turn::Alone ? 1 : laneCount());
        std::ranges::generate(lanes, [&] { return std::async(std::launch::async, work); });
        std::ranges::for_each(lanes, &std::future<void>::get);
    }
    if (order.needsEvents() || hasOwnTables(order.options.folder)) {
        gatherTables(order.options.folder, order.options.overwrite && order.needsEvents());
    }
}

} // namespace stemma
