#include "ui/session/Words.h"
#include "ui/window/Menus.h"

#include <QMenu>

namespace stemma {

void Menus::addPlayMenu()
{
    Player& player = m_workspace.player;
    Focus& focus = m_workspace.focus;
    QMenu* menu = addMenu(tr("&Play"));
    Command& play = m_commands
                        .add(menu, "play", tr("&Play or Pause"),
                             [&player] { player.isPlaying() ? player.pause() : player.play(); })
                        .keys({tr("Space")})
                        .icon("play")
                        .tip(tr("Play or pause"))
                        .enabledWhen(m_isOpen);
    QObject::connect(&player, &Player::stateChanged, &m_commands,
                     [&play, &player] { play.icon(player.isPlaying() ? "pause" : "play"); });
    m_commands
        .add(menu, "start", tr("Go to &Start"),
             [&] { player.seek(focus.area() ? focus.area()->samples.begin : 0); })
        .keys({tr("Home")})
        .icon("start")
        .tip(tr("Go to the start"))
        .enabledWhen(m_isOpen);
    for (const auto& [name, text, key, way] : {std::tuple{"back", tr("Skip &Back"), tr(","), -1},
                                               {"forward", tr("Skip &Forward"), tr("."), 1}}) {
        const auto skip = [this, &player, sign = way] {
            const double samplesInView =
                m_workspace.view.time().size() * m_workspace.session.recording().rateHz();
            player.seek(player.position() + sign * std::llround(samplesInView / 10));
        };
        m_commands.add(menu, name, text, skip).keys({key}).enabledWhen(m_isOpen);
    }
    m_commands.add(menu, "loop", tr("&Loop"), [&player] { player.setLooping(!player.isLooping()); })
        .keys({tr("L")})
        .icon("loop")
        .tip(tr("Repeat the selected time, or the whole recording"))
        .enabledWhen(m_isOpen)
        .checkedWhen([&player] { return player.isLooping(); });

    menu->addSeparator();
    for (const auto& [name, listening, text, shortText, key, tip] :
         {std::tuple{"original", Listening::Original, tr("Hear the &Original"), tr("Original"),
                     tr("O"), tr("Hear the recording as it is. Press again for the result")},
          {"result", Listening::Result, tr("Hear the Resu&lt"), tr("Result"), tr("P"),
           tr("Hear the recording with your repairs, gains, solos and mutes")},
          {"removed", Listening::Removed, tr("Hear What Was Re&moved"), tr("Removed"), tr("D"),
           tr("Hear what the original has and the result lacks")},
          {"alone", Listening::Selection, tr("Hear the Selection &Alone"), tr("Only this"), tr("A"),
           tr("Hear the selected branch or source alone")},
          {"without", Listening::AllButSelection, tr("Hear &Everything Else"), tr("All but this"),
           tr("E"), tr("Hear everything but the selected branch or source")}}) {
        const auto isHeard = [&focus, mode = listening] {
            return focus.listening() == mode && !focus.isAuditioning();
        };
        // Pressing a key again goes back to the result, which makes any of them an A/B switch.
        m_commands
            .add(menu, name, text,
                 [&focus, isHeard, mode = listening] {
                     focus.listenTo(isHeard() ? Listening::Result : mode);
                 })
            .keys({key})
            .shortText(shortText)
            .tip(tip)
            .checkedWhen(isHeard)
            .enabledWhen(listening == Listening::Selection ||
                                 listening == Listening::AllButSelection
                             ? m_hasSources
                             : m_isOpen);
    }

    menu->addSeparator();
    QMenu* speeds = menu->addMenu(tr("Spee&d"));
    speeds->setObjectName("speeds");
    for (const auto& [divisor, text] :
         {std::pair{1, tr("&Normal")}, {2, tr("&Half")}, {4, tr("&Quarter")}, {10, tr("&Tenth")}}) {
        const double speed = 1.0 / divisor;
        m_commands
            .add(speeds, QString("speed%1").arg(divisor), text,
                 [&player, speed] { player.setSpeed(speed); })
            .checkedWhen(
                [&player, speed] { return player.speed() == speed && !player.isShiftedDown(); });
    }
    m_commands
        .add(speeds, "shiftDown", tr("&Bats, at Their Own Pace"), [&player] { player.shiftDown(); })
        .tip(tr("Divide every frequency by ten, and leave the pace as it is"))
        .checkedWhen([&player] { return player.isShiftedDown(); });
    addChannelMenu(menu);
    addDeviceMenu(menu);
    menu->addSeparator();
    addEventCommands(menu);
}

void Menus::addEventCommands(QMenu* menu)
{
    EventTrack& track = m_workspace.events;
    m_commands
        .add(menu, "events", tr("Show E&vents"), [&track] { track.setShown(!track.isShown()); })
        .keys({tr("V")})
        .shortText(tr("Events"))
        .tip(tr("Mark each time that a source sounds. Page Down and Page Up step through them"))
        .enabledWhen(m_isOpen)
        .checkedWhen([&track] { return track.isShown(); });
    for (const auto& [name, text, key, way] :
         {std::tuple{"nextEvent", tr("&Next Event"), Qt::Key_PageDown, 1},
          {"previousEvent", tr("P&revious Event"), Qt::Key_PageUp, -1}}) {
        m_commands.add(menu, name, text, [&track, by = way] { track.step(by); })
            .keys({key})
            .enabledWhen([&track] { return !track.events().empty(); });
    }
}

void Menus::addChannelMenu(QMenu* parent)
{
    QMenu* menu = parent->addMenu(tr("Solo &Channel"));
    QObject::connect(parent, &QMenu::aboutToShow, menu, [this, menu, &focus = m_workspace.focus] {
        menu->clear();
        const int channels = m_isOpen() ? m_workspace.session.recording().channels() : 0;
        for (int channel = 0; channel < channels; ++channel) {
            QAction* action = menu->addAction(
                Words::literal(Words::channel(m_workspace.session.recording(), channel)), &focus,
                [&focus, channel] { focus.toggleChannelSolo(channel); });
            action->setCheckable(true);
            action->setChecked(focus.soloedChannels().contains(channel));
        }
        menu->setEnabled(channels > 1);
    });
}

void Menus::addDeviceMenu(QMenu* parent)
{
    QMenu* menu = parent->addMenu(tr("O&utput"));
    menu->setObjectName("devices");
    QObject::connect(menu, &QMenu::aboutToShow, menu, [menu, &player = m_workspace.player] {
        const auto offer = [&](const QString& text, const QByteArray& id) {
            QAction* action = menu->addAction(Words::literal(text), &player,
                                              [&player, id] { player.chooseDevice(id); });
            action->setCheckable(true);
            action->setChecked(id == player.chosenDevice());
        };
        menu->clear();
        offer(tr("System Default"), {});
        menu->addSeparator();
        for (const QAudioDevice& device : player.devices()) {
            offer(device.description(), device.id());
        }
    });
}

} // namespace stemma
