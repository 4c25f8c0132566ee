#pragma once

#include "core/audio/SampleFormat.h"
#include "core/document/Document.h"

namespace stemma {

struct ExportOptions {
    std::filesystem::path folder;
    SampleFormat format = SampleFormat::Float;
    bool overwrite = false;
};

struct Stem {
    SourceId source = 0;
    std::filesystem::path path;
};

struct ExportResult {
    std::vector<Stem> stems;
    /// Under 1 if an integer format would have clipped. All stems share it, so they still add up.
    double gain = 1;
};

std::filesystem::path unnamedStemPath(SourceId id, const ExportOptions& options);

/// The files that exportStems() would write: one per source that holds anything, called
/// source-<id> unless it has a name. Names never collide and never leave the folder.
std::vector<Stem> planStems(const Document& document, const ExportOptions& options);

/// Throws FileError if writing `stem` would replace the recording, or anything else unasked.
void requireReplaceable(const std::filesystem::path& stem, const std::filesystem::path& recording,
                        const ExportOptions& options);

/// Writes stems that add up to the recording, whatever is muted. No file appears until all are
/// complete. Runs on all threads. Throws FileError, or Cancelled.
ExportResult exportStems(const Document& document, const ExportOptions& options,
                         const Progress& progress = {});

} // namespace stemma
