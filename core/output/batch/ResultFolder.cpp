#include "core/output/batch/ResultFolder.h"

#include "core/io/files/AtomicFile.h"
#include "core/io/files/FileNames.h"
#include "core/io/files/Json.h"
#include "core/output/export/OwnFiles.h"

#include <xxhash.h>

#include <format>
#include <fstream>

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

Json toJson(const Record& record)
{
    Json events = Json::array();
    for (const auto& [name, event] : record.events) {
        events.push_back({{"source", name},
                          {"start", event.startSeconds},
                          {"end", event.endSeconds},
                          {"low", event.lowHz},
                          {"high", event.highHz},
                          {"score", event.score}});
    }
    return Json{{"version", 1},
                {"signature", record.signature},
                {"has_stems", record.hasStems},
                {"has_events", record.hasEvents},
                {"has_clips", record.hasClips},
                {"files", record.files},
                {"events", events}};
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
        for (const Json& event : json.at("events")) {
            record.events.push_back({event.at("source"),
                                     {0, event.at("start"), event.at("end"), event.at("low"),
                                      event.at("high"), event.at("score")}});
        }
        return std::ranges::all_of(record.files, staysInside) ? std::optional(record)
                                                              : std::nullopt;
    } catch (const Json::exception&) {
        return std::nullopt;
    }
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
    if (!fs::exists(m_target)) {
        putInPlace(m_draft, m_target);
        return;
    }
    // The record goes first and comes back last, so that a kill leaves the folder unfinished.
    fs::remove(m_target / recordName);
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
