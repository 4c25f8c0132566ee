#include "ui/sources/SourceModel.h"

#include "ui/session/Words.h"

#include <numeric>

namespace stemma {

SourceModel::SourceModel(Workspace& workspace) : m_workspace(workspace)
{
    const auto measure = [this] {
        const Recording& recording = m_workspace.session.recording();
        m_energy = recording.energyIn({0, recording.length()});
    };
    connect(&workspace.session, &Session::opened, this, measure);
    connect(&workspace.session, &Session::recordingGrew, this, measure);
    connect(&workspace.focus, &Focus::selectionChanged, this, &SourceModel::follow);
    connect(&workspace.focus, &Focus::hearingChanged, this, &SourceModel::refreshRows);
    connect(&workspace.references, &References::scoresChanged, this, &SourceModel::refreshRows);
}

int SourceModel::rowCount(const QModelIndex& parent) const
{
    return parent.isValid() ? 0 : static_cast<int>(m_sources.size());
}

QVariant SourceModel::data(const QModelIndex& index, int role) const
{
    if (!index.isValid()) {
        return {};
    }
    const Source& source = sourceAt(index);
    if (role == Qt::DisplayRole || role == Qt::EditRole) {
        return Words::name(source);
    }
    if (role == Qt::AccessibleDescriptionRole) {
        QStringList facts{tr("%1 of the energy").arg(Words::share(share(source))),
                          Words::decibels(source.style.gainDb), score(source)};
        facts << (source.style.muted ? tr("muted") : QString())
              << (m_workspace.focus.soloed().contains(source.id) ? tr("solo") : QString())
              << (source.pinned ? tr("pinned") : QString());
        facts.removeAll(QString());
        return facts.join(", ");
    }
    return {};
}

bool SourceModel::setData(const QModelIndex& index, const QVariant& value, int role)
{
    if (!index.isValid() || role != Qt::EditRole) {
        return false;
    }
    m_workspace.edits.rename(sourceAt(index).id, value.toString());
    return true;
}

Qt::ItemFlags SourceModel::flags(const QModelIndex& index) const
{
    return QAbstractListModel::flags(index) |
           (index.isValid() ? Qt::ItemIsEditable : Qt::NoItemFlags);
}

QModelIndex SourceModel::indexOf(SourceId id) const
{
    return index(
        static_cast<int>(std::ranges::find(m_sources, id, &Source::id) - m_sources.begin()));
}

double SourceModel::share(const Source& source) const
{
    return m_energy > 0 ? energyOfSource(source, 1).front() / m_energy : 0;
}

std::vector<double> SourceModel::waveform(const Source& source, int steps) const
{
    std::vector<double> values = energyOfSource(source, steps);
    const double highest = std::ranges::max(values) + 1e-300;
    std::ranges::transform(values, values.begin(),
                           [&](double energy) { return std::sqrt(energy / highest); });
    return values;
}

QString SourceModel::score(const Source& source) const
{
    const References& references = m_workspace.references;
    const std::optional<int> track = references.trackOf(source.id);
    if (!track) {
        return {};
    }
    const Measures& gain = references.scores().ofSources[*track].improvement;
    return tr("SDR %1, SI-SDR %2 on %3")
        .arg(Words::decibels(gain.sdr), Words::decibels(gain.siSdr),
             toText(references.tracks()[*track]->path().stem()));
}

void SourceModel::follow()
{
    const std::vector<Source> sources = m_workspace.session.isAnalysed()
                                            ? m_workspace.session.document().sources()
                                            : std::vector<Source>();
    if (std::ranges::equal(sources, m_sources, {}, &Source::id, &Source::id)) {
        m_sources = sources;
        return;
    }
    beginResetModel();
    m_sources = sources;
    endResetModel();
}

void SourceModel::refreshRows()
{
    if (!m_sources.empty()) {
        emit dataChanged(index(0), index(rowCount() - 1), {Qt::AccessibleDescriptionRole});
    }
}

std::vector<double> SourceModel::energyOf(const std::vector<int>& components, SampleRange span,
                                          int steps) const
{
    const Document& document = m_workspace.session.document();
    const auto length = static_cast<double>(span.size());
    std::vector<double> energy(steps);
    for (const Layer& layer : document.layers()) {
        const SampleRange samples = layer.region->area.samples;
        if (samples.intersection(span) != samples) {
            continue;
        }
        const Table<double>& overTime = m_workspace.session.summary(layer).energyOverTime;
        std::vector<double> moments(RegionSummary::moments);
        for (const int component : components) {
            if (layer.components().contains(component)) {
                std::ranges::transform(moments, overTime.row(component - layer.firstComponent),
                                       moments.begin(), std::plus());
            }
        }
        // A moment's energy is shared between the two steps that it may lie across.
        const double width =
            static_cast<double>(samples.size()) / RegionSummary::moments / length * steps;
        double start = static_cast<double>(samples.begin - span.begin) / length * steps;
        for (const double moment : moments) {
            const int step = std::min(static_cast<int>(start), steps - 1);
            const double inStep = std::clamp((step + 1 - start) / width, 0.0, 1.0);
            energy[step] += inStep * moment;
            energy[std::min(step + 1, steps - 1)] += (1 - inStep) * moment;
            start += width;
        }
    }
    return energy;
}

std::vector<double> SourceModel::energyOfSource(const Source& source, int steps) const
{
    const Recording& recording = m_workspace.session.recording();
    if (source.id != restId) {
        // Over its own regions only: in the whole of a long recording, it would be one spike.
        SampleRange span{recording.length(), 0};
        for (const int component : source.components) {
            const SampleRange samples =
                m_workspace.session.document().layerOf(component).region->area.samples;
            span = {std::min(span.begin, samples.begin), std::max(span.end, samples.end)};
        }
        return energyOf(source.components, span, steps);
    }
    std::vector<int> all(m_workspace.session.document().componentCount());
    std::ranges::iota(all, 0);
    std::vector<double> energy = energyOf(all, {0, recording.length()}, steps);
    for (Index step = 0; step < steps; ++step) {
        const SampleRange samples{recording.length() * step / steps,
                                  recording.length() * (step + 1) / steps};
        energy[step] = std::max(0.0, recording.energyIn(samples) - energy[step]);
    }
    return energy;
}

} // namespace stemma
