#include "core/document/project/Format.h"
#include "core/io/files/Npy.h"

namespace stemma {
namespace {

/// The mask network of Stemma 1.0.
constexpr const char* firstMaskId = "cd4e8930";

/// Format 1 numbered the components of all regions in one sequence, and listed them by source.
std::map<Index, Json> leavesOf(Json& manifest)
{
    std::map<Index, Json> leaves;
    auto sources = field<std::vector<Json>>(manifest, "sources");
    for (Json& source : sources) {
        const int id = field<int>(source, "id");
        const bool isHinted =
            field<bool>(source, "only_hinted") &&
            std::ranges::contains(field<std::vector<Json>>(manifest, "hints"), id,
                                  [](const Json& hint) { return field<int>(hint, "source"); });
        source["pinned"] = field<bool>(source, "pinned") && !isHinted;
        for (const Index component : field<std::vector<Index>>(source, "components")) {
            const Json leaf{id, source["pinned"].get<bool>() ? 1 : 0, isHinted ? id : 0, 0};
            require(id != 0 && leaves.emplace(component, leaf).second,
                    "the sources do not share out the components");
        }
    }
    manifest["sources"] = sources;
    return leaves;
}

bool meets(const Json& hint, const Json& region, const char* low, const char* high)
{
    return field<double>(hint, low) < field<double>(region, high) &&
           field<double>(region, low) < field<double>(hint, high);
}

} // namespace

void migrateFromFormat1(Json& manifest, Archive& archive)
{
    std::map<Index, Json> leaves = leavesOf(manifest);
    auto steps = field<std::vector<Json>>(manifest, "regions");
    Index component = 0;
    for (int id = 0; Json& step : steps) {
        const std::size_t count = field<std::vector<float>>(step, "balances").size();
        const bool hasSegments = step.contains("segment_clusters");
        const bool isLearned =
            !hasSegments && field<bool>(field<Json>(step, "settings"), "learned_masks");
        auto hints = field<std::vector<Json>>(manifest, "hints");
        std::erase_if(hints, [&](const Json& hint) {
            return !meets(hint, step, "start", "end") || !meets(hint, step, "low_hz", "high_hz");
        });
        require(field<Json>(step, "settings").is_object(), "a region has no settings");
        // Only the spectral method was named.
        step["settings"].emplace("method", "nmf");
        step.update({{"id", id},
                     {"on", true},
                     {"beside", steps.size() > 1},
                     {"takes_only", false},
                     {"intake", Json::array()},
                     {"heard", ""},
                     {"scenes", Json::array()},
                     {"sounds", Json::array()},
                     {"search", nullptr},
                     {"weights", isLearned ? Json{{"mask", firstMaskId}} : Json::object()},
                     {"hints", hints},
                     {"hints_on", true},
                     {"hints_followed", true},
                     {"refitted", false},
                     {"leaves", Json::array()}});
        while (step["leaves"].size() < count) {
            step["leaves"].push_back(
                leaves.try_emplace(component++, Json{0, 0, 0, 0}).first->second);
        }
        if (hasSegments) {
            auto numbers = field<std::vector<std::uint16_t>>(step, "segment_clusters");
            numbers.push_back(field<std::uint16_t>(step, "likely_clusters"));
            Table<std::uint16_t> clusters(1, std::ssize(numbers));
            std::ranges::copy(numbers, clusters.cells().begin());
            archive[arrayName(id, false, "clusters")] = toNpy(clusters);
        }
        ++id;
    }
    require(std::ssize(leaves) == component, "the sources do not share out the components");
    manifest["steps"] = steps;
}

} // namespace stemma
