#pragma once

#include "core/methods/Decomposition.h"
#include "core/methods/Settings.h"

namespace stemma {

/// What a project kept of a decomposition, beyond its components.
struct SavedParts {
    /// One of Decomposition::arrays(). Throws std::invalid_argument if it is missing.
    std::function<const std::string&(const char* name)> array;
    std::function<bool(const char* name)> has;
    WeightIds weightIds;
    Index frames = 0;
    /// The saved frame that each of today's takes.
    std::vector<Index> frameOfFrame;
    std::vector<Scene> scenes{}; ///< On today's frames.
    bool hasMoved = false;       ///< Whether the sound now lies at other samples.
};

/// A way to take a recording into components.
struct MethodEntry {
    const char* name; ///< On the command line, and in projects.
    /// Runs on all threads. Throws SettingsError, FileError if memory is short, or Cancelled.
    DecompositionPtr (*decompose)(const RecordingPtr&, const Settings&, const Progress&);
    /// Throws std::invalid_argument if the parts are damaged.
    DecompositionPtr (*restore)(Fit, const Settings&, const SavedParts&);
    /// Its spectra and activations are its whole model, so that further ones can be fitted beside
    /// them, for kept sounds.
    bool isFactorised = false;
    /// Its components depend on the number of sources.
    bool takesSourceCount = false;
};

/// In the order of Method.
std::span<const MethodEntry> methods();
const MethodEntry& methodOf(const Settings& settings);
/// For a program's own. Call it before any other thread uses the library.
Method addMethod(const MethodEntry& entry);

/// Whether a decomposition that was made with one would serve for the other.
bool giveSameComponents(const Settings& first, const Settings& second);

MethodEntry nmfMethod();
MethodEntry spectralMethod();
MethodEntry layersMethod();
/// For settings that have stems. Its families are those, and last what they leave over.
MethodEntry stemsMethod();

} // namespace stemma
