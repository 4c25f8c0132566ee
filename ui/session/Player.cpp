#include "ui/session/Player.h"

#include "core/io/metadata/FieldNotes.h"
#include "ui/session/SoundOutput.h"

#include <QMediaDevices>
#include <QSettings>

#include <cmath>

namespace stemma {
namespace {

constexpr const char* deviceKey = "sound/device";
constexpr int outputCheckMilliseconds = 200;

} // namespace

Player::Player(Session& session, Focus& focus)
    : m_session(session), m_focus(focus), m_output(new SoundOutput(m_stream)),
      m_chosenDevice(QSettings().value(deviceKey).toByteArray())
{
    m_output->moveToThread(&m_thread);
    connect(&m_thread, &QThread::finished, m_output, &QObject::deleteLater);
    m_thread.start(QThread::TimeCriticalPriority);

    connect(m_output, &SoundOutput::played, this, &Player::follow);
    connect(m_output, &SoundOutput::failed, this, [this](const QString& cause) {
        if (m_playing) {
            pause();
            emit m_session.noticed({Notice::Kind::Warning,
                                    tr("The sound output failed. %1").arg(cause),
                                    {},
                                    {},
                                    [this] { return !m_playing; }});
        }
    });
    connect(m_output, &SoundOutput::stalled, this, [this] {
        emit m_session.noticed(
            {Notice::Kind::Warning,
             tr("The sound output is not taking sound. Playback goes on as "
                "soon as it does, or choose another in Play > Output."),
             {},
             {},
             [this, stuck = m_position] { return m_playing && m_position == stuck; }});
    });
    // Qt 6.4 gives no signal when PulseAudio's outputs change.
    m_outputCheck.setInterval(outputCheckMilliseconds);
    connect(&m_outputCheck, &QTimer::timeout, this, &Player::keepOutputOpen);
    connect(&session, &Session::opened, this, [this] {
        pause();
        seek(0);
    });
    connect(&focus, &Focus::hearingChanged, this, &Player::updateCue);
    connect(&focus, &Focus::areaChanged, this, [this] {
        if (m_focus.area() && !(m_playing && m_focus.area()->samples.contains(m_position))) {
            seek(m_focus.area()->samples.begin);
        }
        updateCue();
    });
}

Player::~Player()
{
    QMetaObject::invokeMethod(m_output, &SoundOutput::stop, Qt::BlockingQueuedConnection);
    m_thread.quit();
    m_thread.wait();
}

double Player::positionSeconds() const
{
    return m_session.isOpen() ? static_cast<double>(m_position) / m_session.recording().rateHz()
                              : 0;
}

QList<QAudioDevice> Player::devices()
{
    if (m_devices == nullptr) {
        m_defaultOutput.emplace();
        m_devices = new QMediaDevices(this);
        connect(m_devices, &QMediaDevices::audioOutputsChanged, this, &Player::followDevice,
                Qt::QueuedConnection);
    }
    return QMediaDevices::audioOutputs();
}

QAudioDevice Player::device()
{
    const QList<QAudioDevice> all = devices();
    for (const QByteArray& id : {m_chosenDevice, m_defaultOutput->id()}) {
        if (const auto found = std::ranges::find(all, id, &QAudioDevice::id); found != all.end()) {
            return *found;
        }
    }
    return QMediaDevices::defaultAudioOutput();
}

void Player::checkDevice()
{
    devices();
    emit devicesChanged();
}

void Player::play()
{
    if (m_clip) {
        pause();
    }
    start();
}

void Player::playClip(const RecordingPtr& clip, double lowestHz)
{
    constexpr double highestHeardHz = 15000;
    pause();
    m_clip = clip;
    m_clipSpeed = lowestHz * m_speed > highestHeardHz ? 0.1 : m_speed;
    start();
}

void Player::start()
{
    if (device().isNull()) {
        pause();
        emit m_session.noticed(
            {Notice::Kind::Warning,
             tr("There is no sound output, so nothing can be played. Everything else works."),
             {},
             {},
             [this] { return device().isNull(); }});
        return;
    }
    if (!std::exchange(m_playing, true)) {
        moveTo(m_clip || m_cue.range.contains(m_position) ? m_position : m_cue.range.begin);
    }
    keepOutputOpen();
    m_outputCheck.start();
    emit stateChanged();
}

void Player::keepOutputOpen()
{
    const Recording& recording = m_clip ? *m_clip : m_session.recording();
    const double speed = m_isShiftedDown
                             ? FieldNotes::of(recording.origin(), recording.rateHz()).expansion
                         : m_clip ? m_clipSpeed
                                  : m_speed;
    const int rateHz = std::max(1, static_cast<int>(std::lround(recording.rateHz() * speed)));
    QMetaObject::invokeMethod(
        m_output, [sound = m_output, output = device(), rateHz] { sound->start(output, rateHz); });
}

void Player::pause()
{
    m_playing = false;
    m_clip = nullptr;
    m_outputCheck.stop();
    m_level = 0;
    updateCue();
    emit stateChanged();
    emit moved();
}

void Player::seek(Index sample)
{
    if (m_clip) {
        pause();
    }
    moveTo(sample);
}

void Player::moveTo(Index sample)
{
    m_position = std::clamp<Index>(sample, 0, m_session.recording().length());
    m_cue.seekSample = m_clip ? 0 : m_position;
    ++m_cue.seek;
    updateCue();
    emit moved();
}

void Player::setLooping(bool loop)
{
    m_isLooping = loop;
    updateCue();
    emit stateChanged();
}

void Player::setSpeed(double speed)
{
    m_speed = speed;
    m_isShiftedDown = false;
    followPace();
}

void Player::shiftDown()
{
    m_speed = 1;
    m_isShiftedDown = true;
    followPace();
}

void Player::followPace()
{
    updateCue();
    if (m_playing) {
        start();
    }
    emit stateChanged();
}

void Player::chooseDevice(const QByteArray& id)
{
    m_chosenDevice = id;
    QSettings().setValue(deviceKey, id);
    followDevice();
}

void Player::followDevice()
{
    if (m_playing) {
        start();
    }
    emit devicesChanged();
}

void Player::updateCue()
{
    if (!m_session.isOpen()) {
        return;
    }
    HeardMix mix = m_clip ? HeardMix{Document(m_clip), {1}} : m_focus.heardMix();
    mix.isShiftedDown = m_isShiftedDown;
    m_cue.heardMix = m_playing ? std::make_shared<const HeardMix>(std::move(mix)) : nullptr;
    m_cue.range = m_clip ? SampleRange{0, m_clip->length()}
                         : m_focus.area().value_or(Area::wholeOf(m_session.recording())).samples;
    m_cue.loop = m_isLooping && !m_clip;
    m_stream.setCue(m_cue);
}

void Player::follow(qint64 position, int seek, bool sounding, float peak)
{
    if (!m_playing || seek != m_cue.seek) {
        return;
    }
    m_level = peak;
    if (!m_clip) {
        m_position = sounding ? position : m_cue.range.begin;
    }
    if (!sounding) {
        pause();
    }
    emit moved();
}

} // namespace stemma
