#include "core/document/Document.h"

#include "core/document/Inheritance.h"

#include <iterator>
#include <utility>

namespace stemma {

namespace {

/// The user's own count, if the region is another tree over a layer's components.
std::optional<int> countKeptFor(const Region& region, const Document& earlier)
{
    for (int index = 0; index < std::ssize(earlier.layers()); ++index) {
        const Layer& layer = earlier.layers()[index];
        if (layer.region->analysis->decomposition == region.analysis->decomposition) {
            return earlier.sourceCount(index, layer.clusters);
        }
    }
    return std::nullopt;
}

} // namespace

std::vector<int> Layer::componentsUnder(NodeId node) const
{
    std::vector<int> under;
    for (const NodeId leaf : tree().leaves(node)) {
        under.push_back(firstComponent + leaf);
    }
    std::ranges::sort(under);
    return under;
}

Document::Document(RecordingPtr recording) : m_recording(std::move(recording))
{
    regroup();
}

Document::Document(const AnalysisPtr& analysis) : Document(analysis->decomposition->recording)
{
    *this = withRegion(
        std::make_shared<const Region>(Region{Area::wholeOf(*m_recording), 0, analysis}));
}

Document::Document(RecordingPtr recording, std::vector<Layer> layers, std::vector<Source> sources,
                   Hints hints)
    : m_recording(std::move(recording)), m_sources(std::move(sources)), m_hints(std::move(hints))
{
    for (Layer& layer : layers) {
        layer.firstComponent = componentCount();
        m_layers.push_back(layer);
    }
    std::set<int> seen;
    SourceId previous = restId - 1;
    for (const Source& source : m_sources) {
        const auto isNew = [&](int component) {
            return Range{0, componentCount()}.contains(component) && seen.insert(component).second;
        };
        if (source.id <= std::exchange(previous, source.id) ||
            (source.id == restId && !source.components.empty()) ||
            !std::ranges::is_sorted(source.components) ||
            !std::ranges::all_of(source.components, isNew)) {
            throw std::invalid_argument("the sources do not share out the components");
        }
    }
    regroup();
}

int Document::componentCount() const
{
    return m_layers.empty() ? 0 : static_cast<int>(m_layers.back().components().end);
}

const Layer& Document::layerOf(int component) const
{
    return *std::prev(std::ranges::upper_bound(m_layers, component, {}, &Layer::firstComponent));
}

const Source* Document::source(SourceId id) const
{
    const auto found = std::ranges::find(m_sources, id, &Source::id);
    return found == m_sources.end() ? nullptr : &*found;
}

std::vector<int> Document::sourceIndexOfComponents() const
{
    std::vector<int> indices(componentCount());
    for (int index = 0; index < std::ssize(m_sources); ++index) {
        for (const int component : m_sources[index].components) {
            indices[component] = index;
        }
    }
    return indices;
}

double Document::weight(std::span<const int> components) const
{
    double sum = 0;
    for (const int component : components) {
        const Layer& layer = layerOf(component);
        sum += layer.tree().node(component - layer.firstComponent).weight;
    }
    return sum;
}

SourceId Document::freeId() const
{
    SourceId id = 1;
    for (const Source& source : m_sources) {
        id += source.id == id ? 1 : 0;
    }
    return id;
}

int Document::sourceCount(int layer, int clusters) const
{
    const Range inLayer = m_layers[layer].components();
    const auto pinned = std::ranges::count_if(m_sources, [&](const Source& source) {
        return source.pinned &&
               std::ranges::any_of(source.components, [&](int c) { return inLayer.contains(c); });
    });
    return static_cast<int>(pinned + std::ssize(unpinnedClusters(m_layers[layer], clusters)));
}

int Document::likelySourceCount(int layer) const
{
    const Tree& tree = m_layers[layer].tree();
    const std::vector<std::vector<int>> unpinned = unpinnedClusters(m_layers[layer], 1);
    if (unpinned.empty()) {
        return sourceCount(layer, 1);
    }
    const auto isMostlyFree = [&](NodeId cluster) {
        std::vector<int> free;
        std::ranges::set_intersection(m_layers[layer].componentsUnder(cluster), unpinned.front(),
                                      std::back_inserter(free));
        return 2 * weight(free) >= tree.node(cluster).weight;
    };
    const Cut likely = tree.cutInto(m_layers[layer].region->analysis->likelySources);
    return sourceCount(layer, 1) - 1 +
           static_cast<int>(std::ranges::count_if(likely, isMostlyFree));
}

Document Document::withCutHeight(double fraction, int layer) const
{
    Document next = *this;
    Layer& cut = next.m_layers[layer];
    cut.cutHeight = std::clamp(fraction, 0.0, 1.0);
    cut.clusters = cut.tree().clustersAt(cut.cutHeight);
    next.regroup();
    return next;
}

Document Document::withSourceCount(int count, int layer) const
{
    Document next = *this;
    Layer& cut = next.m_layers[layer];
    const int wanted = std::min(count, sourceCount(layer, cut.tree().leafCount()));
    cut.clusters = 1;
    while (sourceCount(layer, cut.clusters) < wanted) {
        ++cut.clusters;
    }
    cut.cutHeight = cut.tree().fractionFor(cut.clusters);
    next.regroup();
    return next;
}

Document Document::withAssigned(std::span<const int> components, SourceId id) const
{
    Document next = *this;
    std::set<int> held(components.begin(), components.end());
    next.pin(id);
    next.unpin(held, id);
    Source& target = next.pin(id);
    held.insert_range(target.components);
    target.components.assign(held.begin(), held.end());
    next.regroup();
    return next;
}

Document Document::withStyle(SourceId id, const SourceStyle& style) const
{
    Document next = *this;
    next.pin(id).style = style;
    return next;
}

Document Document::withDissolved(SourceId id) const
{
    Document next = withStyle(id, {});
    next.pin(id).pinned = id == restId;
    next.regroup();
    return next;
}

Document Document::withReleased(std::span<const int> components) const
{
    Document next = *this;
    next.unpin({components.begin(), components.end()});
    next.regroup();
    return next;
}

Document Document::withRegion(const RegionPtr& region, std::span<const KeptSound> kept) const
{
    const std::vector<SourceId> pins = inheritPins(*region, *this, kept);
    Document next = *this;
    for (auto layer = static_cast<int>(m_layers.size()) - 1; layer >= 0; --layer) {
        if (m_layers[layer].region->area.overlaps(region->area)) {
            next.eraseLayer(layer);
        }
    }
    const int first = next.componentCount();
    next.m_layers.push_back({region, first});
    for (int leaf = 0; leaf < std::ssize(pins); ++leaf) {
        if (pins[leaf] != 0) {
            Source& heir = next.pin(pins[leaf]);
            heir.style = source(pins[leaf])->style;
            heir.onlyHinted = isOpenToHints(pins[leaf]);
            heir.components.push_back(first + leaf);
        }
    }

    const int layer = static_cast<int>(next.m_layers.size()) - 1;
    const CutSettings& cut = region->analysis->settings.cut;
    return cut.threshold
               ? next.withCutHeight(*cut.threshold, layer)
               : next.withSourceCount(
                     cut.sources.value_or(
                         countKeptFor(*region, *this).value_or(next.likelySourceCount(layer))),
                     layer);
}

Document Document::withoutLayer(int layer) const
{
    Document next = *this;
    next.eraseLayer(layer);
    next.regroup();
    return next;
}

Document Document::withHints(Hints hints, const std::string& newName) const
{
    Document next = *this;
    for (const Hint& hint : hints) {
        Source& target = next.pin(hint.source);
        target.onlyHinted = isOpenToHints(hint.source);
        target.style.name = source(hint.source) == nullptr ? newName : target.style.name;
    }
    next.m_hints = std::move(hints);
    return next;
}

Document Document::withMovedByHint(std::span<const int> components, SourceId id) const
{
    Document next = withAssigned(components, id);
    next.pin(id).onlyHinted = isOpenToHints(id);
    return next;
}

Document Document::withRefitted(int layer, const RegionPtr& region) const
{
    Document next = *this;
    next.m_layers[layer].region = region;
    return next;
}

bool Document::isOpenToHints(SourceId id) const
{
    return source(id) == nullptr || !source(id)->pinned || source(id)->onlyHinted;
}

Source& Document::pin(SourceId id)
{
    auto place = std::ranges::lower_bound(m_sources, id, {}, &Source::id);
    if (place == m_sources.end() || place->id != id) {
        place = m_sources.emplace(place);
        place->id = id;
    }
    place->pinned = true;
    place->onlyHinted = false;
    return *place;
}

void Document::unpin(const std::set<int>& components, SourceId keeper)
{
    std::set<SourceId> emptied;
    for (Source& source : m_sources) {
        if (source.pinned && source.id != keeper &&
            std::erase_if(source.components, [&](int c) { return components.contains(c); }) > 0 &&
            source.components.empty() && source.style.name.empty() &&
            !std::ranges::contains(m_hints, source.id, &Hint::source)) {
            emptied.insert(source.id);
        }
    }
    std::erase_if(m_sources, [&](const Source& source) { return emptied.contains(source.id); });
}

void Document::eraseLayer(int layer)
{
    const Range gone = m_layers[layer].components();
    const std::vector<int> all = m_layers[layer].componentsUnder(m_layers[layer].tree().root());
    unpin({all.begin(), all.end()});
    const auto closeGap = [&](int& id) {
        id -= id >= gone.end ? static_cast<int>(gone.size()) : 0;
    };
    for (Source& source : m_sources) {
        std::erase_if(source.components, [&](int component) { return gone.contains(component); });
        std::ranges::for_each(source.components, closeGap);
    }
    m_layers.erase(m_layers.begin() + layer);
    std::ranges::for_each(m_layers, closeGap, &Layer::firstComponent);
}

std::vector<std::vector<int>> Document::unpinnedClusters(const Layer& layer, int clusters) const
{
    std::vector<bool> pinned(componentCount());
    for (const Source& source : m_sources) {
        for (const int component : source.components) {
            pinned[component] = pinned[component] || source.pinned;
        }
    }
    std::vector<std::vector<int>> unpinned;
    for (const NodeId node : layer.tree().cutInto(clusters)) {
        std::vector<int> cluster = layer.componentsUnder(node);
        std::erase_if(cluster, [&](int component) { return pinned[component]; });
        if (!cluster.empty()) {
            unpinned.push_back(std::move(cluster));
        }
    }
    return unpinned;
}

void Document::regroup()
{
    pin(restId);
    if (m_layers.size() == 1 && m_layers[0].region->area == Area::wholeOf(*m_recording)) {
        m_sources.erase(m_sources.begin());
    }

    std::vector<std::vector<int>> clusters;
    for (const Layer& layer : m_layers) {
        std::ranges::move(unpinnedClusters(layer, layer.clusters), std::back_inserter(clusters));
    }
    std::vector<Source> earlier = m_sources;
    std::erase_if(earlier, [](const Source& source) { return source.pinned; });
    std::erase_if(m_sources, [](const Source& source) { return !source.pinned; });
    std::erase_if(m_hints, [this](const Hint& hint) {
        return hint.source == restId || source(hint.source) == nullptr;
    });
    const std::vector<SourceId> ids = inheritIds(clusters, earlier, *this);

    // Heirs go first, so that a new source cannot take an id that is spoken for.
    for (const bool heirs : {true, false}) {
        for (std::size_t cluster = 0; cluster < clusters.size(); ++cluster) {
            if ((ids[cluster] != 0) == heirs) {
                Source& source = pin(heirs ? ids[cluster] : freeId());
                source.pinned = false;
                source.components = std::move(clusters[cluster]);
            }
        }
    }
}

} // namespace stemma
