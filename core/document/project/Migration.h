#pragma once

#include "core/io/files/Archive.h"
#include "core/io/files/Json.h"

namespace stemma {

/// Turns a project of format 1 into one of format 2 that gives the same stems. Throws
/// std::invalid_argument if it is damaged.
void migrateFromFormat1(Json& manifest, Archive& archive);

} // namespace stemma
