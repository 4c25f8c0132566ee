#include "core/dsp/Demo.h"

#include "core/dsp/VectorMath.h"

#include <array>
#include <cmath>
#include <numbers>
#include <random>
#include <utility>

namespace stemma {
namespace {

constexpr int rateHz = 44100;
constexpr int beats = 32;
constexpr double beatSeconds = 0.25;
constexpr double tau = 2 * std::numbers::pi;

using Track = std::vector<float>;

Track silence()
{
    return Track(std::lround(beats * beatSeconds * rateHz));
}

/// Adds `sound(seconds since its start)`. A tail wraps round, so that the scene loops cleanly.
template <typename Sound>
void addSound(Track& track, double startSeconds, double seconds, Sound sound)
{
    const Index start = std::lround(startSeconds * rateHz);
    for (Index sample = 0; sample < std::lround(seconds * rateHz); ++sample) {
        track[(start + sample) % std::ssize(track)] +=
            static_cast<float>(sound(static_cast<double>(sample) / rateHz));
    }
}

double struck(double time, double decaySeconds)
{
    constexpr double attackSeconds = 0.004;
    return -std::expm1(-time / attackSeconds) * std::exp(-time / decaySeconds);
}

Track marimba()
{
    constexpr std::array semitones{0, 7, 12, 7, 3, 10, 7, 3, 5, 12, 8, 5, 7, 2, 10, 7};
    Track track = silence();
    for (std::size_t note = 0; note < semitones.size(); ++note) {
        const double hz = 220 * std::exp2(semitones.at(note) / 12.0);
        addSound(track, static_cast<double>(2 * note) * beatSeconds, 1.6, [hz](double time) {
            return 0.3 * struck(time, 0.22) * std::sin(tau * hz * time) +
                   0.1 * struck(time, 0.15) * std::sin(tau * 2 * hz * time) +
                   0.04 * struck(time, 0.1) * std::sin(tau * 3 * hz * time);
        });
    }
    return track;
}

Track bird()
{
    constexpr std::array songStartsSeconds{0.35, 2.2, 3.55, 5.6, 6.9};
    constexpr double chirpSeconds = 0.11;
    Track track = silence();
    int chirps = 3;
    for (const double start : songStartsSeconds) {
        for (int chirp = 0; chirp < chirps; ++chirp) {
            addSound(track, start + chirp * 0.16, chirpSeconds, [](double time) {
                const double envelope = std::sin(std::numbers::pi * time / chirpSeconds);
                return 0.25 * envelope * envelope * std::sin(tau * (2500 + 3500 * time) * time);
            });
        }
        chirps = chirps == 3 ? 5 : 3;
    }
    return track;
}

Track shaker()
{
    std::minstd_rand random;
    Track track = silence();
    double previous = 0;
    for (int beat = 0; beat < beats; ++beat) {
        const double level = beat % 2 == 0 ? 0.15 : 0.35;
        addSound(track, beat * beatSeconds, 0.3, [&](double time) {
            const double noise = static_cast<double>(random()) / std::minstd_rand::max();
            const double bright = noise - std::exchange(previous, noise);
            return level * struck(time, 0.04) * bright;
        });
    }
    return track;
}

RecordingPtr recordingOf(const Track& track)
{
    auto recording = std::make_shared<Recording>(rateHz, 1);
    recording->append(track);
    return recording;
}

} // namespace

Demo synthesiseDemo()
{
    Demo demo;
    Track mixture = silence();
    for (const Track& track : {marimba(), bird(), shaker()}) {
        addScaled(mixture, track, 1);
        demo.sounds.push_back(recordingOf(track));
    }
    demo.mixture = recordingOf(mixture);
    return demo;
}

} // namespace stemma
