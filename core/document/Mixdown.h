#pragma once

#include "core/document/Holes.h"

namespace stemma {

/// The result as it is heard and handed back: the sources at their gains and local gains, with room
/// tone in the holes of repairs. Where none of those applies, it has the recording's very samples.
class Mixdown {
public:
    Mixdown(Document document, Gains gains, bool isWorthKeeping = true);
    Mixdown(const Mixdown&) = delete;
    Mixdown& operator=(const Mixdown&) = delete;

    /// Safe to call from any thread. Any split of a range gives the same samples.
    AudioBlock render(SampleRange range) const;

private:
    AudioBlock withLocalGains(SampleRange range) const;

    Document m_document;
    Gains m_gains;
    bool m_isWorthKeeping;
    Holes m_holes{m_document, m_gains, std::bind_front(&Mixdown::withLocalGains, this)};
};

/// One track of a Mixdown.
Tracks mixdownOf(const Document& document, const Gains& gains);

/// One track of any length, with the room tone that a mix has in its pauses among some samples.
/// Throws SettingsError if there is only silence.
Tracks roomToneOf(const Document& document, const Gains& gains, SampleRange among, Index length);

} // namespace stemma
