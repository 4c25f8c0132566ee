#pragma once

#include "core/output/survey/Catalogue.h"

// What lies at the top of a batch's output folder, and speaks of all its recordings.
namespace stemma {

inline constexpr const char* csvName = "events.csv";
inline constexpr const char* ravenSequenceName = "events.selections.txt";
inline constexpr const char* verdictsName = "verdicts.jsonl";

/// Whether its events.csv has just the columns that a batch writes, in any program's way of saving
/// them.
bool hasOwnTables(const std::filesystem::path& output);
/// Whether a table is that one, with its results still beside it.
bool isTableOfBatch(const std::filesystem::path& table);
/// Every run writes events.csv again, but not over one of the user's own. Throws FileError.
void requireTablesReplaceable(const std::filesystem::path& output, bool overwrite);
/// From every result in the folder, so that they cover earlier runs and other processes, and with
/// all verdicts. Those that were typed into the last events.csv are kept too. A Raven table with
/// other columns is the user's, and stays unless it is to be overwritten. So does a word that is
/// no verdict, which is then an error. Throws FileError.
void gatherTables(const std::filesystem::path& output, bool overwrite = false);

/// Keeps a hidden copy of those that were looked for, which a review goes on from. Throws
/// FileError.
void keepSounds(const std::vector<SavedSound>& sounds, const std::filesystem::path& output);

/// All finds and other events, with their verdicts. Throws FileError, or Cancelled.
Catalogue readResults(const std::filesystem::path& output, const Progress& progress = {});

} // namespace stemma
