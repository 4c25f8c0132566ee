#pragma once

#include "ui/session/Stream.h"

#include <QAudioDevice>
#include <QElapsedTimer>
#include <QPointer>
#include <QTimer>

#include <deque>

class QAudioSink;
class QIODevice;
struct SwrContext;

namespace stemma {

/// Feeds a stream to a device, at the device's rate. It lives on a thread of its own, so a busy
/// window cannot starve it. It pushes, because Qt's pull mode stalls with short buffers.
class SoundOutput : public QObject {
    Q_OBJECT

public:
    explicit SoundOutput(Stream& stream);
    ~SoundOutput() override;

    /// Plays the stream as if this were its rate. The device is let go soon after the sound stops.
    /// Calling it again changes only what differs, and opens a device anew that was lost.
    void start(const QAudioDevice& device, int rateHz);
    /// Must be called before the thread ends.
    void stop();

signals:
    /// Of the block that is being heard now.
    void played(qint64 position, int seek, bool sounding, float peak);
    /// The device has taken no sound for seconds. Playback goes on as soon as it does.
    void stalled();
    void failed(const QString& cause);

private:
    struct Mark {
        qint64 bytes;
        Index position;
        int seek;
        bool sounding;
        float peak;
    };
    struct FreeResampler {
        void operator()(SwrContext* resampler) const;
    };

    void close();
    bool makeResampler(const QAudioFormat& format);
    void feed();
    void renderBlock();
    void reportPlayed();
    void fail(const QString& cause);

    Stream& m_stream;
    QTimer m_timer{this};
    QAudioDevice m_device;
    int m_rateHz = 0;
    std::unique_ptr<QAudioSink> m_sink;
    QPointer<QIODevice> m_input;
    std::unique_ptr<SwrContext, FreeResampler> m_resampler;
    QByteArray m_unwritten;
    std::deque<Mark> m_marks;
    QElapsedTimer m_sinceWrite;
    QElapsedTimer m_sinceSound;
};

} // namespace stemma
