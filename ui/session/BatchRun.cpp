#include "ui/session/BatchRun.h"

#include "ui/session/Words.h"

namespace stemma {

using Status = BatchOutcome::Status;

BatchRun::BatchRun()
{
    connect(&m_worker, &Worker::failed, this, &BatchRun::stop);
}

QString BatchRun::base() const
{
    if (m_paths.empty()) {
        return {};
    }
    std::filesystem::path common = m_paths.front().parent_path();
    for (const auto& path : m_paths) {
        while (*path.lexically_relative(common).begin() == "..") {
            common = common.parent_path();
        }
    }
    return toText(common);
}

QString BatchRun::summary() const
{
    QStringList parts{m_inputs.size() == 1 ? tr("1 file") : tr("%L1 files").arg(m_inputs.size())};
    for (const auto& [status, text] : {std::pair{Status::Done, tr("%L1 done")},
                                       {Status::Skipped, tr("%L1 skipped")},
                                       {Status::Failed, tr("%L1 failed")}}) {
        const auto has = [wanted = status](const State& state) {
            return state.outcome && state.outcome->status == wanted;
        };
        if (const auto count = std::ranges::count_if(m_states, has); count > 0) {
            parts << text.arg(count);
        }
    }
    return parts.join(", ");
}

void BatchRun::add(const QStringList& paths, const QString& output)
{
    std::ranges::transform(paths, std::back_inserter(m_paths), toPath);
    const auto list = [paths = m_paths, base = toPath(base()), output](const Progress& progress) {
        return batchInputs(paths, base, toPath(output), progress);
    };
    stop();
    m_worker.run({}, list, [this](const auto& inputs) { setInputs(inputs); });
}

void BatchRun::clear()
{
    stop();
    m_paths.clear();
    setInputs({});
}

void BatchRun::start(const Batch& batch)
{
    stop();
    m_isSearch = !batch.order.only.empty();
    setInputs(m_inputs);
    const auto work = [this, batch, inputs = m_inputs, run = m_run](const Progress& progress) {
        const auto progressOf = [&](std::size_t row) {
            return Progress([&, row, shown = -1.0](double fraction) mutable {
                progress.report(0); // Throws once the run is stopped.
                if (fraction > 0 && fraction > shown + 0.02) {
                    post(run, row, {shown = fraction, {}});
                }
                return true;
            });
        };
        batch.run(inputs, {progressOf, [&](std::size_t row, const BatchOutcome& outcome) {
                               post(run, row, {{}, outcome});
                           }});
    };
    m_worker.run(work);
}

void BatchRun::stop()
{
    ++m_run;
    m_worker.cancel();
    for (std::size_t row = 0; row < m_states.size(); ++row) {
        if (m_states[row].fraction) {
            post(m_run, row, {});
        }
    }
}

int BatchRun::rowCount(const QModelIndex& parent) const
{
    return parent.isValid() ? 0 : static_cast<int>(m_inputs.size());
}

int BatchRun::columnCount(const QModelIndex& parent) const
{
    return parent.isValid() ? 0 : 2;
}

QVariant BatchRun::data(const QModelIndex& index, int role) const
{
    if (!index.isValid()) {
        return {};
    }
    const QString text =
        index.column() == Name ? toText(m_inputs[index.row()].name) : resultOf(index.row());
    const std::optional<double>& fraction = m_states[index.row()].fraction;
    if (role == fractionRole && fraction) {
        return *fraction;
    }
    if (role == Qt::ToolTipRole && !text.isEmpty()) {
        return "<p>" + text.toHtmlEscaped();
    }
    return role == Qt::DisplayRole ? text : QVariant();
}

QVariant BatchRun::headerData(int section, Qt::Orientation /*orientation*/, int role) const
{
    const QString title = section == Name ? tr("Recording") : tr("Result");
    return role == Qt::DisplayRole ? title : QVariant();
}

void BatchRun::setInputs(const std::vector<BatchInput>& inputs)
{
    beginResetModel();
    m_inputs = inputs;
    m_states.assign(inputs.size(), {});
    endResetModel();
}

void BatchRun::post(int run, std::size_t row, const State& state)
{
    const auto apply = [=, this] {
        if (run == m_run && row < m_states.size()) {
            m_states[row] = state;
            const QModelIndex cell = index(static_cast<int>(row), Result);
            emit dataChanged(cell, cell);
        }
    };
    QMetaObject::invokeMethod(this, apply, Qt::QueuedConnection);
}

QString BatchRun::resultOf(int row) const
{
    const std::optional<BatchOutcome>& outcome = m_states[row].outcome;
    if (!outcome) {
        return {};
    }
    QStringList messages;
    for (const std::string& message : outcome->messages) {
        messages << QString::fromStdString(message).remove(toText(m_inputs[row].path) + ": ");
    }
    if (outcome->status != Status::Done) {
        return outcome->status == Status::Skipped ? tr("Skipped")
                                                  : tr("Failed: %1").arg(messages.join("; "));
    }
    if (m_isSearch) {
        messages.prepend(outcome->events == 1 ? tr("1 find")
                                              : tr("%L1 finds").arg(outcome->events));
        return messages.join(", ");
    }
    if (outcome->events > 0) {
        messages.prepend(outcome->events == 1 ? tr("1 event")
                                              : tr("%L1 events").arg(outcome->events));
    }
    messages.prepend(outcome->sources == 1 ? tr("1 source")
                                           : tr("%1 sources").arg(outcome->sources));
    return messages.join(", ");
}

} // namespace stemma
