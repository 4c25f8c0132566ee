#include "app/cli/ExportCommand.h"

#include "core/document/project/Project.h"

namespace stemma::cli {

void ExportCommand::run() const
{
    ProgressLine line;
    const Document document = openProject(project, recording, line.stage("Reading"));
    line.warnOf(*document.recording());
    Outputs ranged = outputs;
    ranged.order.options.range = time.of(*document.recording()).samples;
    ranged.check(*document.recording());
    const Fulfilment written = ranged.write(document, line);
    line.clear();
    printPaths(written.paths);
}

} // namespace stemma::cli
