#include "core/refine/calls/Detector.h"

#include "core/io/metadata/FieldNotes.h"

#include <format>
#include <ranges>

namespace stemma {
namespace {

using calls::Extent;
using calls::Lens;

struct Drawn {
    explicit Drawn(const SavedSound::Take& take)
        : recording(take.recording()), sound{*recording, take.expansion},
          extent(calls::drawnIn(Extent::of(take.box, sound), sound, !take.isDrawn))
    {
    }

    calls::Print printThrough(const Lens& lens) const
    {
        const double middle = extent.middleSeconds();
        return calls::Print::of(calls::Strip::around(sound, lens, middle), middle);
    }

    RecordingPtr recording;
    calls::Soundscape sound;
    Extent extent;
};

calls::Soundscape soundscapeOf(const Recording& recording, const std::vector<int>& channels = {})
{
    return {recording, FieldNotes::of(recording.origin(), recording.rateHz()).expansion, channels};
}

bool reaches(const calls::Soundscape& sound, const Lens& lens)
{
    return lens.hzAt(Lens::rows / 2.0) < sound.rateHz() / 2.0;
}

std::optional<Sighting> judge(const Detector::Form& form, const calls::Strip& strip, double seconds)
{
    const Lens& lens = form.lens;
    Sighting found{.extent = {}, .print = calls::Print::of(strip, seconds)};
    const calls::Specimen call(found.print, calls::Specimen::Role::Candidate);
    calls::Testimony testimony;
    float best = -1;
    for (const calls::Witness& witness : form.witnesses) {
        const auto [likeness, chance] = witness.testify(call, testimony);
        if (!witness.isCounterExample && chance > best) {
            best = chance;
            const double middle =
                seconds + static_cast<double>(likeness.columnsLater) * lens.columnSeconds();
            const double half = likeness.stretch * lens.seconds / 2;
            const auto moved = [&](double hz) {
                return lens.hzAt(lens.rowAt(hz) + static_cast<double>(likeness.rowsHigher));
            };
            found.extent = {middle - half, middle + half, moved(lens.lowHz), moved(lens.highHz)};
        }
    }
    found.score = testimony.score();
    if (found.score < Detector::leastScore) {
        return std::nullopt;
    }
    found.channel = strip.loudestChannel(found.extent.startSeconds, found.extent.endSeconds);
    return found;
}

bool isSameCall(const Extent& one, const Extent& other)
{
    const double shared =
        std::min(one.endSeconds, other.endSeconds) - std::max(one.startSeconds, other.startSeconds);
    const double shorter =
        std::min(one.endSeconds - one.startSeconds, other.endSeconds - other.startSeconds);
    return shared > 0.3 * shorter && one.lowHz < other.highHz && other.lowHz < one.highHz;
}

/// Of those that overlap, the best stays.
std::vector<Sighting> withoutDoubles(std::vector<Sighting> all)
{
    std::ranges::stable_sort(all, {},
                             [](const Sighting& each) { return each.extent.startSeconds; });
    std::vector<char> isBeaten(all.size());
    for (std::size_t one = 0; one < all.size(); ++one) {
        for (std::size_t other = one + 1;
             other < all.size() && all[other].extent.startSeconds < all[one].extent.endSeconds;
             ++other) {
            if (isSameCall(all[one].extent, all[other].extent)) {
                isBeaten[all[other].score > all[one].score ? one : other] = 1;
            }
        }
    }
    std::vector<Sighting> kept;
    for (const auto& [sighting, goes] : std::views::zip(all, isBeaten)) {
        if (goes == 0) {
            kept.push_back(sighting);
        }
    }
    return kept;
}

} // namespace

Detector::Detector(const SavedSound& sound) : m_name(sound.name)
{
    // Each form takes a pass through the recording.
    constexpr std::size_t mostForms = 4;
    std::vector<std::vector<calls::Print>> groups;
    for (const SavedSound::Take& take : sound.takes) {
        const Drawn example(take);
        const Lens own = example.extent.lens();
        const auto distanceOf = [&](const auto& group) {
            return group.front().lens.distanceTo(own);
        };
        const auto nearest = std::ranges::min_element(groups, {}, distanceOf);
        if (nearest == groups.end() || (distanceOf(*nearest) > 1 && groups.size() < mostForms)) {
            groups.push_back({example.printThrough(own)});
        } else {
            nearest->push_back(example.printThrough(nearest->front().lens));
        }
    }
    for (const std::vector<calls::Print>& group : groups) {
        m_forms.push_back({group.front().lens, {}, calls::Sieve(group)});
        for (const calls::Print& print : group) {
            m_forms.back().witnesses.emplace_back(print, false);
        }
    }
    for (const SavedSound::Take& take : sound.counterExamples) {
        const Drawn counterExample(take);
        for (Form& form : m_forms) {
            form.witnesses.emplace_back(counterExample.printThrough(form.lens), true);
        }
    }
}

std::optional<std::string> Detector::obstacleIn(const Recording& recording) const
{
    const calls::Soundscape sound = soundscapeOf(recording);
    const Lens& first = m_forms.front().lens;
    if (std::ranges::none_of(m_forms, std::bind_front(reaches, sound), &Form::lens)) {
        return std::format(
            "\"{}\" cannot be found in it, since that lies from {:.0f} to {:.0f} Hz, "
            "and the file holds nothing above {} Hz",
            m_name, first.lowHz, first.highHz, sound.rateHz() / 2);
    }
    const double seconds = recording.seconds() / sound.expansion;
    if (std::ranges::all_of(m_forms,
                            [&](const Form& form) { return seconds < form.lens.seconds / 2; })) {
        return std::format(
            "\"{}\" cannot be found in it, since that lasts {:.3g} s, and the file only {:.3g} s",
            m_name, first.seconds, seconds);
    }
    return std::nullopt;
}

std::vector<Sighting> Detector::find(const Recording& recording, const Area& area,
                                     const Progress& progress) const
{
    const calls::Soundscape sound = soundscapeOf(recording, area.channels);
    const Extent within = Extent::of(area, sound);
    std::vector<Sighting> all;
    for (const auto& [number, form] : std::views::enumerate(m_forms)) {
        if (!reaches(sound, form.lens) || form.lens.highHz <= within.lowHz ||
            form.lens.lowHz >= within.highHz) {
            continue;
        }
        const calls::Scan scan(sound, form.lens, area.samples);
        std::vector<std::vector<Sighting>> blocks(scan.blockCount());
        const auto take = [&](Index block, const calls::Strip& strip, double seconds) {
            if (const auto found = judge(form, strip, seconds)) {
                blocks[block].push_back(*found);
            }
        };
        scan.run(form.sieve, take, progress.step(number, std::ssize(m_forms)));
        all.append_range(blocks | std::views::join);
    }
    const Extent whole = Extent::of(Area::wholeOf(recording), sound);
    for (Sighting& sighting : all) {
        auto& [start, end, low, high] = sighting.extent;
        sighting.extent = {std::max(start, 0.0), std::min(end, whole.endSeconds),
                           std::max(low, 0.0), std::min(high, whole.highHz)};
    }
    return withoutDoubles(std::move(all));
}

} // namespace stemma
