#include "core/document/Names.h"

#include <format>
#include <ranges>

namespace stemma {

std::string stemName(const Source& source)
{
    if (!source.style.name.empty()) {
        return source.style.name;
    }
    return source.id == restId ? "rest" : std::format("source-{}", source.id);
}

bool isGivenName(const std::string& name)
{
    constexpr std::string_view prefix = "source-";
    return name == "rest" ||
           (name.starts_with(prefix) && name.size() > prefix.size() &&
            name.find_first_not_of("0123456789", prefix.size()) == std::string::npos);
}

SourceId sourceNamed(const Document& document, const std::string& name)
{
    const std::vector names(std::from_range, document.sources() | std::views::transform(stemName));
    if (const auto count = std::ranges::count(names, name); count != 1) {
        throw SettingsError(std::format("{} source is called \"{}\"; there are \"{:s}\"",
                                        count == 0 ? "no" : "more than one", name,
                                        std::views::join_with(names, std::string_view("\", \""))));
    }
    return document.sources()[std::ranges::find(names, name) - names.begin()].id;
}

} // namespace stemma
