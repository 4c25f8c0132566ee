#pragma once

#include "core/document/Remix.h"

namespace stemma {

/// Fills in what a source's components tell of it. The document lists the sources before it.
Source withKind(Source source, const Document& document);

/// The kind of all that is heard at these gains, if that is one.
std::optional<Kind> kindOfMix(const Document& document, const Gains& gains);

/// Hum is background, and answers to this name too.
inline constexpr std::string_view humName = "hum";

/// Whether it is "voice", "background" or "hum", and no source has that name.
bool isKindName(const Document& document, const std::string& name);
/// The source of that name, or all of that kind, which may be none. Throws SettingsError if there
/// is no such source, or if the method has given no kinds.
std::set<SourceId> sourcesCalled(const Document& document, const std::string& name);

/// Any hum that shares its source with other sound gets one of its own.
Document withHumApart(Document document);

} // namespace stemma
