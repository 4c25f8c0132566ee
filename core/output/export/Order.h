#pragma once

#include "core/output/events/EventTables.h"
#include "core/output/export/Export.h"

#include <array>

namespace stemma {

/// Audacity's labels and Raven's selection table.
inline constexpr std::array eventTableNames{"events.labels.txt", "events.selections.txt"};

inline constexpr const char* clipFolderName = "clips";

/// What to write of a document into one folder.
struct Order {
    ExportOptions options;
    bool stems = true;
    bool events = false;
    /// Each event's own sound, in a folder. It brings the tables of events with it.
    bool clips = false;
    double eventThreshold = defaultEventThreshold;

    /// Names of sources, or of kinds. They narrow the events too.
    std::vector<std::string> only = {};
    std::vector<std::string> without = {};
    bool remix = false;
    /// In decibels, for names of sources or kinds. They replace the gains of the mix.
    std::vector<std::pair<std::string, float>> gainsDb = {};
    /// If there is one, events with no longer a pause between them are joined, as the syllables of
    /// a song.
    std::optional<double> songGapSeconds = {};

    bool needsEvents() const { return events || clips; }
    /// Only such an order makes earlier files stale.
    bool isOfAllSources() const { return only.empty() && without.empty() && !remix; }
    /// Hum that is asked for becomes a source, wherever the cut lies.
    Document withItsSources(Document document) const;
    /// These two throw SettingsError if a name is no source's.
    Gains mixOf(const Document& document) const;
    std::vector<Output> outputsOf(const Document& document) const;
};

struct Fulfilment {
    ExportResult stems;
    NamedEvents events; ///< Not joined into songs.
    /// Those of saved sounds, also under the threshold. A review goes through
    /// these.
    NamedEvents finds;
    /// Stems, tables and clips.
    std::vector<std::filesystem::path> paths;
};

/// No file appears until all are complete. Earlier clips stay, unless a new one has their name.
/// Throws FileError, SettingsError, or Cancelled.
Fulfilment fulfil(const Order& order, const Document& given, const Progress& progress = {});
/// The same for an order without stems, from finds that were made with no analysis.
Fulfilment fulfil(const Order& order, const RecordingPtr& recording, NamedEvents finds,
                  const Progress& progress = {});

} // namespace stemma
