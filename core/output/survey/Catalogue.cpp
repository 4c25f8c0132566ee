#include "core/output/survey/Catalogue.h"

namespace stemma {

void Catalogue::add(const ListedFile& file, const NamedEvents& events)
{
    for (const NamedEvent& named : events) {
        finds.push_back({named, files.size()});
    }
    files.push_back(file);
}

std::vector<NamedEvents> Catalogue::byFile() const
{
    std::vector<NamedEvents> all(files.size());
    for (const Find& find : finds) {
        all[find.file].push_back(static_cast<const NamedEvent&>(find));
    }
    for (NamedEvents& events : all) {
        std::ranges::stable_sort(events, {},
                                 [](const NamedEvent& named) { return named.event.startSeconds; });
    }
    return all;
}

ListedFile listingOf(const Recording& recording)
{
    const std::filesystem::path& path = recording.path();
    return {path.filename().string(), path.empty() ? path : absolute(path).lexically_normal(),
            recording.seconds(), FieldNotes::of(recording.origin(), recording.rateHz())};
}

} // namespace stemma
