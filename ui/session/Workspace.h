#pragma once

#include "ui/session/Corrector.h"
#include "ui/session/EventTrack.h"
#include "ui/session/Focus.h"
#include "ui/session/Player.h"
#include "ui/session/Recovery.h"
#include "ui/session/References.h"
#include "ui/session/Saver.h"
#include "ui/session/SourceEdits.h"
#include "ui/session/View.h"

namespace stemma {

/// All the state behind one window. Its parts connect to the session before any widget does, so
/// they are up to date by the time that a widget hears of a change.
struct Workspace {
    Session session;
    Focus focus{session};
    SourceEdits edits{session, focus};
    Corrector corrector{session, focus};
    View view{session};
    Player player{session, focus};
    EventTrack events{session, focus, view, player};
    References references{session};
    Saver saver{session};
    Recovery recovery{session};
};

} // namespace stemma
