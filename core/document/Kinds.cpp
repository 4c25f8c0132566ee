#include "core/document/Kinds.h"

#include "core/document/Names.h"

#include <format>
#include <ranges>

namespace stemma {

Source withKind(Source source, const Document& document)
{
    std::array<float, kindCount> shares{};
    std::vector<std::pair<Index, float>> onsets;
    float hum = 0;
    for (const int component : source.components) {
        const Step& step = document.stepOf(component);
        const NodeId leaf = component - step.firstComponent();
        const std::span<const Kind> layers = step.decomposition().layers();
        // A search tells its source's kind better than what it displaces.
        if (layers.empty() || step.leaves[leaf].pointed != 0) {
            continue;
        }
        // What a search adds to a source does not change what that is.
        const auto weight =
            static_cast<float>((step.search ? 1e-9 : step.tree().node(leaf).weight) *
                               static_cast<double>(step.area().samples.size()));
        const bool hasLayer = leaf < std::ssize(layers);
        shares.at(std::to_underlying(hasLayer ? layers[leaf] : Kind::Sound)) += weight;
        hum += step.decomposition().humComponent() == leaf ? weight : 0;
        onsets.emplace_back(step.region()->onsets[leaf], weight);
    }
    if (onsets.empty()) {
        return source;
    }
    source.kind = static_cast<Kind>(std::ranges::max_element(shares) - shares.begin());
    source.isHum = hum > 0.99F * std::reduce(shares.begin(), shares.end());
    if (source.kind == Kind::Sound) {
        // A few stray components sound earlier than the source itself.
        float left = std::reduce(shares.begin(), shares.end()) / 3;
        std::ranges::sort(onsets);
        const auto first =
            std::ranges::find_if(onsets, [&](auto onset) { return (left -= onset.second) <= 0; });
        source.firstSecond = first->first / document.recording()->rateHz();
    }
    source.namesakes =
        static_cast<int>(std::ranges::count_if(document.sources(), [&](const Source& other) {
            return other.kind == source.kind && other.isHum == source.isHum &&
                   other.firstSecond == source.firstSecond;
        }));
    return source;
}

Document withHumApart(Document document)
{
    const Document before = document;
    for (const Step* step : before.stack()) {
        const std::optional<int> leaf = step->decomposition().humComponent();
        if (leaf && !before.source(step->ownerOf(*leaf))->isHum) {
            document = document.withAssigned(std::array{step->firstComponent() + *leaf},
                                             document.freeId());
        }
    }
    return document;
}

std::optional<Kind> kindOfMix(const Document& document, const Gains& gains)
{
    std::set<std::optional<Kind>> heard;
    for (const auto& [source, gain] : std::views::zip(document.sources(), gains)) {
        if (gain != 0) {
            heard.insert(source.kind);
        }
    }
    return heard.size() == 1 ? *heard.begin() : std::nullopt;
}

bool isKindName(const Document& document, const std::string& name)
{
    return (name == kindNames[0] || name == kindNames[1] || name == humName) &&
           !std::ranges::contains(document.sources(), name, stemName);
}

std::set<SourceId> sourcesCalled(const Document& document, const std::string& name)
{
    if (!isKindName(document, name)) {
        return {sourceNamed(document, name)};
    }
    if (std::ranges::none_of(document.sources(),
                             [](const Source& source) { return source.kind.has_value(); })) {
        throw SettingsError(std::format(
            "no source is called \"{}\", and only the method layers tells which are of that kind",
            name));
    }
    std::set<SourceId> ids;
    for (const Source& source : document.sources()) {
        if ((source.kind && name == kindNames.at(std::to_underlying(*source.kind))) ||
            (source.isHum && name == humName)) {
            ids.insert(source.id);
        }
    }
    return ids;
}

} // namespace stemma
