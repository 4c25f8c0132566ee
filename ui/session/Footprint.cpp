#include "ui/session/Footprint.h"

#include "core/output/display/RegionSummary.h"

namespace stemma {
namespace {

template <typename Value>
Index bytesOf(Index count)
{
    return count * Index{sizeof(Value)};
}

template <typename Value>
Index bytesOf(const Table<Value>& table)
{
    return bytesOf<Value>(std::ssize(table.cells()));
}

} // namespace

Index Footprint::add(const Document& document)
{
    m_seen.insert(document.recording().get());
    Index bytes = bytesOf<int>(document.componentCount()) +
                  bytesOf<Source>(std::ssize(document.sources())) +
                  bytesOf<Hint>(std::ssize(document.hints()));
    for (const Layer& layer : document.layers()) {
        bytes += add(layer.region.get());
    }
    return bytes;
}

Index Footprint::add(const Region* region)
{
    if (!isNew(region)) {
        return 0;
    }
    // The renderer's spectra in bands, and the summary that the session keeps for the region.
    const Index derived =
        bytesOf(region->analysis->components().spectra()) +
        bytesOf<double>(Index{RegionSummary::moments} * region->tree().leafCount());
    return derived + add(region->analysis.get()) + add(region->common.get()) +
           add(region->unhinted.get());
}

Index Footprint::add(const Analysis* analysis)
{
    return isNew(analysis) ? bytesOf(analysis->affinities) + add(analysis->decomposition.get()) : 0;
}

Index Footprint::add(const Decomposition* decomposition)
{
    if (!isNew(decomposition)) {
        return 0;
    }
    const Components& components = decomposition->components;
    Index bytes = bytesOf(components.activations()) + bytesOf(components.spectra());
    if (const Segments* segments = components.segments(); isNew(segments)) {
        bytes += bytesOf(segments->owners) + bytesOf(segments->affinities);
    }
    // What an excerpt has spilled to a temporary file counts too, or the disk would fill instead.
    if (const Recording* excerpt = decomposition->recording.get(); isNew(excerpt)) {
        bytes += bytesOf<float>(excerpt->length() * excerpt->channels());
    }
    return bytes;
}

} // namespace stemma
