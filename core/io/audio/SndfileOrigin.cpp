#include "core/io/audio/SoundFile.h"
#include "core/io/metadata/FileMetadata.h"
#include "core/io/metadata/VorbisComments.h"

namespace stemma {

Origin originOf(const OpenFile& file, SNDFILE* /*sound*/, const SF_INFO& info)
{
    Metadata metadata =
        (info.format & SF_FORMAT_TYPEMASK) == SF_FORMAT_OGG
            ? oggVorbisMetadata(file, info.samplerate)
            : readMetadata(file, info.samplerate, info.channels).value_or(Metadata());
    return {file.path(), info.format, false, std::make_shared<const Metadata>(std::move(metadata))};
}

} // namespace stemma
