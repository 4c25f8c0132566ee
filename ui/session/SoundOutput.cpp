#include "ui/session/SoundOutput.h"

#include "core/dsp/VectorMath.h"

#include <QAudioSink>

extern "C" {
#include <libswresample/swresample.h>
}

#include <numeric>

namespace stemma {
namespace {

constexpr int blocksPerSecond = 50;
constexpr int bufferMicroseconds = 100'000;
constexpr int feedMilliseconds = 5;
constexpr int lingerMilliseconds = 1500;
// A wireless device can take seconds to wake.
constexpr int stallMilliseconds = 3000;

QAudioFormat formatFor(const QAudioDevice& device)
{
    QAudioFormat format = device.preferredFormat();
    format.setChannelConfig(device.maximumChannelCount() > 1 ? QAudioFormat::ChannelConfigStereo
                                                             : QAudioFormat::ChannelConfigMono);
    format.setSampleFormat(device.supportedSampleFormats().contains(QAudioFormat::Float)
                               ? QAudioFormat::Float
                               : QAudioFormat::Int16);
    return format;
}

} // namespace

SoundOutput::SoundOutput(Stream& stream) : m_stream(stream)
{
    m_timer.setTimerType(Qt::PreciseTimer);
    connect(&m_timer, &QTimer::timeout, this, &SoundOutput::feed);
}

SoundOutput::~SoundOutput() = default;

void SoundOutput::start(const QAudioDevice& device, int rateHz)
{
    if (!m_timer.isActive()) {
        m_sinceSound.start();
        m_sinceWrite.start();
        m_timer.start(feedMilliseconds);
    }
    // A stream that the server has ended has less than no room.
    if (!m_input || m_sink->bytesFree() < 0 || device.id() != m_device.id()) {
        close();
        m_device = device;
        if (!device.isNull()) {
            m_sink = std::make_unique<QAudioSink>(device, formatFor(device));
            m_sink->setBufferSize(m_sink->format().bytesForDuration(bufferMicroseconds));
            m_input = m_sink->start();
        }
    }
    if (std::exchange(m_rateHz, rateHz) != rateHz) {
        m_resampler.reset();
    }
    if (m_input && !m_resampler && !makeResampler(m_sink->format())) {
        fail(tr("It cannot play at this rate."));
        return;
    }
    feed();
}

void SoundOutput::stop()
{
    m_timer.stop();
    close();
}

void SoundOutput::close()
{
    if (m_sink) {
        // Qt's PulseAudio sink runs the event loop while it is destroyed, which would enter this
        // object again halfway through a change.
        m_sink->stop();
        m_sink.release()->deleteLater();
    }
    m_input = nullptr;
    m_resampler.reset();
    m_unwritten.clear();
    m_marks.clear();
}

bool SoundOutput::makeResampler(const QAudioFormat& format)
{
    AVChannelLayout stereo{};
    AVChannelLayout layout{};
    av_channel_layout_default(&stereo, 2);
    av_channel_layout_default(&layout, format.channelCount());
    SwrContext* resampler = nullptr;
    swr_alloc_set_opts2(&resampler, &layout,
                        format.sampleFormat() == QAudioFormat::Float ? AV_SAMPLE_FMT_FLT
                                                                     : AV_SAMPLE_FMT_S16,
                        format.sampleRate(), &stereo, AV_SAMPLE_FMT_FLTP, m_rateHz, 0, nullptr);
    m_resampler.reset(resampler);
    return resampler != nullptr && swr_init(resampler) == 0;
}

void SoundOutput::feed()
{
    try {
        while (m_input && m_sink->bytesFree() > 0) {
            if (m_unwritten.isEmpty()) {
                renderBlock();
                continue;
            }
            const qint64 written = m_input->write(
                m_unwritten.constData(), std::min(m_unwritten.size(), m_sink->bytesFree()));
            if (written <= 0) {
                break;
            }
            m_unwritten.remove(0, written);
            m_sinceWrite.start();
        }
    } catch (const std::exception& error) {
        fail(QString::fromUtf8(error.what()));
        return;
    }
    if (m_input) {
        reportPlayed();
    }
    // By the cue and not by the blocks, since a device that stalls asks for none.
    if (m_stream.isCued()) {
        m_sinceSound.start();
        if (m_sinceWrite.isValid() && m_sinceWrite.hasExpired(stallMilliseconds)) {
            m_sinceWrite.invalidate();
            emit stalled();
        }
    } else if (m_sinceSound.hasExpired(lingerMilliseconds)) {
        stop();
    }
}

void SoundOutput::renderBlock()
{
    const Stream::Block block = m_stream.next(std::max(1, m_rateHz / blocksPerSecond));
    const auto count = static_cast<int>(block.samples.columns());
    const int room = swr_get_out_samples(m_resampler.get(), count);
    m_unwritten.resize(m_sink->format().bytesForFrames(room));
    std::array in{reinterpret_cast<const std::uint8_t*>(block.samples.row(0).data()),
                  reinterpret_cast<const std::uint8_t*>(block.samples.row(1).data())};
    auto* out = reinterpret_cast<std::uint8_t*>(m_unwritten.data());
    const int made = swr_convert(m_resampler.get(), &out, room, in.data(), count);
    if (made < 0) {
        throw std::runtime_error("The sound could not be converted to its rate.");
    }
    m_unwritten.resize(m_sink->format().bytesForFrames(made));
    m_marks.push_back({m_unwritten.size(), block.position, block.seek, block.sounding,
                       largestMagnitude(block.samples.cells())});
}

void SoundOutput::reportPlayed()
{
    const qint64 unheard = m_unwritten.size() + m_sink->bufferSize() - m_sink->bytesFree();
    qint64 marked = std::transform_reduce(m_marks.begin(), m_marks.end(), qint64{0}, std::plus(),
                                          [](const Mark& mark) { return mark.bytes; });
    while (!m_marks.empty() && marked > unheard) {
        const Mark mark = m_marks.front();
        m_marks.pop_front();
        marked -= mark.bytes;
        emit played(mark.position, mark.seek, mark.sounding, mark.peak);
    }
}

void SoundOutput::fail(const QString& cause)
{
    stop();
    emit failed(cause);
}

void SoundOutput::FreeResampler::operator()(SwrContext* resampler) const
{
    swr_free(&resampler);
}

} // namespace stemma
