#pragma once

#include "core/io/audio/Ffmpeg.h"

#include <deque>
#include <optional>

namespace stemma {

using Packet = FfmpegObject<AVPacket>;

/// A queue of sound packets that mends their timestamps, where FFmpeg's are wrong for a format. As
/// it stands, it mends nothing.
class Retiming {
public:
    virtual ~Retiming() = default;

    /// Each packet that was read, in the file's order.
    virtual void addSound(Packet packet) { m_queue.push_back(std::move(packet)); }
    virtual void addPicture(const AVPacket&) {}
    /// Null if there is none, or if the first has to wait for more of the file.
    Packet take(bool fileHasEnded);
    /// The timestamp of the first picture, if this knows better than FFmpeg.
    virtual std::optional<std::int64_t> pictureStart() const { return std::nullopt; }

protected:
    virtual bool mustWait() const { return false; }
    virtual void finish(AVPacket&) {}

    const std::deque<Packet>& queue() const { return m_queue; }

private:
    std::deque<Packet> m_queue;
};

/// For MPEG streams, whose clock starts again where two were joined. The leader, which is the
/// picture if there is one, runs on over each join, and the sound keeps its place against it.
std::unique_ptr<Retiming> retimingOverJoins(const AVStream& leader);

/// For damaged Ogg. A page states only its end, so FFmpeg finds a gap one page too late.
std::unique_ptr<Retiming> retimingByPages(const AVStream& track);

/// For AVI, where FFmpeg counts the chunks that it finds. The index has the lost ones too.
std::unique_ptr<Retiming> retimingByIndex(AVFormatContext& format);

} // namespace stemma
