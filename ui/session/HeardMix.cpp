#include "ui/session/HeardMix.h"

#include "core/document/Mixdown.h"
#include "core/dsp/Rows.h"
#include "core/dsp/Shifting.h"
#include "core/io/metadata/FieldNotes.h"

namespace stemma {

Tracks HeardMix::tracks(bool isWorthKeeping) const
{
    Tracks all = tracksOf(document, {gains});
    const auto mix = kind == Kind::Stems
                         ? nullptr
                         : std::make_shared<const Mixdown>(document, gains, isWorthKeeping);
    all.render = [heard = *this, mix, isWorthKeeping](SampleRange range) {
        std::vector<AudioBlock> blocks =
            mix ? std::vector<AudioBlock>{mix->render(range)}
                : renderSources(heard.document, {heard.gains}, range, isWorthKeeping);
        if (heard.kind == Kind::Removed) {
            blocks[0] = difference(heard.document.recording()->read(range), blocks[0]);
        }
        return blocks;
    };
    if (!isShiftedDown) {
        return all;
    }
    constexpr int divisor = 10;
    all.rateHz *= FieldNotes::of(document.recording()->origin(), all.rateHz).expansion;
    return shiftedDown(all, divisor);
}

} // namespace stemma
