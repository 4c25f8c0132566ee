#include "app/cli/EvaluateCommand.h"

#include "app/cli/Terminal.h"
#include "core/io/files/Json.h"
#include "core/output/scores/Evaluation.h"

#include <array>
#include <cmath>
#include <format>
#include <print>
#include <ranges>

namespace stemma::cli {
namespace {

struct Column {
    const char* key;
    const char* title;
    double Measures::* value;
};

constexpr std::array columns{
    Column{"sdr", "SDR", &Measures::sdr}, Column{"sir", "SIR", &Measures::sir},
    Column{"sar", "SAR", &Measures::sar}, Column{"si_sdr", "SI-SDR", &Measures::siSdr}};

struct Row {
    std::string reference;
    std::vector<std::string> estimates;
    Measures measures;
    Measures improvement;
};

std::vector<Row> score(const EvaluateCommand& command)
{
    ProgressLine line;
    const RecordingPtr mixture = line.read(command.mixture);
    const auto references = line.readFolder(command.references);
    const auto estimates = line.readFolder(command.estimates);
    const Matching matching = command.merge ? Matching::Merge : Matching::OneToOne;
    std::vector<Row> rows;
    for (const SourceScore& found :
         evaluate(mixture, references, estimates, matching, line.stage("Measuring"))) {
        Row row{references[rows.size()]->path().filename().string(),
                {},
                found.measures,
                found.improvement};
        for (const int estimate : found.estimates) {
            row.estimates.push_back(estimates[estimate]->path().filename().string());
        }
        rows.push_back(row);
    }
    return rows;
}

Row meanOf(const std::vector<Row>& rows)
{
    Row mean{"mean", {}, {}, {}};
    const auto count = static_cast<double>(rows.size());
    for (const Row& row : rows) {
        for (const Column& column : columns) {
            mean.measures.*column.value += row.measures.*column.value / count;
            mean.improvement.*column.value += row.improvement.*column.value / count;
        }
    }
    return mean;
}

/// What is not finite becomes null.
Json figuresOf(const Row& row)
{
    Json json;
    for (const Column& column : columns) {
        json[column.key] = row.measures.*column.value;
        json[std::format("{}_improvement", column.key)] = row.improvement.*column.value;
    }
    return json;
}

void printAsJson(const std::vector<Row>& rows)
{
    auto sources = Json::array();
    for (const Row& row : rows) {
        sources.push_back({{"reference", row.reference}, {"estimates", row.estimates}});
        sources.back().update(figuresOf(row));
    }
    printJson({{"sources", sources}, {"mean", figuresOf(meanOf(rows))}});
}

void printAsTable(std::vector<Row> rows)
{
    rows.push_back(meanOf(rows));
    for (const Column& column : columns) {
        std::print("{:>7} {:<9}", column.title, "(gain)");
    }
    std::println(" in dB, and the gain over the mixture");
    for (const Row& row : rows) {
        for (const Column& column : columns) {
            const double gain = row.improvement.*column.value;
            // The mean of both infinities is no number.
            const double value = row.measures.*column.value;
            std::print("{:>7} {:<9}", std::isnan(value) ? "-" : std::format("{:.2f}", value),
                       std::isfinite(gain) ? std::format("({:+.2f})", gain) : "");
        }
        std::println(" {}{}{:s}", row.reference, row.estimates.empty() ? "" : " <- ",
                     std::views::join_with(row.estimates, std::string_view(" + ")));
    }
}

} // namespace

void EvaluateCommand::run() const
{
    if (json) {
        printAsJson(score(*this));
    } else {
        printAsTable(score(*this));
    }
}

} // namespace stemma::cli
