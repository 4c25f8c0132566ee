#pragma once

#include "core/output/events/Events.h"

// Events as text for other programs. A name never breaks a row, and never becomes a formula.
namespace stemma {

struct NamedEvent {
    std::string name; ///< Of its source.
    Event event;
};

using NamedEvents = std::vector<NamedEvent>;

std::string audacityLabels(const NamedEvents& events);
std::string ravenSelections(const NamedEvents& events);

constexpr const char* csvHeader = "file,source,start,end,low,high,score\r\n";
std::string csvRows(const std::string& file, const NamedEvents& events);

} // namespace stemma
