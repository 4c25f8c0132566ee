#include "core/io/metadata/Ixml.h"

#include "core/io/metadata/Text.h"

#include <cmath>
#include <format>
#include <ranges>

namespace stemma {
namespace {

constexpr std::size_t none = std::string::npos;

struct Element {
    std::size_t begin;
    std::size_t textBegin;
    std::size_t textEnd;
    std::size_t end;
};

/// The first of this name that starts at `from` or later, and has both of its tags.
std::optional<Element> find(std::string_view xml, std::string_view name, std::size_t from = 0)
{
    const std::string opening = std::format("<{}", name);
    const std::string closing = std::format("</{}>", name);
    for (std::size_t begin = xml.find(opening, from); begin != none;
         begin = xml.find(opening, from)) {
        from = begin + opening.size();
        if (xml.substr(from, 1).find_first_of("> \t\r\n") == none) {
            continue;
        }
        from = xml.find('>', from);
        if (from != none && xml[from - 1] != '/') {
            const std::size_t textEnd = xml.find(closing, from);
            return textEnd != none
                       ? std::optional(Element{begin, from + 1, textEnd, textEnd + closing.size()})
                       : std::nullopt;
        }
    }
    return std::nullopt;
}

std::string unescaped(std::string text)
{
    for (const auto& [entity, character] : {std::pair{"&lt;", "<"},
                                            {"&gt;", ">"},
                                            {"&quot;", "\""},
                                            {"&apos;", "'"},
                                            {"&amp;", "&"}}) {
        text.assign_range(std::views::split(text, std::string_view(entity)) |
                          std::views::join_with(*character) | std::ranges::to<std::string>());
    }
    return text;
}

void setNumber(std::string& xml, std::string_view name, std::uint64_t number)
{
    if (const auto element = find(xml, name)) {
        xml.replace(element->textBegin, element->textEnd - element->textBegin,
                    std::to_string(number));
    }
}

/// A count of samples, which iXML keeps in two elements of 32 bits.
struct Count {
    std::string_view high;
    std::string_view low;

    std::optional<std::uint64_t> in(std::string_view xml) const
    {
        return numberIn(ixmlText(xml, low)).transform([&](std::uint64_t number) {
            return number + (numberIn(ixmlText(xml, high)).value_or(0) << 32U);
        });
    }

    void set(std::string& xml, std::uint64_t samples) const
    {
        const bool isSplit = find(xml, high).has_value();
        setNumber(xml, high, samples >> 32U);
        setNumber(xml, low, isSplit ? samples & 0xFFFFFFFF : samples);
    }

    void add(std::string& xml, std::uint64_t samples) const
    {
        if (const auto count = in(xml)) {
            set(xml, *count + samples);
        }
    }
};

/// Empty if it lies outside the part.
std::string syncPointOfPart(std::string point, SampleRange part)
{
    constexpr Count position{"SYNC_POINT_HIGH", "SYNC_POINT_LOW"};
    constexpr std::string_view duration = "SYNC_POINT_EVENT_DURATION";
    constexpr std::uint64_t largest = std::uint64_t{1} << 60;
    const auto stated = position.in(point);
    // An absolute one counts from midnight, and stays true.
    if (!stated || ixmlText(point, "SYNC_POINT_TYPE").contains("ABSOLUTE")) {
        return point;
    }
    const auto begin = static_cast<Index>(std::min(*stated, largest));
    const auto length =
        static_cast<Index>(std::min(numberIn(ixmlText(point, duration)).value_or(0), largest));
    const SampleRange inside = part.intersection({begin, begin + length});
    if (inside.empty() && !part.contains(begin)) {
        return {};
    }
    position.set(point, inside.begin - part.begin);
    setNumber(point, duration, inside.size());
    return point;
}

std::string withSyncPointsOfPart(const std::string& xml, SampleRange part)
{
    std::string edited;
    std::size_t done = 0;
    std::uint64_t count = 0;
    while (const auto element = find(xml, "SYNC_POINT", done)) {
        const std::string point =
            syncPointOfPart(xml.substr(element->begin, element->end - element->begin), part);
        edited.append(xml, done, element->begin - done).append(point);
        count += point.empty() ? 0 : 1;
        done = element->end;
    }
    setNumber(edited.append(xml, done), "SYNC_POINT_COUNT", count);
    return edited;
}

} // namespace

std::string_view ixmlText(std::string_view xml, std::string_view name)
{
    const auto element = find(xml, name);
    return element ? xml.substr(element->textBegin, element->textEnd - element->textBegin) : "";
}

std::vector<std::string> trackNamesIn(std::string_view xml, int channels)
{
    std::vector<std::string> names(channels);
    std::uint64_t number = 0;
    for (auto track = find(xml, "TRACK"); track; track = find(xml, "TRACK", track->end)) {
        const std::string_view own = xml.substr(track->begin, track->end - track->begin);
        number = numberIn(ixmlText(own, "INTERLEAVE_INDEX")).value_or(number + 1);
        if (number - 1 < names.size()) {
            names[number - 1] = unescaped(asUtf8(ixmlText(own, "NAME")));
        }
    }
    return names;
}

std::string ixmlOfPart(std::string xml, SampleRange part, int rateHz)
{
    // The stamp keeps the recorder's rate when a file is converted to another.
    constexpr std::uint64_t highestRateHz = 1 << 24;
    const std::uint64_t statedRateHz = numberIn(ixmlText(xml, "TIMESTAMP_SAMPLE_RATE")).value_or(0);
    const std::uint64_t stampRateHz =
        statedRateHz > 0 && statedRateHz < highestRateHz ? statedRateHz : rateHz;
    Count{"TIMESTAMP_SAMPLES_SINCE_MIDNIGHT_HI", "TIMESTAMP_SAMPLES_SINCE_MIDNIGHT_LO"}.add(
        xml,
        std::llround(static_cast<double>(part.begin) * static_cast<double>(stampRateHz) / rateHz));
    Count{"BWF_TIME_REFERENCE_HIGH", "BWF_TIME_REFERENCE_LOW"}.add(xml, part.begin);
    return withSyncPointsOfPart(xml, part);
}

std::string withLoudnessBlanked(std::string xml)
{
    for (const char* name :
         {"LOUDNESS", "BWF_LOUDNESS_VALUE", "BWF_LOUDNESS_RANGE", "BWF_MAX_TRUE_PEAK_LEVEL",
          "BWF_MAX_MOMENTARY_LOUDNESS", "BWF_MAX_SHORT_TERM_LOUDNESS", "loudness", "loudnessRange",
          "maxPeak", "rmsPower", "loudnessMetadata"}) {
        for (auto element = find(xml, name); element; element = find(xml, name, element->end)) {
            std::fill_n(&xml[element->begin], element->end - element->begin, ' ');
        }
    }
    return xml;
}

std::string ixmlOfTimecode(int frames, int perSeconds, bool dropsFrames)
{
    return std::format("<?xml version=\"1.0\" encoding=\"UTF-8\"?><BWFXML><SPEED>"
                       "<TIMECODE_RATE>{}/{}</TIMECODE_RATE><TIMECODE_FLAG>{}</TIMECODE_FLAG>"
                       "</SPEED></BWFXML>",
                       frames, perSeconds, dropsFrames ? "DF" : "NDF");
}

} // namespace stemma
