#pragma once

#include <QProcess>

#include <sys/types.h>

#include <vector>

namespace stemma::test {

/// A PulseAudio server whose outputs are null sinks. It needs isolateFromDesktop(), and must start
/// before Qt Multimedia does.
class SoundServer {
public:
    SoundServer();
    ~SoundServer();

    /// Returns the number that unplug() takes.
    static QString plug(const QString& sink);
    static void unplug(const QString& module);
    /// A suspended sink takes no sound, as a device that stalls or sleeps.
    static void setSuspended(const QString& sink, bool suspended);
    static void makeDefault(const QString& sink);

private:
    pid_t m_process = 0;
};

/// Records the left channel of what a sink plays.
class Microphone {
public:
    static constexpr int rateHz = 48000;

    explicit Microphone(const QString& sink = "test");
    ~Microphone();

    /// What has arrived since the last call.
    std::vector<float> take();
    /// Waits for what is on its way, and then records. The event loop runs meanwhile.
    std::vector<float> listen(double seconds);

private:
    QProcess m_recorder;
};

} // namespace stemma::test
