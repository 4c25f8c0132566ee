// Cleans the take that repair.py mixes in the real window, counts the actions, and saves the
// guide's pictures beside it.

#include "tests/support/SoundServer.h"
#include "tests/support/WindowDriver.h"
#include "ui/session/Words.h"

#include <QApplication>
#include <QDialog>
#include <QDir>
#include <QTest>

#include <print>

using namespace stemma;
using namespace stemma::test;

namespace {

/// A drag, a click, a key, or a dialog with its answer.
void act(WindowDriver& ui, const char* name, const std::function<void()>& action)
{
    static int count = 0;
    QElapsedTimer clock;
    clock.start();
    action();
    ui.settle();
    std::println("{:2}. {} ({} ms)", ++count, name, clock.elapsed());
}

SourceId sourceCalled(const WindowDriver& ui, const QString& name)
{
    for (const Source& source : ui.document().sources()) {
        if (Words::name(source) == name) {
            return source.id;
        }
    }
    qFatal("no source is called %s", qPrintable(name));
}

} // namespace

int main(int argc, char** argv)
{
    qputenv("QT_QPA_PLATFORM", qgetenv("DISPLAY").isEmpty() ? "offscreen" : "xcb");
    isolateFromDesktop();
    const SoundServer server;
    const QApplication application(argc, argv);
    const QStringList arguments = QApplication::arguments();
    if (argc < 2) {
        qFatal("usage: repair-job TAKE [START AND END OF A NOISE, IN SECONDS]...");
    }
    const QFileInfo take(arguments[1]);
    const QString base = take.dir().filePath(take.completeBaseName());
    WindowDriver ui({1280, 780});
    const auto savePicture = [&](const QString& name) {
        ui.point({});
        QTest::qWait(600);
        waitUntil([&] { return ui.workspace.loudness.after().has_value(); });
        ui.window.grab().save(take.dir().filePath(name + ".png"), nullptr, 0);
    };
    ui.choose("dark");

    act(ui, "open the take", [&] { ui.open(toPath(take.filePath())); });
    savePicture("take");
    act(ui, "fold the tree away", [&] { ui.press("Ctrl+T"); });
    act(ui, "click the background's gain",
        [&] { ui.click(ui.onSource(sourceCalled(ui, "Background"), &SourceRow::gain)); });
    act(ui, "type -12", [] { WindowDriver::enter("-12"); });
    act(ui, "mute the hum",
        [&] { ui.click(ui.onSource(sourceCalled(ui, "Hum"), &SourceRow::mute)); });
    for (qsizetype next = 2; next + 1 < arguments.size(); next += 2) {
        const double start = arguments[next].toDouble();
        const double end = arguments[next + 1].toDouble();
        act(ui, "go to the noise", [&] { ui.workspace.view.show({start - 5, end + 5}, {}); });
        act(ui, "select it", [&] {
            ui.drag(ui.inSpectrogram(start - 0.1, 1000), ui.inSpectrogram(end + 0.1, 1000));
        });
        savePicture("selected");
        act(ui, "click Remove", [&] { ui.click("removeSelection"); });
    }
    act(ui, "show the result", [&] { ui.press("Ctrl+4"); });
    savePicture("result");
    if (!ui.document().source(sourceCalled(ui, "Hum"))->style.muted) {
        qFatal("the take has too many sources to show them all");
    }
    act(ui, "save the project", [&] {
        QFile::remove(base + ".stemma");
        ui.expectFileDialog(base + ".stemma");
        ui.press("Ctrl+S");
    });
    act(ui, "open it again", [&] { ui.open(toPath(base + ".stemma")); });
    act(ui, "save the cleaned copy", [&] {
        QFile::remove(base + " cleaned.wav");
        ui.expectDialog([](QWidget& dialog) { dynamic_cast<QDialog&>(dialog).accept(); });
        ui.press("Ctrl+Shift+E");
    });
}
