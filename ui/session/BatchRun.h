#pragma once

#include "core/output/batch/Batch.h"
#include "ui/session/Worker.h"

#include <QAbstractTableModel>

namespace stemma {

/// A batch on a worker, as a table of its files and how each is doing.
class BatchRun : public QAbstractTableModel {
    Q_OBJECT

public:
    enum Column { Name, Result };
    /// The fraction done, for a file that is being worked on.
    static constexpr int fractionRole = Qt::UserRole;

    BatchRun();

    Worker& worker() { return m_worker; }
    /// The folder that holds all that was added; empty if nothing was.
    QString base() const;
    QString summary() const;

    /// Files and folders. Whatever lies in `output` is left out.
    void add(const QStringList& paths, const QString& output);
    void clear();
    void start(const Batch& batch);
    void stop();

    int rowCount(const QModelIndex& parent = {}) const override;
    int columnCount(const QModelIndex& parent = {}) const override;
    QVariant data(const QModelIndex& index, int role) const override;
    QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

private:
    struct State {
        std::optional<double> fraction;
        std::optional<BatchOutcome> outcome;
    };

    void setInputs(const std::vector<BatchInput>& inputs);
    /// From any thread.
    void post(int run, std::size_t row, const State& state);
    QString resultOf(int row) const;

    std::vector<std::filesystem::path> m_paths;
    std::vector<BatchInput> m_inputs;
    std::vector<State> m_states;
    /// Each run has a new number, so that what a stopped one posts is ignored.
    int m_run = 0;
    /// Whether it only looks for saved sounds.
    bool m_isSearch = false;
    Worker m_worker;
};

} // namespace stemma
