#pragma once

#include "core/io/audio/Origin.h"
#include "core/io/metadata/Clock.h"
#include "core/io/metadata/Stamps.h"

namespace stemma {

/// When and where a recording was made. It goes by GUANO, a wamd chunk, an AudioMoth's comment, a
/// bext chunk or the file's name, whichever comes first.
struct FieldNotes {
    static FieldNotes of(const Origin& origin, int rateHz);

    std::optional<LocalTime> start{};
    /// As in ISO 8601, such as "+02:00". Empty if the file does not say.
    std::string zone{};

    /// In degrees north and east.
    struct Place {
        double latitude = 0;
        double longitude = 0;
    };
    std::optional<Place> place{};

    /// How many times slower than real time the file plays.
    int expansion = 1;

    /// At so many of the file's own seconds.
    std::optional<LocalTime> timeAt(double seconds) const;
    /// The same as in ISO 8601, to the millisecond, or empty.
    std::string stampAt(double seconds) const;
    /// The inverse of stampAt(0). It sets the start and the zone, if the text is a stamp.
    void takeStamp(const std::string& text);
    /// None if the file is time-expanded, since its seconds are then not the clock's.
    std::optional<Clock> clock() const;
};

} // namespace stemma
