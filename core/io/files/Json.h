#pragma once

#include "core/base/Errors.h"

#include <nlohmann/json.hpp>

#include <span>

namespace stemma {

using Json = nlohmann::ordered_json;

/// Throws std::invalid_argument if a manifest is of another format, or FileError if it is newer.
void requireFormat(const Json& manifest, const char* name, int newestVersion,
                   const std::filesystem::path& path);

/// Throws std::invalid_argument, which says where, if it is not JSON or is nested absurdly.
Json parseShallow(std::string_view text);
/// On one line unless there is an indent. Bytes that are not UTF-8 become U+FFFD.
std::string textOf(const Json& json, int indent = -1);

/// These throw std::invalid_argument, which names the field, if it is missing, mistyped or out of
/// range.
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

/// The position of its text among the names.
std::size_t choice(const Json& json, const char* name, std::span<const char* const> names);

} // namespace stemma
