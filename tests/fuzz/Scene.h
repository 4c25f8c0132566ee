#pragma once

#include "core/base/Parallel.h"
#include "core/io/audio/AudioReader.h"
#include "core/io/audio/AudioWriter.h"
#include "core/refine/Separate.h"
#include "tests/fuzz/Input.h"

#include <cmath>

namespace stemma::fuzz {

/// A chirp in two sources, so small that an input which is accepted costs milliseconds.
inline const Document& scene()
{
    static const Document document = [] {
        setThreadCount(1);
        constexpr Index length = 400;
        Recording chirp(200, 1);
        for (Index sample = 0; sample < length; ++sample) {
            chirp.append(std::array{std::sin(static_cast<float>(sample * sample) / 300)});
        }
        AudioWriter writer(scratchPath("chirp.wav"), SampleFormat::Float, chirp, {0, length});
        writer.write(chirp.read({0, length}));
        writer.finish();
        writer.commit();
        const RecordingPtr recording = readRecording(scratchPath("chirp.wav"));
        Settings settings;
        settings.components.count = 3;
        settings.components.iterations = 2;
        settings.components.windowSamples = 32;
        settings.components.hopSamples = 16;
        settings.cut.sources = 2;
        return separate(recording, {settings});
    }();
    return document;
}

} // namespace stemma::fuzz
