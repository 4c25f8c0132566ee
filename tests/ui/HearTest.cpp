#include "core/dsp/VectorMath.h"
#include "tests/support/Fixtures.h"
#include "tests/support/Registry.h"
#include "tests/support/SoundServer.h"
#include "tests/support/Sweeps.h"
#include "tests/support/WindowDriver.h"

#include <QMenu>

#include <numbers>

using namespace stemma;
using namespace stemma::test;

namespace {

constexpr double lowHz = 440;
constexpr double highHz = 3100;
constexpr double amplitude = 0.2;

/// Two tones that swell at unlike rates. Over any whole second, each has the same mean amplitude.
RecordingPtr twoTones(int rateHz, int channels)
{
    AudioBlock block(channels, 6L * rateHz);
    for (Index sample = 0; sample < block.columns(); ++sample) {
        const double turn = 2 * std::numbers::pi * static_cast<double>(sample) / rateHz;
        block(0, sample) =
            static_cast<float>(amplitude * ((1 + std::sin(2 * turn)) * std::sin(lowHz * turn) +
                                            (1 + std::sin(3 * turn)) * std::sin(highHz * turn)));
    }
    return recordingOf(block, rateHz);
}

/// The mean over short stretches, so that a gap on a busy machine does not turn the phase.
double levelAt(std::span<const float> heard, double hz)
{
    constexpr std::size_t stretch = Microphone::rateHz / 20;
    const std::size_t count = heard.size() / stretch;
    double sum = 0;
    for (std::size_t number = 0; number < count; ++number) {
        sum += amplitudeAt(heard.subspan(number * stretch, stretch), hz, Microphone::rateHz);
    }
    return sum / static_cast<double>(count) / amplitude;
}

/// Which of the tones sound, by a wide margin either way.
QString tonesIn(std::span<const float> heard)
{
    const auto word = [&](double hz, const char* name) {
        const double level = levelAt(heard, hz);
        if (level > 0.1 && level < 0.6) {
            return QString("(%1 at %2)").arg(name).arg(level);
        }
        return QString(level > 0.1 ? name : "");
    };
    return (word(lowHz, "low") + " " + word(highHz, "high")).trimmed();
}

} // namespace

/// Plays through Qt Multimedia into a real sound server, and records what comes out.
class HearTest : public QObject {
    Q_OBJECT

    const Scratch m_folder;
    const SoundServer m_server;

    /// Leaves the low tone's source selected.
    SourceId startPlaying(WindowDriver& ui, int rateHz = 44100, int channels = 1) const
    {
        save(*twoTones(rateHz, channels), m_folder / "tones.wav");
        Settings settings;
        settings.cut.sources = 2;
        settings.components.count = 2;
        ui.analyser.setSettings(settings);
        ui.open(m_folder / "tones.wav");
        ui.click(ui.inSpectrogram(1.125, lowHz));
        ui.press("L, Space");
        return *ui.focus.sources().begin();
    }

private slots:
    void soloMuteAndGainChangeWhatIsHeard()
    {
        Microphone microphone;
        WindowDriver ui;
        const SourceId low = startPlaying(ui);
        QCOMPARE(tonesIn(microphone.listen(1)), "low high");
        QCOMPARE_GT(ui.workspace.player.level(), 0.0F);
        ui.click(ui.onSource(low, &SourceRow::solo));
        QCOMPARE(tonesIn(microphone.listen(1)), "low");
        ui.press("S, M");
        QCOMPARE(tonesIn(microphone.listen(1)), "high");
        ui.press("O");
        QCOMPARE(tonesIn(microphone.listen(1)), "low high");
        ui.press("M");
        ui.click(ui.onSource(low, &SourceRow::slider));
        COMPARE_NEAR(ui.document().source(low)->style.gainDb, -12.0F, 1.0F);
        COMPARE_NEAR(levelAt(microphone.listen(1), lowHz), 0.25, 0.07);
        ui.press("Space");
        QCOMPARE(largestMagnitude(microphone.listen(0.2)), 0.0F);
    }

    void aBranchIsHeardAloneOrLeftOutAndTheCutIsLive()
    {
        Microphone microphone;
        WindowDriver ui;
        const SourceId low = startPlaying(ui);
        ui.press("A");
        QCOMPARE(tonesIn(microphone.listen(1)), "low");
        ui.press("E");
        QCOMPARE(tonesIn(microphone.listen(1)), "high");

        ui.click(ui.onSource(1, &SourceRow::solo));
        QCOMPARE(tonesIn(microphone.listen(1)), low == 1 ? "low" : "high");
        ui.drag(ui.cutAt(ui.focus.step()->cutHeight), ui.cutAt(1.05));
        QCOMPARE(tonesIn(microphone.listen(1)), "low high");
    }

