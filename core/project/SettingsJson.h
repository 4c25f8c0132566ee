#pragma once

#include "core/document/Hint.h"
#include "core/pipeline/Settings.h"

#include <nlohmann/json.hpp>

namespace stemma {

using Json = nlohmann::ordered_json;

/// Throws std::invalid_argument with this cause, unless the condition holds.
void require(bool holds, const char* otherwise);
/// Throws std::invalid_argument if a manifest is of another format, or FileError if it is newer.
void requireFormat(const Json& manifest, const char* name, int newestVersion,
                   const std::filesystem::path& path);

/// A parser's filter. Copying a deeply nested value would overflow the stack.
bool isShallow(int depth, Json::parse_event_t event, const Json& value);
/// Throws std::invalid_argument, which says where, if it is not JSON or is nested absurdly.
Json parseShallow(std::istream& text);

inline constexpr std::array hintKindNames{"mostly", "alone", "silent"};
/// From the field "kind". Throws std::invalid_argument.
Hint::Kind hintKindFrom(const Json& json);

Json toJson(const Settings& settings);

/// Throws std::invalid_argument, which names the field, if one is missing, mistyped or out of
/// range.
Settings settingsFrom(const Json& json);

/// The same, for any one field.
template <typename Value>
Value field(const Json& json, const char* name)
{
    try {
        return json.at(name).get<Value>();
    } catch (const Json::exception&) {
        throw std::invalid_argument(std::string("\"") + name +
                                    "\" is missing, or of the wrong type");
    }
}

template <typename Number>
Number field(const Json& json, const char* name, Number lowest, Number highest)
{
    const auto value = field<double>(json, name);
    if (!(value >= static_cast<double>(lowest) && value <= static_cast<double>(highest))) {
        throw std::invalid_argument(std::string("\"") + name + "\" is out of range");
    }
    return static_cast<Number>(value);
}

} // namespace stemma
