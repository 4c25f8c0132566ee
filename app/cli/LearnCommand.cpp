#include "app/cli/LearnCommand.h"

#include "app/cli/Outputs.h"
#include "core/document/SavedSound.h"
#include "core/io/files/FileNames.h"
#include "core/refine/pointing/Learning.h"

#include <format>

namespace stemma::cli {

void LearnCommand::run() const
{
    requireSoundName(output);
    ProgressLine line;
    std::vector<Example> boxed;
    for (const std::string& path : examples) {
        requireReplaceable(output, path, overwrite);
        const RecordingPtr recording = line.read(path);
        try {
            boxed.push_back({recording, box.of(*recording)});
        } catch (const SettingsError& error) {
            throw SettingsError(std::format("{}: {}", path, error.what()));
        }
    }
    const SavedSound sound = learnSound(output.stem().string(), boxed, line.stage("Learning"));
    makeFolder(std::filesystem::absolute(output).parent_path());
    saveSound(sound, output);
    line.clear();
    printPaths({output});
}

void requireSoundName(const std::filesystem::path& path)
{
    if (path.extension() != soundExtension) {
        throw SettingsError(
            std::format("a saved sound needs a name that ends in {}", soundExtension));
    }
}

} // namespace stemma::cli
