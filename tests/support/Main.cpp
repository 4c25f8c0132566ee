#include "tests/support/Desktop.h"
#include "tests/support/Registry.h"

#include <QTest>

#ifdef QT_WIDGETS_LIB
#include <QApplication>
using Application = QApplication;
#else
using Application = QCoreApplication;
#endif

/// Runs the class that the first argument names. The others are Qt Test's.
int main(int argc, char** argv)
{
    const auto& classes = stemma::test::registry();
    if (argc < 2 || !classes.contains(argv[1])) {
        qCritical("The first argument has to name one of these:");
        for (const auto& entry : classes) {
            qCritical("  %s", entry.first.c_str());
        }
        return 2;
    }
    qputenv("LC_ALL", "C");
    stemma::test::isolateFromDesktop();
    QCoreApplication::setAttribute(Qt::AA_Use96Dpi);
    const Application application(argc, argv);
    return QTest::qExec(classes.at(argv[1])().get(), argc - 1, argv + 1);
}
