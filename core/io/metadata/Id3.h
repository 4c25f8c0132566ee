#pragma once

#include "core/io/metadata/Metadata.h"

// ID3v2, in which WAV and AIFF files keep the tags that their own chunks have no place for.
namespace stemma {

/// Adds the tags that are new, and the frames that are not text. Returns false, and adds nothing,
/// unless the tag is a plain one of version 2.3 or 2.4.
bool addId3(Metadata& metadata, std::string_view id3);

/// The tags and frames, in version 2.4.
std::string id3Of(const Metadata& metadata);

/// The size of the ID3v2 tag that starts with these ten bytes, or 0 if none does.
Index id3Bytes(std::string_view header);

} // namespace stemma
