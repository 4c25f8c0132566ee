#pragma once

#include "core/io/audio/Recording.h"
#include "core/io/metadata/Wave.h"

namespace stemma {

/// Turns sound into the bytes of one file. It holds no file and no metadata, so a thousand can be
/// at work at once.
class Encoder {
public:
    virtual ~Encoder() = default;

    /// What precedes the sound. Its size never changes, but it is right only after finish().
    virtual std::string header(const Metadata& metadata) const = 0;
    /// The next bytes. Integers are rounded to the nearest step, and never wrap.
    virtual std::string encode(const AudioBlock& block, double gain) = 0;
    /// The last bytes.
    virtual std::string finish(const Metadata& metadata) = 0;
};

std::unique_ptr<Encoder> waveEncoder(const SoundShape& shape);
/// For a shape that FLAC can hold.
std::unique_ptr<Encoder> flacEncoder(const SoundShape& shape);

} // namespace stemma
