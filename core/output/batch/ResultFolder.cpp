#include "core/output/batch/ResultFolder.h"

#include "core/io/files/AtomicFile.h"
#include "core/io/files/FileNames.h"
#include "core/io/files/Npy.h"
#include "core/io/files/OpenFile.h"
#include "core/methods/calls/Print.h"
#include "core/output/events/EventJson.h"
#include "core/output/export/OwnFiles.h"

#include <xxhash.h>

#include <bit>
#include <format>
#include <fstream>
#include <ranges>

namespace stemma {
namespace {

namespace fs = std::filesystem;

fs::path hiddenFolderFor(const fs::path& target)
{
    // By a hash, because the name itself may leave no room for more.
    const std::string name = target.filename().string();
    return target.parent_path() /
           std::format(".stemma-{:x}.part", XXH3_64bits(name.data(), name.size()));
}

constexpr const char* printsName = ".stemma-finds.npy";
using PrintBytes = std::array<std::uint8_t, sizeof(calls::Print)>;

Json toJson(const Record& record)
{
    const auto listOf = [](const NamedEvents& events) {
        return std::vector(std::from_range, events | std::views::transform(jsonOfEvent));
    };
    const auto& [name, path, seconds, notes] = record.recording;
    Json recording{{"path", path.string()},
                   {"seconds", seconds},
                   {"start", notes.stampAt(0)},
                   {"expansion", notes.expansion}};
    if (notes.place) {
        recording["place"] = {notes.place->latitude, notes.place->longitude};
    }
    return Json{{"version", 1},
                {"signature", record.signature},
                {"recording", recording},
                {"has_stems", record.hasStems},
                {"has_events", record.hasEvents},
                {"has_clips", record.hasClips},
                {"song_gap", record.songGapSeconds ? Json(*record.songGapSeconds) : Json()},
                {"files", record.files},
                {"events", listOf(record.events)},
                {"finds", listOf(record.finds)}};
}

ListedFile listedFileOf(const Json& json)
{
    ListedFile file{{}, json.value("path", ""), json.value("seconds", 0.0)};
    file.notes.takeStamp(json.value("start", ""));
    file.notes.expansion = std::clamp(json.value("expansion", 1), 1, mostExpansion);
    if (json.contains("place")) {
        file.notes.place = {json.at("place").at(0), json.at("place").at(1)};
    }
    return file;
}

std::string printsOf(const NamedEvents& finds)
{
    Table<std::uint8_t> table(std::ssize(finds), sizeof(calls::Print));
    for (const auto [row, named] : std::views::enumerate(finds)) {
        std::ranges::copy(std::bit_cast<PrintBytes>(*named.event.print), table.row(row).begin());
    }
    return toNpy(table);
}

bool staysInside(const fs::path& file)
{
    return file.is_relative() && !std::ranges::contains(file, "..");
}

} // namespace

std::optional<Record> Record::in(const fs::path& folder)
{
    try {
        const Json json = Json::parse(std::ifstream(folder / ResultFolder::recordName));
        Record record{json.at("signature"), json.at("files"),      {},
                      json.at("has_stems"), json.at("has_events"), json.at("has_clips")};
        std::ranges::transform(json.at("events"), std::back_inserter(record.events), eventOfJson);
        // Those of Stemma 1.0 have none of these.
        std::ranges::transform(json.value("finds", Json::array()), std::back_inserter(record.finds),
                               eventOfJson);
        if (const Json gap = json.value("song_gap", Json()); gap.is_number()) {
            record.songGapSeconds = gap.get<double>();
        }
        record.recording = listedFileOf(json.value("recording", Json::object()));
        return std::ranges::all_of(record.files, staysInside) ? std::optional(record)
                                                              : std::nullopt;
    } catch (const Json::exception&) {
        return std::nullopt;
    }
}

void Record::readPrints(const fs::path& folder)
{
    if (std::error_code error; finds.empty() || !exists(folder / printsName, error)) {
        return;
    }
    try {
        const OpenFile file = OpenFile::toRead(folder / printsName);
        const auto table = fromNpy<std::uint8_t>(file.read({0, file.size()}), std::ssize(finds),
                                                 sizeof(calls::Print));
        for (auto [row, named] : std::views::enumerate(finds)) {
            PrintBytes bytes{};
            std::ranges::copy(table.row(row), bytes.begin());
            named.event.print =
                std::make_shared<const calls::Print>(std::bit_cast<calls::Print>(bytes));
        }
    } catch (const std::invalid_argument& fault) {
        throw FileError(folder / printsName, std::format("is damaged: {}", fault.what()));
    }
}

std::vector<std::string> resultsIn(const fs::path& output)
{
    std::vector<std::string> names;
    for (fs::recursive_directory_iterator entry(output,
                                                fs::directory_options::skip_permission_denied);
         entry != end(entry); ++entry) {
        std::error_code error;
        const bool isDraft = entry->path().filename().string().starts_with(".stemma-");
        const bool isResult = !isDraft && exists(entry->path() / ResultFolder::recordName, error);
        if (isResult) {
            names.push_back(entry->path().lexically_relative(output).generic_string());
        }
        if (isResult || isDraft) {
            entry.disable_recursion_pending();
        }
    }
    std::ranges::sort(names);
    return names;
}

ResultFolder::ResultFolder(fs::path target)
    : m_target(std::move(target)), m_hidden(hiddenFolderFor(m_target)),
      // A name of its own, so that a worker whose lease ran out cannot write into the next one's.
      m_draft(m_hidden / uniqueName())
{
    makeFolder(m_target.parent_path());
    m_lock.emplace(m_hidden / "worker.lock");
    for (const fs::directory_entry& entry : fs::directory_iterator(m_hidden)) {
        if (entry.path().stem() != "worker") {
            fs::remove_all(entry.path());
        }
    }
    makeFolder(m_draft);
}

ResultFolder::~ResultFolder()
{
    std::error_code error;
    fs::remove_all(m_draft, error);
    m_lock.reset();
    // It stays if another worker is in it by now.
    fs::remove(m_hidden, error);
}

void ResultFolder::tidy(const fs::path& target)
{
    if (std::error_code error; fs::exists(hiddenFolderFor(target), error)) {
        const ResultFolder cleared(target);
    }
}

void ResultFolder::publish(const Record& record, const fs::path& recording)
{
    writeWhole(m_draft / recordName, textOf(toJson(record), 1) + '\n');
    if (!record.finds.empty()) {
        writeWhole(m_draft / printsName, printsOf(record.finds));
    }
    if (!fs::exists(m_target)) {
        putInPlace(m_draft, m_target);
        return;
    }
    // The record goes first and comes back last, so that a kill leaves the folder unfinished.
    fs::remove(m_target / recordName);
    fs::remove(m_target / printsName);
    if (!record.finds.empty()) {
        putInPlace(m_draft / printsName, m_target / printsName);
    }
    std::map<fs::path, OwnFiles::Paths> written{{m_target, {}}, {m_target / clipFolderName, {}}};
    for (const fs::path file : record.files) {
        const fs::path path = m_target / file;
        requireReplaceable(path, recording, true);
        makeFolder(path.parent_path());
        putInPlace(m_draft / file, path);
        if (!std::ranges::contains(eventTableNames, file)) {
            written[path.parent_path()].push_back(path);
        }
    }
    for (const auto& [folder, paths] : written) {
        OwnFiles own(folder);
        own.update(paths, own.besides(paths, recording));
    }
    putInPlace(m_draft / recordName, m_target / recordName);
}

} // namespace stemma
