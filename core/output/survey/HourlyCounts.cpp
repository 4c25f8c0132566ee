#include "core/output/survey/HourlyCounts.h"

namespace stemma {

HourlyCounts hourlyCountsOf(const Catalogue& catalogue,
                            const std::function<bool(const Find&)>& counts)
{
    using std::chrono::hours;
    // No recording is longer, but a table may claim so.
    constexpr double longestSeconds = 48 * 3600;
    HourlyCounts hourly;
    for (const ListedFile& file : catalogue.files) {
        const auto start = file.notes.start;
        const auto end = file.notes.timeAt(std::min(file.seconds, longestSeconds));
        for (auto hour = floor<hours>(start.value_or(LocalTime())); start && hour < end;
             hour += hours(1)) {
            hourly.try_emplace(hour, 0);
        }
    }
    for (const Find& find : catalogue.finds) {
        if (const auto time = catalogue.files[find.file].notes.timeAt(find.event.startSeconds);
            time && counts(find)) {
            ++hourly[floor<hours>(*time)];
        }
    }
    return hourly;
}

} // namespace stemma
