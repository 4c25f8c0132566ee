#include "core/project/RecordingJson.h"

#include "core/audio/AudioReader.h"
#include "core/project/Project.h"

#include <format>

namespace stemma {
namespace {

namespace fs = std::filesystem;

bool hasShape(const Recording& recording, const Json& saved)
{
    return recording.rateHz() == field<int>(saved, "rate") &&
           recording.channels() == field<int>(saved, "channels") &&
           recording.length() == field<Index>(saved, "length");
}

} // namespace

Json toJson(const Recording& recording, const fs::path& project)
{
    const fs::path absolute = fs::weakly_canonical(fs::absolute(recording.path()));
    return {{"path", fs::proximate(absolute, fs::absolute(project).parent_path()).generic_string()},
            {"absolute_path", absolute.generic_string()},
            {"rate", recording.rateHz()},
            {"channels", recording.channels()},
            {"length", recording.length()},
            {"xxh3", recording.fingerprint()}};
}

RecordingPtr findRecording(const Json& saved, const fs::path& project, const Progress& progress)
{
    std::error_code error;
    const fs::path folder = fs::weakly_canonical(fs::absolute(project).parent_path(), error);
    const fs::path relative = field<std::string>(saved, "path");
    const fs::path expected = (folder / relative).lexically_normal();
    std::optional<RecordingNeeded> trouble;
    for (const fs::path& candidate :
         {expected, fs::path(field<std::string>(saved, "absolute_path")),
          folder / relative.filename()}) {
        if (!fs::is_regular_file(candidate, error)) {
            continue;
        }
        try {
            RecordingPtr recording = readRecording(candidate, progress);
            if (hasShape(*recording, saved) &&
                recording->fingerprint() == field<std::string>(saved, "xxh3")) {
                return recording;
            }
            trouble = trouble.value_or(
                RecordingNeeded(candidate, "has changed since the project was saved"));
        } catch (const FileError& unreadable) {
            trouble = trouble.value_or(
                RecordingNeeded(project, std::format("needs {}", unreadable.what())));
        }
    }
    throw trouble.value_or(RecordingNeeded(expected, "is no longer there"));
}

RecordingPtr readStandIn(const Json& saved, const fs::path& path, const Progress& progress)
{
    const std::shared_ptr<Recording> recording = readRecording(path, progress);
    if (!hasShape(*recording, saved)) {
        throw RecordingNeeded(
            path, "is not the project's recording: its length, rate or channels differ");
    }
    if (recording->fingerprint() != field<std::string>(saved, "xxh3")) {
        recording->addWarning("its sound is not exactly what the project was made from");
    }
    return recording;
}

} // namespace stemma
