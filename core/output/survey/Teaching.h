#pragma once

#include "core/io/audio/AudioReader.h"
#include "core/output/survey/Catalogue.h"

namespace stemma {

/// A find with the sound around it.
struct HeardFind {
    RecordingPtr recording;
    Area box;
};

/// Reads them from one file, with what a saved sound would keep on either side. Throws FileError,
/// also if one lies outside the recording, or Cancelled.
std::vector<HeardFind> readFinds(const ListedFile& file, const Events& events,
                                 const Progress& progress = {});

/// With these finds as its further examples and counter-examples. Throws FileError, SettingsError,
/// or Cancelled.
SavedSound taughtBy(SavedSound sound, std::span<const ListedFile> files,
                    std::span<const Find> teachers, const Progress& progress = {});

/// The first of these names that is a label in a table. Failing that, the label that all its rows
/// have, if that is none or may be any.
std::optional<std::string> labelMeantIn(const Catalogue& table, std::span<const std::string> names,
                                        bool mayBeAny);

/// The rows of a table that teach a sound of this label, as many as it can keep. Those with another
/// label are counter-examples. Once any row has a verdict, those without do not count.
std::vector<Find> teachersInTable(const Catalogue& table, const std::string& label);

} // namespace stemma
