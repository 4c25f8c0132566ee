#pragma once

#include <QByteArray>

#include <array>

struct pa_context;
struct pa_threaded_mainloop;

namespace stemma {

/// Asks PulseAudio or PipeWire which output is the system's default. Qt 6.4 keeps the answer that
/// it got when it started.
class DefaultOutput {
public:
    DefaultOutput();
    ~DefaultOutput();
    DefaultOutput(const DefaultOutput&) = delete;
    DefaultOutput& operator=(const DefaultOutput&) = delete;

    /// As QAudioDevice::id() has it; empty until a server has answered. It never waits for one.
    QByteArray id();

private:
    void connect();
    void ask();

    pa_threaded_mainloop* m_loop;
    /// Both are guarded by the loop's lock, which its thread holds in every callback.
    pa_context* m_context = nullptr;
    std::array<char, 256> m_id{};
};

} // namespace stemma
