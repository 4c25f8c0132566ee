#include "core/output/survey/Ranking.h"

#include "core/base/Parallel.h"
#include "core/refine/calls/Detector.h"

#include <ranges>

namespace stemma {

std::vector<Find> teachersAmong(std::span<const Find> judged, const SavedSound& sound)
{
    std::array counts{std::ssize(sound.takes), std::ssize(sound.counterExamples)};
    std::vector<Find> teachers;
    for (const Find& find : judged) {
        Index& count = counts.at(find.isCounterExample() ? 1 : 0);
        const bool isSurprise =
            (find.event.score >= defaultEventThreshold) == find.isCounterExample();
        if (count < SavedSound::mostTakes / (isSurprise ? 1 : 2)) {
            ++count;
            teachers.push_back(find);
        }
    }
    return teachers;
}

struct Ranking::State {
    Detector detector;
    Events finds;
    /// The sound's own, and then the teachers that have a print.
    std::vector<std::pair<calls::Lens, calls::Witness>> witnesses{};
    std::vector<std::pair<const calls::Print*, bool>> teachers{};
    /// For each find, with the number of witnesses that it has heard.
    std::vector<std::pair<calls::Testimony, std::size_t>> testimonies{};

    void restart()
    {
        witnesses.clear();
        teachers.clear();
        testimonies.assign(finds.size(), {});
        for (const Detector::Form& form : detector.forms()) {
            for (const calls::Witness& witness : form.witnesses) {
                witnesses.emplace_back(form.lens, witness);
            }
        }
    }

    double scoreOf(std::size_t number)
    {
        const Event& find = finds[number];
        if (!find.print ||
            !std::ranges::contains(detector.forms(), find.print->lens, &Detector::Form::lens)) {
            return find.score;
        }
        auto& [testimony, heard] = testimonies[number];
        if (heard < witnesses.size()) {
            const calls::Specimen call(*find.print, calls::Specimen::Role::Candidate);
            for (const auto& [lens, witness] :
                 witnesses | std::views::drop(std::exchange(heard, witnesses.size()))) {
                if (lens == find.print->lens) {
                    witness.testify(call, testimony);
                }
            }
        }
        return testimony.score();
    }
};

Ranking::Ranking(const SavedSound& sound, Events finds)
    : m_state(std::make_unique<State>(Detector(sound), std::move(finds)))
{
    m_state->restart();
}

Ranking::~Ranking() = default;

std::vector<double> Ranking::scoresAfter(std::span<const Find> teachers, const Progress& progress)
{
    State& state = *m_state;
    decltype(state.teachers) wanted;
    for (const Find& teacher : teachers) {
        if (teacher.event.print) {
            wanted.emplace_back(teacher.event.print.get(), teacher.isCounterExample());
        }
    }
    if (!std::ranges::starts_with(wanted, state.teachers)) {
        state.restart();
    }
    for (const auto& [print, isCounterExample] : wanted | std::views::drop(state.teachers.size())) {
        state.witnesses.emplace_back(print->lens, calls::Witness(*print, isCounterExample));
    }
    state.teachers = wanted;

    constexpr Index findsPerTask = 64;
    const Range all{0, std::ssize(state.finds)};
    std::vector<double> scores(all.size());
    const auto scoreSome = [&](Index task) {
        for (const Index number : all.chunk(task, findsPerTask).indices()) {
            scores[number] = state.scoreOf(number);
        }
    };
    parallelFor(all.chunkCount(findsPerTask), scoreSome, progress);
    return scores;
}

std::vector<Precision> precisionsOf(std::span<const Find> finds, Index steps)
{
    std::vector<Precision> all(steps + 1);
    for (auto [step, precision] : std::views::enumerate(all)) {
        precision.threshold = static_cast<double>(step) / static_cast<double>(steps);
        for (const Find& find : finds) {
            if (find.verdict != Verdict::None &&
                scoreAsShown(find.event.score) >= precision.threshold) {
                ++precision.judged;
                precision.right += find.isCounterExample() ? 0 : 1;
            }
        }
    }
    return all;
}

} // namespace stemma
