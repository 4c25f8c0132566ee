#include "app/cli/IdealCommand.h"

#include "app/cli/Outputs.h"
#include "core/output/scores/Evaluation.h"

namespace stemma::cli {

void IdealCommand::run() const
{
    ProgressLine line;
    const RecordingPtr recording = line.read(mixture);
    const std::vector<RecordingPtr> tracks = line.readFolder(references);
    requireComparable(*recording, tracks, static_cast<int>(tracks.size()));
    const FrameGrid grid = settings.components.grid(recording->rateHz());
    const ExportResult written =
        exportTracks(idealTracks(recording, tracks, grid, mask), idealNames(tracks), *recording,
                     options, line.stage("Writing"));
    line.warnOfGain(written.gain);
    line.clear();
    printPaths(written.paths);
}

} // namespace stemma::cli
