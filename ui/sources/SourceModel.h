#pragma once

#include "ui/session/Workspace.h"

#include <QAbstractListModel>

namespace stemma {

/// The document's sources as rows, with what each row shows. Editing a row renames its source.
class SourceModel : public QAbstractListModel {
    Q_OBJECT

public:
    explicit SourceModel(Workspace& workspace);

    int rowCount(const QModelIndex& parent = {}) const override;
    QVariant data(const QModelIndex& index, int role) const override;
    bool setData(const QModelIndex& index, const QVariant& value, int role) override;
    Qt::ItemFlags flags(const QModelIndex& index) const override;

    const Source& sourceAt(const QModelIndex& index) const { return m_sources[index.row()]; }
    QModelIndex indexOf(SourceId id) const;

    /// Of the recording's energy.
    double share(const Source& source) const;
    /// The source's loudness at even points through its regions, from 0 to 1.
    std::vector<double> waveform(const Source& source, int points) const;
    /// How it does against the references; empty without any.
    QString score(const Source& source) const;

private:
    void follow();
    void refreshRows();
    std::vector<double> energyOfSource(const Source& source, int points) const;

    Workspace& m_workspace;
    std::vector<Source> m_sources;
    double m_energy = 0; ///< Of the whole recording.
};

} // namespace stemma
