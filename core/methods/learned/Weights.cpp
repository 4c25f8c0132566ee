#include "core/methods/learned/Weights.h"

#include <bit>
#include <initializer_list>

namespace stemma::weights {
namespace {

std::vector<float> fromWords(std::initializer_list<std::uint32_t> words)
{
    std::vector<float> parameters(words.size());
    std::ranges::transform(words, parameters.begin(),
                           [](std::uint32_t word) { return std::bit_cast<float>(word); });
    return parameters;
}

// CMake writes these lists from the files in resources/model.
const std::initializer_list<std::uint32_t> directWords{
#include "weights/direct.inc"
};
const std::initializer_list<std::uint32_t> contextWords{
#include "weights/context.inc"
};
const std::initializer_list<std::uint32_t> countWords{
#include "weights/count.inc"
};
const std::initializer_list<std::uint32_t> maskWords{
#include "weights/mask.inc"
};
const std::initializer_list<std::uint32_t> memberWords{
#include "weights/member.inc"
};
const std::initializer_list<std::uint32_t> presenceWords{
#include "weights/presence.inc"
};
const std::initializer_list<std::uint32_t> pitchWords{
#include "weights/pitch.inc"
};
const std::initializer_list<std::uint32_t> harmonicWords{
#include "weights/harmonic.inc"
};
const std::initializer_list<std::uint32_t> trackWords{
#include "weights/track.inc"
};
const std::initializer_list<std::uint32_t> linkWords{
#include "weights/link.inc"
};
const std::initializer_list<std::uint32_t> shareWords{
#include "weights/share.inc"
};
const std::initializer_list<std::uint32_t> scalesWords{
#include "weights/scales.inc"
};

} // namespace

const Network& direct()
{
    static const Network network(fromWords(directWords));
    return network;
}

const Network& context()
{
    static const Network network(fromWords(contextWords));
    return network;
}

const Network& count()
{
    static const Network network(fromWords(countWords));
    return network;
}

const Network& mask()
{
    static const Network network(fromWords(maskWords));
    return network;
}

const Network& member()
{
    static const Network network(fromWords(memberWords));
    return network;
}

const Network& presence()
{
    static const Network network(fromWords(presenceWords));
    return network;
}

const Network& pitch()
{
    static const Network network(fromWords(pitchWords));
    return network;
}

const Network& harmonic()
{
    static const Network network(fromWords(harmonicWords));
    return network;
}

const Network& track()
{
    static const Network network(fromWords(trackWords));
    return network;
}

const Network& link()
{
    static const Network network(fromWords(linkWords));
    return network;
}

const Network& share()
{
    static const Network network(fromWords(shareWords));
    return network;
}

std::span<const float> scales()
{
    static const std::vector<float> values = fromWords(scalesWords);
    return values;
}

} // namespace stemma::weights
