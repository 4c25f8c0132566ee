#pragma once

#include <bit>
#include <cstdint>
#include <optional>
#include <string>

// The bext chunk of a Broadcast Wave file (EBU Tech 3285). It is kept as its bytes.
namespace stemma {

/// With its numbers in the little-endian order that the others here expect.
std::string littleEndianBext(std::string bext, std::endian order);

/// None if the chunk is too short to have one.
std::optional<std::uint64_t> timeReferenceIn(std::string_view bext);

/// An empty chunk becomes one that states nothing else.
std::string withTimeReference(std::string bext, std::uint64_t samples);

/// Whether any field of loudness is other than 0, which is what many programs leave there.
bool statesLoudness(std::string_view bext);

/// Marks the loudness as not measured. The size stays.
std::string withUnknownLoudness(std::string bext);

} // namespace stemma
