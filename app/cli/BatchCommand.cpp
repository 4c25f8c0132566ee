#include "app/cli/BatchCommand.h"

#include "core/io/files/Json.h"
#include "core/output/batch/Batch.h"

#include <chrono>
#include <format>
#include <mutex>

namespace stemma::cli {
namespace {

using Status = BatchOutcome::Status;

Json describe(const BatchInput& input, const std::filesystem::path& output,
              const BatchOutcome& outcome)
{
    static constexpr std::array statuses{"done", "skipped", "failed"};
    return {{"input", input.path.string()},
            {"folder", (output / input.name).string()},
            {"status", statuses.at(static_cast<std::size_t>(outcome.status))},
            {"messages", outcome.messages},
            {"sources", outcome.sources},
            {"events", outcome.events}};
}

} // namespace

void runBatch(const SeparateCommand& command)
{
    const auto began = std::chrono::steady_clock::now();
    const Outputs& outputs = command.outputs;
    if (!outputs.cleanedCopy.empty() || !outputs.matrices.empty() || !outputs.project.empty() ||
        !command.hints.empty() || !command.stems.empty() || outputs.roomToneSeconds) {
        throw SettingsError(
            "--hints, --stems, --room-tone, --cleaned-copy, --matrices and --save-project "
            "take one recording");
    }
    const std::filesystem::path& output = outputs.order.options.folder;
    ProgressLine line;
    const std::vector<BatchInput> inputs =
        batchInputs(command.inputs, ".", output, line.stage("Listing"));

    std::mutex printing;
    Index finished = 0;
    Index failed = 0;
    Index skipped = 0;
    std::vector<Json> files(inputs.size());
    const Progress whole = line.stage("Separating");
    const auto progressOf = [&](std::size_t) {
        return Progress([&](double) {
            const std::scoped_lock lock(printing);
            whole.report(finished, std::ssize(inputs));
            return true;
        });
    };
    const auto report = [&](std::size_t index, const BatchOutcome& outcome) {
        const std::scoped_lock lock(printing);
        ++finished;
        failed += outcome.status == Status::Failed ? 1 : 0;
        skipped += outcome.status == Status::Skipped ? 1 : 0;
        files[index] = describe(inputs[index], output, outcome);
        line.clear();
        for (const std::string& message : outcome.messages) {
            outcome.status == Status::Failed ? printError(message) : line.warn(message);
        }
        if (outcome.status == Status::Done && !command.json) {
            printPaths({output / inputs[index].name});
        }
    };
    Batch{command.recipe, outputs.order, command.skipExisting, command.tracks}.run(
        inputs, {progressOf, report});
    line.clear();
    if (skipped > 0) {
        printError(std::format("{} of {} inputs were finished already", skipped, inputs.size()));
    }
    if (command.json) {
        const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - began;
        printJson({{"files", files}, {"seconds", {{"total", taken.count()}}}});
    }
    if (failed > 0) {
        throw std::runtime_error(std::format("{} of {} inputs failed", failed, inputs.size()));
    }
}

} // namespace stemma::cli
