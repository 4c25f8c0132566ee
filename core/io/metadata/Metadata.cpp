#include "core/io/metadata/Metadata.h"

#include "core/io/metadata/Text.h"

#include <array>

namespace stemma {
namespace {

constexpr int speakerCount = 18;

/// Whether it would be untrue of other samples, or in another container.
bool describesEncoding(std::string_view capitals)
{
    constexpr std::array names{"ENCODER",
                               "ENCODER_OPTIONS",
                               "ENCODING APPLICATION",
                               "SOFTWARE",
                               "TSSE",
                               "TLEN",
                               "DURATION",
                               "APPROXIMATE DURATION IN SECONDS",
                               "BPS",
                               "MAJOR_BRAND",
                               "MINOR_VERSION",
                               "COMPATIBLE_BRANDS",
                               "HANDLER_NAME",
                               "VENDOR_ID",
                               "ITUNNORM",
                               "ITUNSMPB",
                               "OPERATIONAL_PATTERN_UL"};
    constexpr std::array prefixes{"REPLAYGAIN_",  "R128_",     "MP3GAIN_", "NUMBER_OF_",
                                  "_STATISTICS_", "DURATION-", "BPS-",     "ID3V2_PRIV."};
    return std::ranges::contains(names, capitals) ||
           std::ranges::any_of(prefixes,
                               [&](const char* prefix) { return capitals.starts_with(prefix); });
}

} // namespace

bool Tag::is(std::string_view capitals) const
{
    return inCapitals(name) == capitals;
}

void Metadata::addTag(std::string_view name, std::string_view text)
{
    const Tag tag{asUtf8(name), asUtf8(text.substr(0, text.find('\0')))};
    if (tag.is(timeReferenceTag)) {
        timeReference = numberIn(tag.text);
    } else if (tag.is(speakersTag)) {
        speakers = speakerMaskOf({std::strtoull(tag.text.c_str(), nullptr, 16)});
    } else if (!tag.name.empty() && !tag.text.empty() && !describesEncoding(inCapitals(name))) {
        tags.push_back(tag);
    }
}

bool Metadata::hasLayout(int channels) const
{
    constexpr std::array<std::uint32_t, 2> monoAndStereo{0b100, 0b11};
    return isAmbisonic ||
           (speakers != 0 && (channels > 2 || speakers != monoAndStereo.at(channels - 1)));
}

std::uint32_t speakerMaskOf(const std::vector<std::uint64_t>& speakersInOrder)
{
    std::uint64_t mask = 0;
    for (const std::uint64_t speakers : speakersInOrder) {
        const std::uint64_t first = speakers & -speakers;
        if (first <= mask || speakers >> speakerCount != 0) {
            return 0;
        }
        mask |= speakers;
    }
    return mask;
}

} // namespace stemma
