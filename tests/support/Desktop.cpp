#include "tests/support/Desktop.h"

#include <QCoreApplication>
#include <QTemporaryDir>
#include <QTest>

namespace stemma::test {

void isolateFromDesktop()
{
    static const QTemporaryDir home;
    for (const char* name : {"HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_RUNTIME_DIR"}) {
        qputenv(name, QFile::encodeName(home.path()));
    }
    qputenv("PULSE_SERVER", "unix:" + QFile::encodeName(home.filePath("pulse/native")));
    qputenv("DBUS_SESSION_BUS_ADDRESS", "disabled:");
    if (!qEnvironmentVariableIsSet("QT_QPA_PLATFORM")) {
        qputenv("QT_QPA_PLATFORM", "offscreen");
    }
    QCoreApplication::setAttribute(Qt::AA_DontUseNativeDialogs);
    QCoreApplication::setOrganizationName("stemma");
    QCoreApplication::setApplicationName("stemma");
}

void waitUntil(const std::function<bool()>& condition)
{
    if (!QTest::qWaitFor(condition, 60'000)) {
        qFatal("waited a minute in vain");
    }
}

QString textOf(const std::filesystem::path& path)
{
    return QFile::decodeName(path.c_str());
}

} // namespace stemma::test
