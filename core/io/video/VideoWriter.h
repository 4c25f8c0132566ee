#pragma once

#include "core/io/audio/Recording.h"

namespace stemma {

/// Whether a file of this name would be a video. It is one of the usual extensions.
bool isNamedLikeVideo(const std::filesystem::path& path);

/// Writes a recording's video again, with new sound in the tracks that were read. The picture and
/// all other tracks are copied, packet for packet. The file appears only at commit(). Throws
/// FileError.
class VideoWriter {
public:
    /// The name decides the container. Keeps a reference to the recording, which has a video.
    VideoWriter(const std::filesystem::path& path, const Recording& recording);
    ~VideoWriter();

    /// The recording's channels, from its start on.
    void write(const AudioBlock& block);
    void commit();

    bool holdsAnyLevel() const;
    /// What the copy does not keep as it was, in words that follow its name.
    const std::vector<std::string>& warnings() const;

private:
    class Remuxer;
    std::unique_ptr<Remuxer> m_remuxer;
};

} // namespace stemma
