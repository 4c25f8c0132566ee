#include "app/cli/Outputs.h"

#include "app/cli/LearnCommand.h"
#include "core/document/Names.h"
#include "core/document/SavedSound.h"
#include "core/document/project/Project.h"
#include "core/io/audio/SampleFormat.h"
#include "core/io/files/FileNames.h"
#include "core/output/export/CleanedCopy.h"
#include "core/output/export/Matrices.h"
#include "core/refine/pointing/Learning.h"

#include <format>
#include <print>

namespace stemma::cli {

void Outputs::check(const Recording& recording) const
{
    if (!sound.empty()) {
        requireSoundName(sound);
        if (order.only.size() != 1) {
            throw SettingsError("--save-sound takes one source");
        }
    }
    if (!order.options.folder.empty()) {
        requireWritable(order.options.folder);
        if (order.stems || order.clips) {
            requireFormatHolds(order.options.format, recording);
        }
    }
    for (const auto& path : {cleanedCopy, matrices, project, sound}) {
        if (!path.empty()) {
            requireReplaceable(path, recording.path(), order.options.overwrite);
            const std::filesystem::path folder = std::filesystem::absolute(path).parent_path();
            makeFolder(folder);
            requireWritable(folder);
        }
    }
    if (!cleanedCopy.empty()) {
        requireCleanedCopyName(cleanedCopy, recording);
    }
    if (!matrices.empty() && matrices.extension() != ".npz") {
        throw SettingsError("the matrices need a name that ends in .npz");
    }
    if (std::error_code error; !project.empty() && !is_regular_file(recording.path(), error)) {
        throw FileError(recording.path(), "is a pipe, so a project could not find it again");
    }
    if (!project.empty() && (project == cleanedCopy || project.extension() != projectExtension)) {
        throw SettingsError(
            std::format("a project needs a name of its own that ends in {}", projectExtension));
    }
}

Fulfilment Outputs::write(const Document& separated, ProgressLine& line) const
{
    const Document document = order.withItsSources(separated);
    const ExportOptions& options = order.options;
    Fulfilment written;
    if (roomToneSeconds) {
        written.paths = exportRoomTone(document, order.mixOf(document), *roomToneSeconds, options,
                                       line.stage("Writing"))
                            .paths;
    } else if (!options.folder.empty()) {
        written = fulfil(order, document, line.stage("Writing"));
        line.warnOfGain(written.stems.gain);
    }
    if (!cleanedCopy.empty()) {
        auto [clipped, warnings] = saveCleanedCopy(document, order.mixOf(document), cleanedCopy,
                                                   options.overwrite, line.stage("Cleaning"));
        if (clipped > 0) {
            warnings.push_back(std::format("{} samples clipped", clipped));
        }
        for (const std::string& warning : warnings) {
            line.warn(std::format("{}: {}", cleanedCopy.string(), warning));
        }
        written.paths.push_back(cleanedCopy);
    }
    Stack stack = document.stack();
    std::erase_if(stack, [](const Step* step) { return step->search.has_value(); });
    for (std::size_t step = 0; !matrices.empty() && step < stack.size(); ++step) {
        std::filesystem::path path = matrices;
        if (stack.size() > 1) {
            path.replace_filename(std::format("{}-{}{}", matrices.stem().string(), step + 1,
                                              matrices.extension().string()));
        }
        exportMatrices(document, *stack[step], path, options.overwrite);
        written.paths.push_back(path);
    }
    if (!project.empty()) {
        saveProject(document, project);
        written.paths.push_back(project);
    }
    if (!sound.empty()) {
        saveSourceAsSound(document, sourceNamed(document, order.only.front()), sound,
                          line.stage("Learning"));
        written.paths.push_back(sound);
    }
    return written;
}

void printPaths(const std::vector<std::filesystem::path>& paths)
{
    for (const auto& path : paths) {
        std::println("{}", path.string());
    }
}

} // namespace stemma::cli
