#pragma once

#include "core/document/Excerpt.h"
#include "core/document/Step.h"

#include <map>

namespace stemma {

/// By how much each source's gain exceeds that of the rest. A source that is left out has the same.
using GainOffsets = std::map<SourceId, float>;

/// Makes the sound of a stack of steps. A mix is the recording at the rest's gain, plus what its
/// offsets add. Offsets that are all alike add nothing, which is why stems always add up.
struct StackRenderer {
    const Recording& recording;
    const Stack& stack;
    bool isWorthKeeping = false; ///< As in a Mix.

    /// How many of the stack's steps sound, from the lowest.
    std::size_t height = stack.size();

    /// What the offsets of each output add, in all channels.
    std::vector<AudioBlock> render(const std::vector<GainOffsets>& outputs,
                                   SampleRange range) const;
};

/// The sound that a step with this area and intake takes from those beneath it.
Excerpt intakeOf(const RecordingPtr& recording, const Stack& beneath, const Area& area,
                 const Intake& intake, const Progress& progress = {});

} // namespace stemma
