#include "core/output/survey/Verdicts.h"

#include "core/io/files/FileNames.h"
#include "core/io/files/OpenFile.h"
#include "core/output/events/EventJson.h"

#include <fstream>
#include <ranges>

namespace stemma {
namespace {

/// The nearest of its source whose middle lies in it, and in which its own lies.
auto sameFindIn(auto& judged, const NamedEvent& find)
{
    const Event& event = find.event;
    auto best = judged.end();
    const auto apart = [&](auto place) { return std::abs(place->first - event.middleSeconds()); };
    for (auto place = judged.lower_bound(event.startSeconds);
         place != judged.end() && place->first <= event.endSeconds; ++place) {
        const Event& other = place->second.event;
        if (place->second.name == find.name &&
            apart(place) <= (other.endSeconds - other.startSeconds) / 2 &&
            other.lowHz <= event.highHz && event.lowHz <= other.highHz &&
            (best == judged.end() || apart(place) < apart(best))) {
            best = place;
        }
    }
    return best;
}

/// As JSON gives it back, since a file's name need not be UTF-8.
std::string keyOf(const std::string& file)
{
    return Json::parse(textOf(file));
}

} // namespace

Verdicts::Verdicts(const std::filesystem::path& path)
{
    if (std::error_code error; !exists(path, error)) {
        return;
    }
    const OpenFile file = OpenFile::toRead(path);
    const std::string text = file.read({0, file.size()});
    for (const auto line : std::views::split(text, '\n')) {
        const Json json = Json::parse(line.begin(), line.end(), nullptr, false);
        // A crash may have cut it short.
        if (!json.is_object()) {
            continue;
        }
        try {
            NamedEvent find = eventOfJson(json);
            find.verdict = static_cast<Verdict>(choice(json, "verdict", verdictNames));
            find.label = json.value("label", "");
            auto& judged = m_judged[json.at("file")];
            if (const auto earlier = sameFindIn(judged, find); earlier != judged.end()) {
                judged.erase(earlier);
            }
            judged.emplace(find.event.middleSeconds(), find);
        } catch (const std::exception& fault) {
            throw FileError(path, std::string("has a line that is no verdict: ") + fault.what());
        }
    }
}

void Verdicts::append(const std::filesystem::path& path, const std::string& file,
                      const NamedEvents& judged)
{
    if (judged.empty()) {
        return;
    }
    std::string lines;
    for (const NamedEvent& find : judged) {
        Json json{{"file", file},
                  {"verdict", verdictNames.at(std::to_underlying(find.verdict))},
                  {"label", find.label}};
        json.update(jsonOfEvent(find));
        // The break comes first, so that a line which was cut short spoils no other.
        lines += '\n' + textOf(json);
    }
    makeFolder(absolute(path).parent_path());
    if (!(std::ofstream(path, std::ios::app | std::ios::binary) << lines << std::flush)) {
        throw FileError(path, "cannot be written: " + std::generic_category().message(errno));
    }
}

const NamedEvent* Verdicts::on(const std::string& file, const NamedEvent& find) const
{
    const auto judged = m_judged.find(keyOf(file));
    if (judged == m_judged.end()) {
        return nullptr;
    }
    const auto same = sameFindIn(judged->second, find);
    return same != judged->second.end() ? &same->second : nullptr;
}

NamedEvents Verdicts::appliedTo(const std::string& file, NamedEvents events) const
{
    if (const auto known = m_judged.find(keyOf(file)); known != m_judged.end()) {
        auto left = known->second;
        for (NamedEvent& find : events) {
            if (const auto judged = sameFindIn(left, find); judged != left.end()) {
                if (judged->second.verdict != Verdict::None) {
                    const auto print = find.event.print;
                    find = judged->second;
                    find.event.print = print;
                }
                left.erase(judged);
            }
        }
        std::ranges::copy_if(left | std::views::values, std::back_inserter(events),
                             [](const NamedEvent& find) { return find.verdict != Verdict::None; });
    }
    std::ranges::stable_sort(events, {},
                             [](const NamedEvent& find) { return find.event.startSeconds; });
    return events;
}

} // namespace stemma
