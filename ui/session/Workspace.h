#pragma once

#include "ui/session/EventTrack.h"
#include "ui/session/Focus.h"
#include "ui/session/LoudnessMeter.h"
#include "ui/session/Opener.h"
#include "ui/session/Player.h"
#include "ui/session/Recovery.h"
#include "ui/session/References.h"
#include "ui/session/Saver.h"
#include "ui/session/SourceEdits.h"
#include "ui/session/Surveyor.h"
#include "ui/session/View.h"

namespace stemma {

/// All the state behind one window. Each part uses only those above it. They connect to the session
/// in this order and before any widget does, so they are up to date by the time that a widget hears
/// of a change.
struct Workspace {
    Session session;
    Focus focus{session};
    Analyser analyser{session, focus};
    Opener opener{session, analyser};
    SourceEdits edits{session, focus, analyser};
    View view{session, focus};
    Player player{session, focus};
    EventTrack events{session, focus, view, player};
    Review review{session, events};
    Surveyor surveyor{session, focus, view, player, review};
    LoudnessMeter loudness{session, analyser};
    References references{session};
    Saver saver{session, analyser};
    Recovery recovery{session};

    /// Those whose jobs the user waits for and can cancel, the most pressing first.
    QList<Worker*> workers()
    {
        return {&opener.worker(),   &saver.worker(),    &references.reader(),
                &analyser.worker(), &surveyor.worker(), &events.worker()};
    }
};

} // namespace stemma
