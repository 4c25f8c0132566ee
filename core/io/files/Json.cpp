#include "core/io/files/Json.h"

#include <format>

namespace stemma {

void requireFormat(const Json& manifest, const char* name, int newestVersion,
                   const std::filesystem::path& path)
{
    require(field<std::string>(manifest, "format") == name, "it is of another format");
    if (const int version = field(manifest, "version", 1, 1'000'000); version > newestVersion) {
        throw FileError(
            path, std::format("was saved by a newer Stemma, in format {}. This one reads up to {}",
                              version, newestVersion));
    }
}

Json parseShallow(std::string_view text)
{
    // Copying a deeply nested value would overflow the stack.
    const auto isShallow = [](int depth, Json::parse_event_t, const Json&) { return depth < 16; };
    try {
        return Json::parse(text, isShallow);
    } catch (const Json::exception& error) {
        const std::string cause = error.what();
        throw std::invalid_argument("its JSON cannot be parsed:" + cause.substr(cause.find(' ')));
    }
}

std::string textOf(const Json& json, int indent)
{
    return json.dump(indent, ' ', false, Json::error_handler_t::replace);
}

std::size_t choice(const Json& json, const char* name, std::span<const char* const> names)
{
    const std::vector<Json> choices(names.begin(), names.end());
    const auto found = std::ranges::find(choices, field<Json>(json, name));
    if (found == choices.end()) {
        throw std::invalid_argument(std::format("\"{}\" is none of {}", name, textOf(choices)));
    }
    return found - choices.begin();
}

} // namespace stemma
