#include "core/io/metadata/FieldNotes.h"

#include "core/io/metadata/Fields.h"

#include <format>
#include <regex>
#include <sstream>

namespace stemma {
namespace {

std::string_view chunkNamed(const Metadata& metadata, std::string_view id)
{
    const auto chunk = std::ranges::find(metadata.chunks, id, &Chunk::id);
    return chunk != metadata.chunks.end() ? std::string_view(chunk->bytes) : "";
}

/// From "Z", "+0200", "-05:00" or " (UTC+1)".
std::string zoneAtStartOf(const std::string& text)
{
    static const std::regex offset(R"(^ ?(?:\(UTC)?([+-])(\d\d?):?(\d\d)?)");
    if (std::smatch parts; std::regex_search(text, parts, offset)) {
        return std::format("{}{:0>2}:{:0>2}", parts.str(1), parts.str(2), parts.str(3));
    }
    return text.starts_with('Z') || text.starts_with(" (UTC)") ? "Z" : "";
}

/// A date and a time of day, with at most one sign between their numbers, as in 20240501_213000.
std::optional<LocalTime> timeIn(const std::string& text)
{
    static const std::regex stamp(
        R"((?:^|\D)((?:19|20)\d\d)\D?([01]\d)\D?([0-3]\d)\D?([0-2]\d)\D?([0-5]\d)\D?([0-5]\d))");
    std::smatch parts;
    const auto found = std::regex_search(text, parts, stamp)
                           ? isoStampAtStartOf(parts.format("$1-$2-$3T$4:$5:$6"))
                           : std::nullopt;
    return found.transform([](const Stamp& each) { return each.time; });
}

/// From "51.5 -0.12", or from "WGS84, 51.5, N, 0.12, W".
std::optional<FieldNotes::Place> positionIn(std::string text)
{
    text.erase(0, text.starts_with("WGS") ? text.find(',') : 0);
    std::ranges::replace(text, ',', ' ');
    std::istringstream stream(text);
    stream.imbue(std::locale::classic());
    FieldNotes::Place place;
    for (double* degrees : {&place.latitude, &place.longitude}) {
        if (!(stream >> *degrees)) {
            return std::nullopt;
        }
        if (std::isalpha((stream >> std::ws).peek()) != 0) {
            *degrees *= std::string_view("SW").contains(static_cast<char>(stream.get())) ? -1 : 1;
        }
    }
    // Recorders with no fix write zeros.
    const bool isReal = std::abs(place.latitude) <= 90 && std::abs(place.longitude) <= 180 &&
                        (place.latitude != 0 || place.longitude != 0);
    return isReal ? std::optional(place) : std::nullopt;
}

} // namespace

FieldNotes FieldNotes::of(const Origin& origin, int rateHz)
{
    static const Metadata none;
    const Metadata& metadata = origin.metadata ? *origin.metadata : none;
    const std::string_view guano = chunkNamed(metadata, "guan");
    const std::string_view wamd = chunkNamed(metadata, "wamd");
    // No field that is read here is longer.
    const auto textOf = [](std::string_view value) { return std::string(value.substr(0, 100)); };

    FieldNotes notes;
    notes.expansion =
        guanoValue(guano, "TE").empty() ? wamdExpansion(wamd) : guanoExpansion(guano, rateHz);
    notes.place = positionIn(textOf(guanoValue(guano, "Loc Position"))).or_else([&] {
        return positionIn(textOf(wamdValue(wamd, WamdField::Position)));
    });

    // From the least trusted on.
    constexpr std::uint64_t bextDateOffset = 320;
    constexpr std::uint64_t bextStampSize = 18;
    notes.start =
        timeIn(
            textOf(Fields(chunkNamed(metadata, "bext")).skip(bextDateOffset).take(bextStampSize)))
            .or_else([&] { return timeIn(origin.path.stem().string()); });
    for (const Tag& tag : metadata.tags) {
        if (const auto stamp = audioMothStampOf(textOf(tag.text))) {
            notes.start = stamp->time;
            notes.zone = zoneAtStartOf(textOf(tag.text).substr(stamp->size));
        }
    }
    notes.takeStamp(textOf(wamdValue(wamd, WamdField::Timestamp)));
    notes.takeStamp(textOf(guanoValue(guano, "Timestamp")));
    return notes;
}

void FieldNotes::takeStamp(const std::string& text)
{
    if (const auto stamp = isoStampAtStartOf(text)) {
        start = stamp->time;
        zone = zoneAtStartOf(text.substr(stamp->size));
    }
}

std::optional<LocalTime> FieldNotes::timeAt(double seconds) const
{
    return start.transform([&](LocalTime time) {
        return time + std::chrono::round<std::chrono::microseconds>(
                          std::chrono::duration<double>(seconds / expansion));
    });
}

std::string FieldNotes::stampAt(double seconds) const
{
    const auto time = timeAt(seconds);
    return time ? std::format("{:%FT%T}{}", std::chrono::round<std::chrono::milliseconds>(*time),
                              zone)
                : "";
}

std::optional<Clock> FieldNotes::clock() const
{
    if (!start || expansion > 1) {
        return std::nullopt;
    }
    const std::chrono::duration<double> sinceMidnight =
        *start - std::chrono::floor<std::chrono::days>(*start);
    return Clock{sinceMidnight.count()};
}

} // namespace stemma
