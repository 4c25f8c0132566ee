#include "ui/window/MainWindow.h"

#include <QApplication>
#include <QCommandLineParser>

int main(int argc, char** argv)
{
    // These only print, and so need no display.
    constexpr std::array<std::string_view, 4> queries{"-h", "--help", "-v", "--version"};
    const bool onlyPrints = argc == 2 && std::ranges::contains(queries, argv[1]);
    const std::unique_ptr<QCoreApplication> application =
        onlyPrints ? std::make_unique<QCoreApplication>(argc, argv)
                   : std::make_unique<QApplication>(argc, argv);
    QApplication::setOrganizationName("stemma");
    QApplication::setApplicationName("stemma");
    QApplication::setDesktopFileName("org.stemma.Stemma");
    QApplication::setApplicationVersion(STEMMA_VERSION);

    QCommandLineParser parser;
    parser.setApplicationDescription(QApplication::tr("Splits one recording into its sounds."));
    parser.addHelpOption();
    parser.addVersionOption();
    parser.addPositionalArgument(
        "file", QApplication::tr("A recording or a .stemma project to open."), "[FILE]");
    parser.process(*application);
    const QStringList files = parser.positionalArguments();
    if (files.size() > 1) {
        parser.showHelp(2);
    }

    stemma::MainWindow window;
    window.show();
    if (!files.isEmpty()) {
        window.files().open(files.first());
    }
    QMetaObject::invokeMethod(&window.files(), &stemma::Files::offerRecovery, Qt::QueuedConnection);
    return QApplication::exec();
}
