#pragma once

#include <array>

namespace stemma {

/// What a source is. The network of layers gives each cell of a spectrogram a share in each kind.
enum class Kind { Voice, Background, Sound };
constexpr int kindCount = 3;
inline constexpr std::array kindNames{"voice", "background", "sound"};

} // namespace stemma
