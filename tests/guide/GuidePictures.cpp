// Works the real window on the demo, and saves the pictures of docs/guide.md into a folder.

#include "tests/support/SoundServer.h"
#include "tests/support/WindowDriver.h"

#include <QApplication>
#include <QDir>
#include <QLineEdit>
#include <QTest>

using namespace stemma;
using namespace stemma::test;

namespace {

void savePicture(QWidget& widget, const char* name)
{
    QTest::qWait(100);
    const QString path = QDir(QApplication::arguments().at(1)).filePath(QString(name) + ".png");
    if (!widget.grab().save(path, nullptr, 0)) {
        qFatal("cannot write %s", qPrintable(path));
    }
}

void nameTheSounds(WindowDriver& ui)
{
    for (const auto& [name, spot] :
         {std::pair{"Marimba", marimba}, {"Shaker", {1.27, 12000}}, {"Bird", bird}}) {
        ui.click(ui.inSpectrogram(spot));
        ui.press("F2");
        WindowDriver::enter(name);
    }
    ui.press("Home");
}

void showExport(WindowDriver& ui)
{
    ui.expectDialog([](QWidget& dialog) {
        dialog.findChild<QLineEdit*>("folder")->setText("~/Scene stems");
        savePicture(dialog, "export");
        QTest::keyClick(&dialog, Qt::Key_Escape);
    });
    ui.press("Ctrl+E");
}

void showReferences(WindowDriver& ui)
{
    const Scratch folder;
    ui.workspace.references.load(saveDemoSounds(folder));
    waitUntil([&scores = ui.workspace.references.scores()] {
        return !scores.ofSources.empty() && !scores.ofBestGrouping.empty();
    });
    ui.choose("idealBinary");
    ui.settle();
    savePicture(ui.window, "references");
    ui.workspace.references.clear();
    ui.press("Ctrl+2");
}

void showHint(WindowDriver& ui)
{
    ui.press("-, -, Esc, G");
    ui.settle();
    ui.drag(ui.inSpectrogram(2.15, 2200), ui.inSpectrogram(3, 3700));
    ui.settle();
    savePicture(*ui.spectrogram.parentWidget(), "hint");
}

void showSteps(WindowDriver& ui)
{
    nameTheSounds(ui);
    ui.click(ui.inSpectrogram(marimba));
    ui.press("M, Home, Esc, B");
    for (const auto& [from, to] :
         {std::pair<Spot, Spot>{{2, 1800}, {4.5, 5000}}, {{3.4, 2200}, {7.6, 9000}}}) {
        ui.settle();
        ui.drag(ui.inSpectrogram(from), ui.inSpectrogram(to));
        ui.press("Ctrl+Return");
        ui.settle();
        ui.press("Esc, Home");
    }
    ui.settle();
    ui.click(ui.onSwitch(1));
    ui.click(ui.onStep(2));
    ui.point({});
    ui.settle();
    savePicture(ui.window, "steps");
}

} // namespace

int main(int argc, char** argv)
{
    isolateFromDesktop();
    const SoundServer server;
    const QApplication application(argc, argv);
    if (argc != 2) {
        qFatal("usage: guide-pictures FOLDER");
    }
    WindowDriver ui({1280, 780});
    ui.choose("dark");
    ui.openDemo();
    nameTheSounds(ui);
    ui.point(ui.inSpectrogram(2.255, 2885));
    ui.settle();
    savePicture(ui.window, "window");

    ui.press("V");
    ui.settle();
    ui.press("PgDown");
    savePicture(*ui.spectrogram.parentWidget(), "events");
    ui.press("V, Home");

    ui.choose("light");
    showExport(ui);
    showReferences(ui);
    ui.session.history().setIndex(0);
    showHint(ui);
    ui.session.history().setIndex(0);
    ui.press("Esc, T");
    ui.choose("dark");
    ui.settle();
    showSteps(ui);
}
