#include "core/output/batch/Lookout.h"

#include "core/refine/calls/Detector.h"

#include <ranges>

namespace stemma {

Lookout::Lookout(const std::vector<SavedSound>& sounds)
{
    for (const SavedSound& sound : joinedByName(sounds)) {
        m_detectors[sound.name] = std::make_shared<const Detector>(sound);
    }
}

std::vector<std::string> Lookout::obstaclesIn(const Recording& recording) const
{
    std::vector<std::string> obstacles;
    for (const auto& detector : m_detectors | std::views::values) {
        if (const auto obstacle = detector->obstacleIn(recording)) {
            obstacles.push_back(*obstacle);
        }
    }
    return obstacles;
}

bool Lookout::suffices(const Order& order) const
{
    return !order.stems && order.needsEvents() && !order.only.empty() &&
           std::ranges::all_of(
               order.only, [this](const std::string& name) { return m_detectors.contains(name); });
}

NamedEvents Lookout::find(const Recording& recording, const Area& area, const Progress& progress,
                          const std::vector<std::string>& only) const
{
    NamedEvents finds;
    for (Index number = 0; const auto& [name, detector] : m_detectors) {
        const Progress part = progress.step(number++, std::ssize(m_detectors));
        if (only.empty() || std::ranges::contains(only, name)) {
            for (Event& event : findCalls(*detector, recording, area, part)) {
                finds.push_back({name, std::move(event)});
            }
        }
    }
    std::ranges::stable_sort(finds, {},
                             [](const NamedEvent& named) { return named.event.startSeconds; });
    return finds;
}

} // namespace stemma
