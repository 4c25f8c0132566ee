#pragma once

#include "core/document/Document.h"
#include "core/document/SavedSound.h"

namespace stemma {

/// A sound in a part of a recording, at any rate and level.
struct Example {
    RecordingPtr recording;
    Area area = Area::wholeOf(*recording);
    bool isCounterExample = false;
};

/// How many samples are kept on either side of an example's box.
Index flankOf(Index boxSamples, int rateHz);

// These throw SettingsError if there is only silence to learn from, or Cancelled.

/// Keeps each example's samples, with what sounds beside its area.
SavedSound learnSound(const std::string& name, const std::vector<Example>& examples,
                      const Progress& progress = {});
/// With these examples after its own. Any spectra of format 1 go.
SavedSound taught(SavedSound sound, const std::vector<Example>& examples,
                  const Progress& progress = {});
/// From the loudest turns of a source, and named as its stem is. The rest has none.
SavedSound soundOf(const Document& document, SourceId id, const Progress& progress = {});
/// A source without a name takes the file's, since "source-2" says nothing in another recording.
void saveSourceAsSound(const Document& document, SourceId id, const std::filesystem::path& path,
                       const Progress& progress = {});

} // namespace stemma