    void anyRateAndChannelCountPlaysAndSlowerIsLower()
    {
        Microphone microphone;
        WindowDriver ui;
        startPlaying(ui, 192'000, 5);
        QCOMPARE_GT(levelAt(microphone.listen(1), highHz), 0.3);
        for (const int divisor : {2, 4, 10}) {
            ui.choose(qPrintable(QString("speed%1").arg(divisor)));
            QCOMPARE_GT(levelAt(microphone.listen(2), highHz / divisor), 0.1);
        }
    }

    void batsAreHeardAtTheirOwnPaceAndAFindIsHeardByItself()
    {
        constexpr int rateHz = 192'000;
        const Scratch folder;
        save(*recordingOf(sweepsIn(8, rateHz, {{{8, 45'000, 45'000}, 0}}, 0.001F), rateHz),
             folder / "bat.wav");
        saveBytes("3\t3.2\tbat\n\\\t40000\t50000\n", folder / "bat.txt");
        Microphone microphone;
        WindowDriver ui;
        ui.open(folder / "bat.wav");
        ui.choose("shiftDown");
        ui.workspace.player.seek(Index{2} * rateHz);
        ui.press("Space");
        QCOMPARE_GT(amplitudeAt(microphone.listen(1), 4500, Microphone::rateHz), 0.05);
        QCOMPARE_GT(ui.workspace.player.positionSeconds(), 3);
        ui.press("Space");
        ui.choose("speed1");

        const Index position = ui.workspace.player.position();
        ui.expectFileDialog(textOf(folder / "bat.txt"));
        ui.choose("openTable");
        ui.settle();
        ui.press("Space");
        waitUntil([&] { return ui.workspace.player.isPlaying(); });
        QCOMPARE_GT(amplitudeAt(microphone.listen(1), 4500, Microphone::rateHz), 0.05);
        QCOMPARE(ui.workspace.player.position(), position);
    }

    void theLoopKeepsToTheSelectionAndWithoutItPlaybackEnds()
    {
        WindowDriver ui;
        startPlaying(ui);
        ui.drag(ui.inSpectrogram(3, 500), ui.inSpectrogram(3.3, 500));
        const Player& player = ui.workspace.player;
        const SampleRange selected = ui.focus.area()->samples;
        int turns = 0;
        Index before = 0;
        connect(&player, &Player::moved, this, [&] {
            QVERIFY(player.position() >= selected.begin && player.position() <= selected.end);
            turns += player.position() < std::exchange(before, player.position()) ? 1 : 0;
        });
        waitUntil([&] { return turns >= 2; });
        QVERIFY(player.isPlaying());
        ui.press("L");
        waitUntil([&] { return !player.isPlaying(); });
    }

    void itPlaysOnAfterTheDeviceStalls_data()
    {
        QTest::addColumn<bool>("fromTheStart");
        QTest::newRow("while playing") << false;
        QTest::newRow("on the first Play") << true;
    }
    void itPlaysOnAfterTheDeviceStalls()
    {
        QFETCH(bool, fromTheStart);
        WindowDriver ui;
        SoundServer::setSuspended("test", fromTheStart);
        startPlaying(ui);
        if (fromTheStart) {
            QTRY_VERIFY_WITH_TIMEOUT(ui.notice().contains("is not taking sound"), 10'000);
        } else {
            waitUntil([&] { return ui.workspace.player.level() > 0; });
            SoundServer::setSuspended("test", true);
            QTest::qWait(2000);
        }
        SoundServer::setSuspended("test", false);
        QCOMPARE(tonesIn(Microphone().listen(1)), "low high");
    }

    void theSystemDefaultIsFollowed()
    {
        const QString module = SoundServer::plug("headphones");
        const QScopeGuard unplug([&] { SoundServer::unplug(module); });
        WindowDriver ui;
        Player& player = ui.workspace.player;
        waitUntil([&] { return player.devices().size() == 2; });
        QCOMPARE(player.device().id(), "test");
        SoundServer::makeDefault("headphones");
        QTRY_COMPARE(player.device().id(), "headphones");
        startPlaying(ui);
        QCOMPARE(tonesIn(Microphone("headphones").listen(1)), "low high");
        SoundServer::makeDefault("test");
        QCOMPARE(tonesIn(Microphone().listen(1)), "low high");
        QCOMPARE(largestMagnitude(Microphone("headphones").listen(0.1)), 0.0F);
    }

    void anotherOutputCanBeChosenAndUnplugged()
    {
        WindowDriver ui;
        startPlaying(ui);
        const QString module = SoundServer::plug("headphones");
        waitUntil([&] { return ui.workspace.player.devices().size() == 2; });
        auto& menu = ui.child<QMenu>("devices");
        menu.popup({});
        QTest::mouseClick(&menu, Qt::LeftButton, {},
                          menu.actionGeometry(menu.actions().last()).center());
        QCOMPARE(ui.workspace.player.chosenDevice(), "headphones");
        QCOMPARE(tonesIn(Microphone("headphones").listen(1)), "low high");

        SoundServer::unplug(module);
        waitUntil([&] { return ui.workspace.player.devices().size() == 1; });
        QCOMPARE(tonesIn(Microphone().listen(1)), "low high");
    }
};

STEMMA_TEST(HearTest)
#include "HearTest.moc"
