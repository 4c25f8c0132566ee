#include "app/cli/Delivery.h"

#include "core/export/CleanedCopy.h"
#include "core/export/FileNames.h"
#include "core/export/Matrices.h"
#include "core/project/Project.h"

#include <fmt/core.h>

#include <cmath>

namespace stemma::cli {
namespace {

std::vector<Output> outputsOf(const Delivery& delivery, const Document& document)
{
    if (delivery.without) {
        return {outputWithout(document, sourceNamed(document, *delivery.without))};
    }
    if (delivery.remix) {
        return {remixOutput(remixGains(document))};
    }
    std::vector<Output> chosen;
    chosen.reserve(delivery.only.size());
    for (const std::string& name : delivery.only) {
        chosen.push_back(stemOutput(document, sourceNamed(document, name)));
    }
    return chosen.empty() ? stemOutputs(document) : chosen;
}

} // namespace

void Delivery::check(const std::filesystem::path& recording) const
{
    for (const auto& path : {cleanedCopy, matrices, project}) {
        if (!path.empty()) {
            requireReplaceable(path, recording, options.overwrite);
        }
    }
    if (!matrices.empty() && (matrices == cleanedCopy || matrices == project)) {
        throw SettingsError("two outputs have the same name");
    }
    if (!project.empty() && (project == cleanedCopy || project.extension() != projectExtension)) {
        throw SettingsError(
            fmt::format("a project needs a name of its own that ends in {}", projectExtension));
    }
}

Delivery::Written Delivery::write(const Document& document, ProgressLine& line) const
{
    Written written;
    if (!options.folder.empty()) {
        written.stems =
            exportOutputs(document, outputsOf(*this, document), options, line.stage("Writing"));
        written.all = written.stems.paths;
        line.warnOfGain(written.stems.gain);
    }
    if (!cleanedCopy.empty()) {
        const Gains gains =
            without ? outputsOf(*this, document).front().gains : remixGains(document);
        if (const Index clipped = saveCleanedCopy(document, gains, cleanedCopy, options.overwrite,
                                                  line.stage("Cleaning"))) {
            line.warn(fmt::format("{}: {} samples clipped", cleanedCopy.string(), clipped));
        }
        written.all.push_back(cleanedCopy);
    }
    for (std::size_t layer = 0; !matrices.empty() && layer < document.layers().size(); ++layer) {
        std::filesystem::path path = matrices;
        if (document.layers().size() > 1) {
            path.replace_filename(fmt::format("{}-{}{}", matrices.stem().string(), layer + 1,
                                              matrices.extension().string()));
        }
        exportMatrices(document, document.layers()[layer], path, options.overwrite);
        written.all.push_back(path);
    }
    if (!project.empty()) {
        saveProject(document, project);
        written.all.push_back(project);
    }
    return written;
}

void printPaths(const std::vector<std::filesystem::path>& paths)
{
    for (const auto& path : paths) {
        fmt::print("{}\n", path.string());
    }
}

SampleRange TimeRange::of(const Recording& recording) const
{
    const auto sampleAt = [&](double seconds) {
        return std::llround(std::min(seconds, recording.seconds()) * recording.rateHz());
    };
    Area area = Area::wholeOf(recording);
    area.samples = {sampleAt(startSeconds.value_or(0)),
                    sampleAt(endSeconds.value_or(recording.seconds()))};
    return area.within(recording).samples;
}

} // namespace stemma::cli
