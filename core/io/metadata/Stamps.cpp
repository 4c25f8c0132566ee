#include "core/io/metadata/Stamps.h"

#include "core/io/metadata/Fields.h"
#include "core/io/metadata/Text.h"

#include <ranges>
#include <sstream>
#include <utility>

namespace stemma {
namespace {

int believedExpansion(std::uint64_t stated)
{
    return stated > 0 && stated <= mostExpansion ? static_cast<int>(stated) : 1;
}

} // namespace

std::chrono::microseconds durationOf(Index samples, double rateHz)
{
    return std::chrono::round<std::chrono::microseconds>(
        std::chrono::duration<double>(static_cast<double>(samples) / rateHz));
}

std::optional<Stamp> stampAtStartOf(const std::string& text, const char* format)
{
    // With a space, so that the stream does not end with the stamp.
    std::istringstream stream(text + ' ');
    stream.imbue(std::locale::classic());
    LocalTime time;
    stream >> std::chrono::parse(format, time);
    if (!stream) {
        return std::nullopt;
    }
    // Digits finer than a microsecond belong to it too.
    return Stamp{time, std::min(text.find_first_not_of("0123456789", stream.tellg()), text.size())};
}

std::optional<Stamp> isoStampAtStartOf(const std::string& text)
{
    const bool hasSpace = text.size() > stampDateSize && text[stampDateSize] == ' ';
    return stampAtStartOf(text, hasSpace ? "%F %T" : "%FT%T");
}

std::optional<Stamp> audioMothStampOf(const std::string& comment)
{
    return stampAtStartOf(comment, "Recorded at %T %d/%m/%Y");
}

std::string_view guanoValue(std::string_view guano, std::string_view key)
{
    const auto trimmed = [](std::string_view text) {
        constexpr std::string_view space(" \t\r\0", 4);
        text.remove_prefix(std::min(text.find_first_not_of(space), text.size()));
        return text.substr(0, text.find_last_not_of(space) + 1);
    };
    for (const auto part : std::views::split(guano, '\n')) {
        const std::string_view line(part);
        if (const std::size_t colon = line.find(':');
            colon != std::string_view::npos && trimmed(line.substr(0, colon)) == key) {
            return trimmed(line.substr(colon + 1));
        }
    }
    return {};
}

int guanoExpansion(std::string_view guano, int rateHz)
{
    // Its rate is the real one, so a file that has that rate is not expanded, whatever TE says.
    const bool isRealTime =
        numberIn(guanoValue(guano, "Samplerate")) == static_cast<std::uint64_t>(rateHz);
    return isRealTime ? 1 : believedExpansion(numberIn(guanoValue(guano, "TE")).value_or(1));
}

std::string_view wamdValue(std::string_view wamd, WamdField wanted)
{
    // A field has an id of two bytes and a size of four.
    for (Fields fields(wamd); fields.has(6);) {
        const std::uint64_t id = fields.number(2);
        const std::string_view value = fields.take(fields.number(4));
        if (std::cmp_equal(id, std::to_underlying(wanted))) {
            return value;
        }
    }
    return {};
}

int wamdExpansion(std::string_view wamd)
{
    return believedExpansion(Fields(wamdValue(wamd, WamdField::TimeExpansion)).number(2));
}

} // namespace stemma
