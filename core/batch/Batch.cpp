#include "core/batch/Batch.h"

#include "core/audio/AudioReader.h"
#include "core/base/Parallel.h"
#include "core/batch/ResultFolder.h"
#include "core/batch/Room.h"
#include "core/files/AtomicFile.h"
#include "core/files/FileNames.h"

#include <xxhash.h>

#include <atomic>
#include <cmath>
#include <format>
#include <fstream>
#include <future>
#include <map>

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

BatchOutcome process(const Batch& batch, const BatchInput& input, const Progress& progress)
{
    requireFile(input.path);
    if (isFinished(batch, input)) {
        return {Status::Skipped};
    }
    const RecordingPtr recording = readRecording(input.path, progress.part(0, 0.05));
    const fs::path target = batch.order.options.folder / input.name;
    std::optional<ResultFolder> folder;
    while (!folder || !folder->isOurs()) {
        folder.emplace(target);
    }
    // Again, since another process may have finished it meanwhile.
    if (isFinished(batch, input)) {
        return {Status::Skipped};
    }
    const Document document = separate(recording, batch.recipe, progress.part(0.05, 0.7));
    Order order = batch.order;
    order.options.folder = folder->draft();
    // Asking for events must not cost an earlier run's stems, nor leave them out of step.
    const Record earlier = Record::in(target).value_or(Record());
    order.stems = order.stems || earlier.hasStems;
    order.events = order.needsEvents() || earlier.hasEvents;
    order.clips = order.clips || earlier.hasClips;
    const Fulfilment written = fulfil(order, document, progress.part(0.7, 1));

    Record record{
        signatureOf(input.path), {}, written.events, order.stems, order.events, order.clips};
    for (const fs::path& path : written.paths) {
        record.files.push_back(path.lexically_relative(folder->draft()).generic_string());
    }
    folder->publish(record, input.path);

    BatchOutcome outcome{Status::Done, recording->warnings(),
                         document.sourceCount(0, document.layers().front().clusters),
                         static_cast<int>(written.events.size())};
    if (written.stems.gain < 1) {
        outcome.messages.push_back(gainWarning(written.stems.gain));
    }
    for (std::string& message : outcome.messages) {
        message.insert(0, input.path.string() + ": ");
    }
    return outcome;
}

BatchOutcome attempt(const Batch& batch, const BatchInput& input, const Progress& progress)
{
    try {
        progress.report(0);
        return process(batch, input, progress);
    } catch (const Cancelled&) {
        throw;
    } catch (const FileError& error) {
        return {Status::Failed, {error.what()}};
    } catch (const std::exception& error) {
        return {Status::Failed, {FileError(input.path, error.what()).what()}};
    }
}

/// From every record in the output folder, so that it covers earlier runs and other processes.
void gatherEvents(const fs::path& output)
{
    const FileLock lock(output / ".stemma-events.lock");
    std::map<std::string, std::string> rows;
    for (fs::recursive_directory_iterator entry(output,
                                                fs::directory_options::skip_permission_denied);
         entry != end(entry); ++entry) {
        std::error_code error;
        const bool isDraft = entry->path().filename().string().starts_with(".stemma-");
        const auto record =
            !isDraft && entry->is_directory(error) ? Record::in(entry->path()) : std::nullopt;
        if (record) {
            const std::string name = entry->path().lexically_relative(output).generic_string();
            rows[name] = csvRows(name, record->events);
        }
        if (record || isDraft) {
            entry.disable_recursion_pending();
        }
    }
    AtomicFile csv(output / Batch::csvName);
    csv.write(csvHeader);
    for (const auto& file : rows) {
        csv.write(file.second);
    }
    csv.commit();
}

bool hasOwnCsv(const fs::path& output)
{
    std::string line;
    std::getline(std::ifstream(output / Batch::csvName), line);
    return line + '\n' == csvHeader;
}

} // namespace

void Batch::run(const std::vector<BatchInput>& inputs, const Watcher& watcher) const
{
    makeFolder(order.options.folder);
    // The list of events is rewritten by every run, but a table of the user's own is not.
    if (order.needsEvents() && fs::exists(order.options.folder / csvName) &&
        !hasOwnCsv(order.options.folder)) {
        requireReplaceable(order.options.folder / csvName, {}, order.options.overwrite);
    }
    requireRoom(*this, inputs);

    // A small file has too little work in a step to keep all cores busy, so they run side by side.
    // Large ones take turns, which bounds the memory.
    constexpr std::uintmax_t largestSmallBytes = 16 << 20;
    std::array<std::vector<std::size_t>, 2> smallAndLarge;
    for (std::size_t index = 0; index < inputs.size(); ++index) {
        std::error_code error;
        const bool large = fs::file_size(inputs[index].path, error) > largestSmallBytes && !error;
        smallAndLarge.at(large ? 1 : 0).push_back(index);
    }
    int lanes = threadCount();
    for (const std::vector<std::size_t>& queue : smallAndLarge) {
        std::atomic<std::size_t> next = 0;
        const auto work = [&] {
            for (std::size_t place = next++; place < queue.size(); place = next++) {
                const std::size_t index = queue[place];
                watcher.finished(index, attempt(*this, inputs[index], watcher.progressOf(index)));
            }
        };
        std::vector<std::future<void>> running(std::exchange(lanes, 1));
        std::ranges::generate(running, [&] { return std::async(std::launch::async, work); });
        std::ranges::for_each(running, &std::future<void>::get);
    }
    if (order.needsEvents() || hasOwnCsv(order.options.folder)) {
        gatherEvents(order.options.folder);
    }
}

} // namespace stemma
