#include "tests/support/SoundServer.h"

#include "tests/support/Desktop.h"

#include <QFile>

#ifdef Q_OS_LINUX
#include <sys/prctl.h>
#endif
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <span>

namespace stemma::test {
namespace {

/// So that a test which aborts leaves nothing running. Only Linux offers it.
void endWithParent()
{
#ifdef Q_OS_LINUX
    prctl(PR_SET_PDEATHSIG, SIGKILL);
#endif
}

QString sinkOptions(const QString& sink)
{
    // With rewinds, the monitor would hear sound that is later taken back.
    return QString("sink_name=%1 format=float32le rate=%2 norewinds=1")
        .arg(sink)
        .arg(Microphone::rateHz);
}

void start(QProcess& process, const QString& program, const QStringList& arguments)
{
    process.setChildProcessModifier(endWithParent);
    process.start(program, arguments);
    if (!process.waitForStarted()) {
        qFatal("cannot start %s", qPrintable(program));
    }
}

QString control(const QStringList& arguments)
{
    QProcess process;
    start(process, "pactl", arguments);
    if (!process.waitForFinished() || process.exitCode() != 0) {
        qFatal("pactl: %s", process.readAllStandardError().constData());
    }
    return process.readAllStandardOutput().trimmed();
}

} // namespace

// Not by QProcess, whose way to fork makes ThreadSanitizer abort.
SoundServer::SoundServer()
{
    const QByteArray sink = "module-null-sink " + sinkOptions("test").toUtf8();
    m_process = fork();
    if (m_process == 0) {
        endWithParent();
        execlp("pulseaudio", "pulseaudio", "-n", "--daemonize=no", "--exit-idle-time=-1",
               "--log-target=null", "-L", sink.constData(), "-L", "module-native-protocol-unix",
               nullptr);
        _exit(1);
    }
    waitUntil([] { return QFile::exists(qEnvironmentVariable("PULSE_SERVER").section(':', 1)); });
}

SoundServer::~SoundServer()
{
    kill(m_process, SIGTERM);
    waitpid(m_process, nullptr, 0);
}

QString SoundServer::plug(const QString& sink)
{
    return control({"load-module", "module-null-sink", sinkOptions(sink)});
}

void SoundServer::unplug(const QString& module)
{
    control({"unload-module", module});
}

void SoundServer::setSuspended(const QString& sink, bool suspended)
{
    control({"suspend-sink", sink, suspended ? "1" : "0"});
}

void SoundServer::makeDefault(const QString& sink)
{
    control({"set-default-sink", sink});
}

Microphone::Microphone(const QString& sink)
{
    start(m_recorder, "parec",
          {"-d", sink + ".monitor", "--latency-msec=10", "--format=float32le", "--channels=1",
           "--channel-map=front-left", QString("--rate=%1").arg(rateHz)});
    waitUntil([this] { return m_recorder.bytesAvailable() > 0; });
}

Microphone::~Microphone()
{
    m_recorder.terminate();
    m_recorder.waitForFinished();
}

std::vector<float> Microphone::take()
{
    std::vector<float> samples(m_recorder.bytesAvailable() / sizeof(float));
    m_recorder.read(reinterpret_cast<char*>(samples.data()),
                    std::ssize(std::as_bytes(std::span(samples))));
    return samples;
}

std::vector<float> Microphone::listen(double seconds)
{
    constexpr double settlingSeconds = 0.5;
    const auto wanted = std::lround(seconds * rateHz);
    take();
    waitUntil([&] {
        return static_cast<double>(m_recorder.bytesAvailable()) >
               (settlingSeconds + seconds) * rateHz * sizeof(float);
    });
    const std::vector<float> samples = take();
    return {samples.end() - wanted, samples.end()};
}

} // namespace stemma::test
