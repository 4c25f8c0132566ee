#include "core/io/metadata/Bext.h"

#include "core/io/metadata/Fields.h"

namespace stemma {
namespace {

constexpr std::size_t timeReferenceOffset = 338;
constexpr std::size_t versionOffset = 346;
constexpr std::size_t loudnessOffset = 412;
constexpr std::size_t loudnessEnd = 422;
/// All but the coding history.
constexpr std::size_t fixedBytes = 602;

bool hasLoudnessFields(std::string_view bext)
{
    return bext.size() >= loudnessEnd && Fields(bext).skip(versionOffset).number(2) >= 2;
}

} // namespace

std::string littleEndianBext(std::string bext, std::endian order)
{
    Fields fields(bext, order);
    if (fields.skip(timeReferenceOffset).has(10)) {
        // The time reference is two numbers, the lower half first. The version follows.
        std::string numbers;
        for (const int size : {4, 4, 2}) {
            numbers += littleEndian(fields.number(size), size);
        }
        bext.replace(timeReferenceOffset, numbers.size(), numbers);
    }
    return bext;
}

std::optional<std::uint64_t> timeReferenceIn(std::string_view bext)
{
    Fields fields(bext);
    return fields.skip(timeReferenceOffset).has(8) ? std::optional(fields.number(8)) : std::nullopt;
}

std::string withTimeReference(std::string bext, std::uint64_t samples)
{
    bext.resize(std::max(bext.size(), fixedBytes));
    return bext.replace(timeReferenceOffset, 8, littleEndian(samples, 8));
}

bool statesLoudness(std::string_view bext)
{
    return hasLoudnessFields(bext) && bext.find_first_not_of('\0', loudnessOffset) < loudnessEnd;
}

std::string withUnknownLoudness(std::string bext)
{
    constexpr std::uint64_t notMeasured = 0x7FFF;
    if (hasLoudnessFields(bext)) {
        for (std::size_t offset = loudnessOffset; offset < loudnessEnd; offset += 2) {
            bext.replace(offset, 2, littleEndian(notMeasured, 2));
        }
    }
    return bext;
}

} // namespace stemma
