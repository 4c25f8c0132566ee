#pragma once

#include "core/document/SavedSound.h"
#include "core/output/export/Order.h"

namespace stemma {

/// Saved sounds, made ready once for any number of recordings.
class Lookout {
public:
    explicit Lookout(const std::vector<SavedSound>& sounds);

    /// Why some of them cannot be found in a recording, in words that follow the file's name.
    std::vector<std::string> obstaclesIn(const Recording& recording) const;
    /// Whether an order asks for nothing but their events and clips, which need no analysis.
    bool suffices(const Order& order) const;
    /// At any score, in order. If names are given, only of those. Throws Cancelled.
    NamedEvents find(const Recording& recording, const Area& area, const Progress& progress = {},
                     const std::vector<std::string>& only = {}) const;

private:
    std::map<std::string, std::shared_ptr<const Detector>> m_detectors;
};

} // namespace stemma
