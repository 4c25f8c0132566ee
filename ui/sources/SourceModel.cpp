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

std::vector<double> SourceModel::waveform(const Source& source, int points) const
{
    std::vector<double> values = energyOfSource(source, points);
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

std::vector<double> SourceModel::energyOfSource(const Source& source, int points) const
{
    const Document& document = m_workspace.session.document();
    const Recording& recording = *document.recording();
    // Over its own steps only: in the whole of a long recording, it would be one spike.
    SampleRange span =
        source.id == restId ? Range{0, recording.length()} : Range{recording.length(), 0};
    for (const int component : source.components) {
        span = span.hull(document.stepOf(component).area().samples);
    }
    std::vector<double> energy(points);
    for (Index point = 0; source.id == restId && point < points; ++point) {
        energy[point] =
            recording.energyIn({span.end * point / points, span.end * (point + 1) / points});
    }
    for (const Step* step : document.stack()) {
        const SampleRange samples = step->area().samples;
        if (samples.intersection(span) != samples) {
            continue;
        }
        // It gains what the step gives it, and loses what the step took from it.
        std::vector<double> moments(RegionSummary::moments);
        for (NodeId leaf = 0; leaf < std::ssize(step->leaves); ++leaf) {
            const bool gains = step->ownerOf(leaf) == source.id;
            // A search accounts for what it displaces.
            if (step->leaves[leaf].pointed == 0 &&
                gains != (step->leaves[leaf].origin == source.id)) {
                std::ranges::transform(
                    moments, m_workspace.session.summary(*step).energyOverTime.row(leaf),
                    moments.begin(),
                    [gains](double sum, double part) { return gains ? sum + part : sum - part; });
            }
        }
        // A moment's energy is shared between the two points that it may lie across.
        const double perSample = points / static_cast<double>(span.size());
        const double width =
            static_cast<double>(samples.size()) / RegionSummary::moments * perSample;
        double start = static_cast<double>(samples.begin - span.begin) * perSample;
        for (const double moment : moments) {
            const int point = std::min(static_cast<int>(start), points - 1);
            const double inPoint = std::clamp((point + 1 - start) / width, 0.0, 1.0);
            energy[point] += inPoint * moment;
            energy[std::min(point + 1, points - 1)] += (1 - inPoint) * moment;
            start += width;
        }
    }
    std::ranges::replace_if(energy, [](double value) { return value < 0; }, 0);
    return energy;
}

} // namespace stemma
