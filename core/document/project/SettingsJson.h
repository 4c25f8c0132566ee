#pragma once

#include "core/io/files/Json.h"
#include "core/methods/Settings.h"

namespace stemma {

Json toJson(const Settings& settings);
/// Throws as field() does.
Settings settingsFrom(const Json& json);

} // namespace stemma
