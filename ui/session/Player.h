#pragma once

#include "ui/session/DefaultOutput.h"
#include "ui/session/Stream.h"

#include <QAudioDevice>
#include <QThread>
#include <QTimer>

class QMediaDevices;

namespace stemma {

class SoundOutput;

/// The transport. It plays what the focus says should be heard, over the selected time range if
/// there is one.
class Player : public QObject {
    Q_OBJECT

public:
    Player(Session& session, Focus& focus);
    ~Player() override;

    bool isPlaying() const { return m_playing; }
    /// In samples of the recording.
    Index position() const { return m_position; }
    double positionSeconds() const;
    bool isLooping() const { return m_isLooping; }
    double speed() const { return m_speed; }
    bool isShiftedDown() const { return m_isShiftedDown; }
    /// The peak of what is being heard. Full scale is 1.
    float level() const { return m_level; }

    /// The first call starts Qt Multimedia, which takes a moment.
    QList<QAudioDevice> devices();
    /// The chosen one while it is plugged in, or else the system's. Null if there is none.
    QAudioDevice device();
    /// Looks for devices if that has not been done, so that lacksDevice() can tell.
    void checkDevice();
    bool lacksDevice() { return m_devices != nullptr && device().isNull(); }
    /// Empty for the system's.
    const QByteArray& chosenDevice() const { return m_chosenDevice; }

    void play();
    /// Plays other sound once, and leaves the position as it is. If the call in it lies wholly
    /// above hearing, it is slowed down.
    void playClip(const RecordingPtr& clip, double lowestHz);
    void pause();
    void seek(Index sample);
    void setLooping(bool loop);
    /// As on tape: half the speed is an octave down.
    void setSpeed(double speed);
    /// A tenth of each frequency, at the real pace. Setting a speed ends that.
    void shiftDown();
    void chooseDevice(const QByteArray& id);

signals:
    void stateChanged();
    void moved();
    void devicesChanged();

private:
    void start();
    void moveTo(Index sample);
    void updateCue();
    void followPace();
    void followDevice();
    void keepOutputOpen();
    void follow(qint64 position, int seek, bool sounding, float peak);

    Session& m_session;
    Focus& m_focus;
    Stream m_stream;
    Stream::Cue m_cue;
    QThread m_thread;
    SoundOutput* m_output; ///< Deleted on its thread.
    QMediaDevices* m_devices = nullptr;
    std::optional<DefaultOutput> m_defaultOutput;
    QTimer m_outputCheck;
    QByteArray m_chosenDevice;
    bool m_playing = false;
    bool m_isLooping = false;
    Index m_position = 0;
    double m_speed = 1;
    bool m_isShiftedDown = false;
    RecordingPtr m_clip;
    double m_clipSpeed = 1;
    float m_level = 0;
};

} // namespace stemma
