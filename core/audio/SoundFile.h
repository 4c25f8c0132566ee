#pragma once

#include <sndfile.h>

#include <memory>

namespace stemma {

struct CloseSoundFile {
    void operator()(SNDFILE* file) const { sf_close(file); }
};

/// An open libsndfile handle.
using SoundFile = std::unique_ptr<SNDFILE, CloseSoundFile>;

} // namespace stemma
