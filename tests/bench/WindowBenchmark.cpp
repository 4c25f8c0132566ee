// Times the real window on a recording. docs/speed.md says what each figure means.

#include "core/dsp/VectorMath.h"
#include "tests/support/SoundServer.h"
#include "tests/support/WindowDriver.h"

#include <QApplication>
#include <QTest>

#include <format>
#include <print>
#include <ranges>

using namespace stemma;
using namespace stemma::test;

namespace {

double millisecondsOf(const std::function<void()>& work)
{
    QElapsedTimer clock;
    clock.start();
    work();
    return static_cast<double>(clock.nsecsElapsed()) / 1e6;
}

/// Unlike waitUntil(), it wakes for every event, and never sleeps through one.
void spinUntil(const std::function<bool()>& condition)
{
    while (!condition()) {
        QApplication::processEvents(QEventLoop::WaitForMoreEvents);
    }
}

void report(const std::string& name, std::vector<double> milliseconds)
{
    std::ranges::sort(milliseconds);
    std::println("{:<34} median {:6.1f} ms, 95% {:6.1f} ms, worst {:6.1f} ms", name,
                 milliseconds[milliseconds.size() / 2],
                 milliseconds[milliseconds.size() * 95 / 100], milliseconds.back());
}

/// From a change of the view to its own picture on the screen.
void timeViews(WindowDriver& ui)
{
    View& view = ui.workspace.view;
    const double rateHz = ui.session.recording().rateHz();
    const auto timeOf = [&](const std::function<void()>& change) {
        ui.settle();
        return millisecondsOf([&] {
            change();
            spinUntil([&] {
                const Viewport& shown = ui.spectrogram.picture().levels().viewport;
                return shown.firstSample == view.time().low * rateHz &&
                       shown.endSample == view.time().high * rateHz;
            });
            QApplication::processEvents();
            QApplication::processEvents();
        });
    };
    std::vector<double> zooms;
    std::vector<double> scrolls;
    for (const double factor : {0.7, 1 / 0.7}) {
        for (int step = 0; step < 24; ++step) {
            zooms.push_back(
                timeOf([&] { view.zoomTime(factor, (view.time().low + view.time().high) / 2); }));
            for (const double way : {0.2, -0.2}) {
                scrolls.push_back(
                    timeOf([&] { view.show(view.time().shifted(way * view.time().size()), {}); }));
            }
        }
    }
    view.show(view.wholeTime(), {});
    report("zoom redrawn", zooms);
    report("scroll redrawn", scrolls);
}

/// Until the work has really stopped, at moments spread over an analysis that takes this long.
void timeCancel(WindowDriver& ui, double analysisMilliseconds)
{
    constexpr int trials = 6;
    std::vector<double> times;
    for (int trial = 0; trial < trials; ++trial) {
        Settings settings;
        settings.components.seed = 1 + trial;
        ui.analyser.setSettings(settings);
        ui.press("Ctrl+R");
        QTest::qWait(static_cast<int>(analysisMilliseconds * 0.7 * (trial + 0.3) / trials));
        if (!ui.analyser.worker().isBusy()) {
            continue;
        }
        times.push_back(millisecondsOf([&] {
            ui.click("cancel");
            ui.analyser.worker().run([](const Progress&) {});
            spinUntil([&] { return !ui.analyser.worker().isBusy(); });
        }));
    }
    report("cancel obeyed", times);
}

/// Sweeps down and up between two sources and this many.
QPoint cutAtStep(const WindowDriver& ui, int step)
{
    constexpr int mostSources = 20;
    const int place = std::abs(step % (2 * mostSources - 4) - (mostSources - 2));
    return ui.cutAt(ui.focus.step()->tree().fractionFor(mostSources - place));
}

void analyseInto(WindowDriver& ui, int components)
{
    Settings settings;
    settings.components.count = components;
    ui.analyser.setSettings(settings);
    ui.press("Ctrl+R");
    ui.settle();
}

void timeCutMoves(WindowDriver& ui)
{
    std::vector<double> times;
    ui.grab(ui.cutAt(ui.focus.step()->cutHeight));
    for (int step = 0; step < 360; ++step) {
        const int before = ui.focus.step()->clusters;
        const double time = millisecondsOf([&] {
            ui.point(cutAtStep(ui, step));
            // The plots draw into their buffers, and then the window is painted.
            QApplication::processEvents();
            QApplication::processEvents();
        });
        if (ui.focus.step()->clusters != before) {
            times.push_back(time);
        }
        QTest::qWait(5);
    }
    ui.release(cutAtStep(ui, 0));
    report(std::format("cut redrawn, K = {}", ui.document().components().size()), times);
}

void timeEditsHeard(WindowDriver& ui, Microphone& microphone)
{
    ui.workspace.edits.setSourceCount(3);
    ui.focus.selectSources(
        {std::from_range, ui.document().sources() | std::views::transform(&Source::id)});
    ui.press("M");
    ui.focus.selectSources({1});
    std::vector<double> times;
    for (int trial = 0; trial < 20; ++trial) {
        microphone.listen(0.013 * trial);
        times.push_back(millisecondsOf([&] {
            ui.press("M");
            spinUntil([&] { return largestMagnitude(microphone.take()) > 0; });
        }));
        ui.press("M");
    }
    report("edit heard", times);
}

void timeSelectionHeard(WindowDriver& ui, Microphone& microphone)
{
    ui.choose("removeStep");
    const double middle = ui.session.recording().seconds() / 2;
    ui.workspace.view.show({middle - 5, middle + 5}, {});
    ui.workspace.edits.setMuted({restId}, true);
    microphone.listen(0.1);
    // With the rest muted, the first sound is the selection's own sources.
    const double time = millisecondsOf([&] {
        ui.drag(ui.inSpectrogram(middle - 2, 500), ui.inSpectrogram(middle + 2, 500));
        ui.press("Ctrl+Return");
        spinUntil([&] { return largestMagnitude(microphone.take()) > 0; });
    });
    std::println("4 s selected, separated and heard  {:.0f} ms", time);
}

void timeHint(WindowDriver& ui)
{
    const Recording& recording = ui.session.recording();
    Area area = Area::wholeOf(recording);
    area.samples = {0, 10L * recording.rateHz()};
    ui.analyser.analyse(area);
    ui.settle();
    ui.workspace.edits.setSourceCount(3);
    ui.focus.selectSources({ui.document().sources().back().id});
    area.samples = {2L * recording.rateHz(), 3L * recording.rateHz()};
    const double time = millisecondsOf([&] {
        ui.workspace.analyser.addHints({area}, HintKind::Mostly);
        spinUntil([&] { return !ui.workspace.analyser.worker().isBusy(); });
    });
    std::println("hint on 10 s, {:<20} {:.0f} ms",
                 ui.focus.step()->correction.refitted ? "refitted" : "met without a refit", time);
}

/// From a box in the middle to its first result, and to that for the whole recording.
void timePointing(WindowDriver& ui)
{
    const Recording& recording = ui.session.recording();
    Area area = Area::wholeOf(recording);
    area.samples = Range{0, recording.rateHz()}.shifted(recording.length() / 2);
    ui.focus.selectSources({});
    const double near = millisecondsOf([&] {
        ui.analyser.addHints({area}, HintKind::Mostly);
        spinUntil([&, asked = ui.document().steps().back().analysed] {
            return ui.document().steps().back().analysed != asked;
        });
    });
    const double rest =
        millisecondsOf([&] { spinUntil([&] { return !ui.analyser.worker().isBusy(); }); });
    std::println("pointed: near {:.0f} ms, everywhere {:.0f} ms", near, near + rest);
    ui.press("Ctrl+Z");
}

/// From the click to the finished step, at places spread over the recording.
void timeRemove(WindowDriver& ui)
{
    constexpr int trials = 7;
    const Recording& recording = ui.session.recording();
    std::vector<double> times;
    for (int trial = 0; trial < trials; ++trial) {
        Area area = Area::wholeOf(recording);
        area.samples =
            Range{0, 3L * recording.rateHz()}.shifted(recording.length() * trial / trials);
        ui.focus.selectArea(area);
        ui.settle();
        times.push_back(millisecondsOf([&] {
            ui.choose("remove");
            spinUntil([&] { return !ui.analyser.worker().isBusy(); });
        }));
    }
    report("3 s removed", times);
}

/// Each frame of a drag to and fro between two points.
void timeDrag(WindowDriver& ui, const std::string& name, QPoint from, QPoint to)
{
    constexpr int steps = 30;
    std::vector<double> times;
    ui.settle();
    ui.grab(from);
    for (int step = 1; step <= 4 * steps; ++step) {
        times.push_back(millisecondsOf([&] {
            ui.point(to + (from - to) * std::abs(step % (2 * steps) - steps) / steps);
            QApplication::processEvents();
            QApplication::processEvents();
        }));
        QTest::qWait(5);
    }
    ui.release(from);
    ui.press("Esc");
    report(name, times);
}

void timeDrags(WindowDriver& ui)
{
    const double seconds = ui.session.recording().seconds();
    const QPoint fader = ui.onSource(1, &SourceRow::slider);
    ui.press("Ctrl+4");
    timeDrag(ui, "fader dragged, on the result", fader - QPoint(45, 0), fader + QPoint(45, 0));
    ui.press("Ctrl+2");
    for (const auto& [key, name] :
         {std::pair{"B", "box dragged"}, {"C", "lasso dragged"}, {"U", "brush dragged"}}) {
        ui.press(key);
        timeDrag(ui, name, ui.inSpectrogram(seconds / 4, 500), ui.inSpectrogram(seconds / 2, 5000));
    }
    ui.press("T");
}

/// Runs of digital silence, which a real recording does not have.
int dropoutsIn(std::span<const float> heard)
{
    constexpr int shortestSamples = 24;
    int dropouts = 0;
    int run = 0;
    for (const float sample : heard) {
        run = sample == 0 ? run + 1 : 0;
        dropouts += run == shortestSamples ? 1 : 0;
    }
    return dropouts;
}

void playUnderLoad(WindowDriver& ui, Microphone& microphone)
{
    // One source at another gain, so that every frame needs its masks.
    ui.focus.selectSources({1, 2, 3});
    ui.press("Del");
    ui.focus.selectSources({2});
    ui.press("[");
    Settings endless;
    endless.components.iterations = 100'000;
    ui.analyser.setSettings(endless);
    microphone.listen(0.1);

    std::vector<double> gaps;
    QElapsedTimer sinceBeat;
    QTimer heartbeat;
    heartbeat.setTimerType(Qt::PreciseTimer);
    heartbeat.callOnTimeout([&] { gaps.push_back(static_cast<double>(sinceBeat.restart())); });
    QTimer hand;
    int step = 0;
    hand.callOnTimeout([&] { ui.point(cutAtStep(ui, ++step)); });

    sinceBeat.start();
    heartbeat.start(1);
    ui.press("Ctrl+R");
    ui.grab(ui.cutAt(ui.focus.step()->cutHeight));
    hand.start(33);
    const QDeadlineTimer end(60'000);
    spinUntil([&] { return end.hasExpired(); });
    const std::vector<float> heard = microphone.take();
    report("event loop away, under load", gaps);
    std::println("dropouts in {:.1f} s, under load     {} (the analysis {})",
                 static_cast<double>(heard.size()) / Microphone::rateHz, dropoutsIn(heard),
                 ui.analyser.worker().isBusy() ? "ran throughout" : "ended early");
    ui.release(cutAtStep(ui, step));
    ui.click("cancel");
    ui.analyser.setSettings({});
}

} // namespace

int main(int argc, char** argv)
{
    isolateFromDesktop();
    const SoundServer server;
    const QApplication application(argc, argv);
    if (argc != 2) {
        std::println(stderr, "usage: window-benchmark RECORDING");
        return 2;
    }
    WindowDriver ui({1920, 1080});
    const double shown = millisecondsOf([&] {
        ui.window.files().open(QApplication::arguments().at(1));
        spinUntil(
            [&] { return !ui.spectrogram.picture().image().isNull() || !ui.notice().isEmpty(); });
    });
    if (!ui.session.isOpen()) {
        std::println(stderr, "{}", ui.notice().toStdString());
        return 1;
    }
    const double rest = millisecondsOf([&] { spinUntil([&] { return ui.session.isAnalysed(); }); });
    std::println("first picture {:.0f} ms, separated {:.0f} ms", shown, shown + rest);
    std::println("picture in all its detail {:.0f} ms later", millisecondsOf([&] {
                     spinUntil([&] { return ui.spectrogram.picture().isSettled(); });
                 }));

    timeCutMoves(ui);
    timeRemove(ui);
    timeDrags(ui);
    ui.session.history().setIndex(0);
    if (constexpr double mostSeconds = 600; ui.session.recording().seconds() > mostSeconds) {
        Microphone microphone;
        ui.press("Home, Space");
        timeEditsHeard(ui, microphone);
        ui.press("Space");
        timeViews(ui);
        return 0;
    }
    timeViews(ui);
    timePointing(ui);
    timeCancel(ui, rest);
    for (const int components : {60, 300, Settings().components.count}) {
        analyseInto(ui, components);
        timeCutMoves(ui);
    }
    Microphone microphone;
    ui.press("L, Space");
    timeEditsHeard(ui, microphone);
    playUnderLoad(ui, microphone);
    timeSelectionHeard(ui, microphone);
    timeHint(ui);
}
