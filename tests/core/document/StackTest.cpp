#include "core/document/Edits.h"
#include "core/document/project/Project.h"
#include "core/io/audio/AudioReader.h"
#include "core/refine/Separate.h"
#include "tests/support/Fixtures.h"
#include "tests/support/Registry.h"
#include "tests/support/Sounds.h"
#include "tests/support/Stems.h"

#include <random>
#include <ranges>

using namespace stemma;
using namespace stemma::test;

namespace {

constexpr int workRateHz = 4000;
constexpr SampleRange wholeWork{0, 24'000};

/// Each source's stem, and the remix under the id -1.
using Stems = std::map<SourceId, AudioBlock>;

Stems allStemsOf(const Document& document)
{
    std::vector<SourceId> ids{-1};
    std::vector<Gains> outputs{remixGains(document)};
    for (const Source& source : document.sources()) {
        ids.push_back(source.id);
        outputs.push_back(gainsOfOnly(document, {source.id}));
    }
    return {std::from_range, std::views::zip(ids, renderSources(document, outputs, wholeWork))};
}

/// The largest change of a stem outside an area's samples and channels. A missing stem is silent.
float changeOutside(const Area& area, Stems before, Stems after)
{
    for (const SourceId id : std::vector(std::from_range, std::views::keys(after))) {
        before.try_emplace(id, 2, wholeWork.size());
    }
    float largest = 0;
    for (const auto& [id, was] : before) {
        const AudioBlock& is = after.try_emplace(id, 2, wholeWork.size()).first->second;
        for (const auto [channel, sample] :
             std::views::cartesian_product(std::views::iota(0, 2), wholeWork.indices())) {
            if (!area.samples.contains(sample) || !std::ranges::contains(area.channels, channel)) {
                largest = std::max(largest, std::abs(is(channel, sample) - was(channel, sample)));
            }
        }
    }
    return largest;
}

/// A step's area, with its fade and with the window over which each later step spreads a change.
Area influenceOf(const Document& document, StepId id)
{
    const Step& step = *document.step(id);
    Area area = step.area();
    area.samples = step.region()->reach();
    for (const Step& later : std::span(&step + 1, std::to_address(document.steps().end()))) {
        area.samples = area.samples.widened(3 * later.decomposition().contextSamples());
    }
    return area;
}

/// A user who does anything at all to a document.
class RandomWork {
public:
    RandomWork(unsigned seed, const RecordingPtr& recording) : document(recording), m_random(seed)
    {
    }

    int below(std::size_t count) { return static_cast<int>(m_random() % count); }
    StepId anyStep() { return document.steps()[below(document.steps().size())].id; }

    Request anyRequest()
    {
        Request request{Area::wholeOf(*document.recording())};
        if (below(5) > 0) {
            const Index begin = below(18'000);
            request.area.samples = {begin, begin + 500 + below(5500)};
            request.area.lowHz = below(3) == 0 ? 300 : 0;
            request.area.channels.resize(below(4) == 0 ? 1 : 2);
        }
        ComponentSettings& components = request.settings.components;
        components.method = below(8) == 0   ? Method::Spectral
                            : below(4) == 0 ? Method::Layers
                                            : Method::Nmf;
        components.count = 3 + below(4);
        components.iterations = 4;
        components.seed = below(100);
        request.settings.cut.sources = 1 + below(3);
        return request;
    }

    /// Changes sources and hints, which may be heard anywhere.
    void edit()
    {
        const Source& source = document.sources()[below(document.sources().size())];
        const SourceId other = document.sources()[below(document.sources().size())].id;
        const Index begin = below(20'000);
        const Hint hint{std::max(other, 1), {begin, begin + 2000}, 100, 900, HintKind(below(4))};
        const Hint pointing{document.freeId(), hint.samples, 500, 800};
        const SourceStyle style{below(2) == 0 ? "" : std::format("Name {}", source.id),
                                static_cast<float>(-below(7)), below(2) == 0};
        const std::array<std::function<Document()>, 9> edits{
            [&] { return document.withStyle(source.id, style); },
            [&] { return document.withSourceCount(1 + below(4), anyStep()); },
            [&] { return split(document, source.id); },
            [&] { return merge(document, {source.id, other}); },
            [&] { return source.id == restId ? document : document.withDissolved(source.id); },
            [&] { return followHints(withHint(document, hint)); },
            [&] { return followHints(withHint(document, pointing)); },
            [&] { return corrected(document, {}); },
            [&] { return source.components.empty() ? document : takenApart(source); }};
        document = edits.at(below(edits.size()))();
    }

    Document document;

private:
    Document takenApart(const Source& source) const
    {
        const Step& step = document.stepOf(source.components.front());
        Request request = Request::toTakeApart(step, source.components);
        request.settings.components.count = 4;
        return separate(document, request);
    }

    std::mt19937 m_random;
};

} // namespace

class StackTest : public QObject {
    Q_OBJECT

    const Scratch m_folder;
    RecordingPtr m_recording;
    static constexpr float sameSample = 1e-5F;

    static void addStep(RandomWork& work, const Stems& before)
    {
        const Separation found = separationOf(work.document, work.anyRequest());
        const StepId id = found.request.redone.value_or(work.document.freeStepId());
        work.document = followHints(withSeparation(work.document, found));
        QCOMPARE_LT(
            changeOutside(influenceOf(work.document, id), before, allStemsOf(work.document)),
            sameSample);
    }

    static void switchOrRemoveStep(RandomWork& work, const Stems& before)
    {
        const StepId id = work.anyStep();
        const Area influence = influenceOf(work.document, id);
        const auto flip = [](Step& step) { step.isOn = !step.isOn; };
        const Document switched = work.document.withChanged(id, flip);
        QVERIFY(switched.withChanged(id, flip) == work.document);
        work.document = work.below(3) == 0 ? work.document.withoutStep(id) : switched;
        QCOMPARE_LT(changeOutside(influence, before, allStemsOf(work.document)), sameSample);
    }

    static void redoStep(RandomWork& work, const Stems& before)
    {
        const Document earlier = work.document;
        const Step& step = *earlier.step(work.anyStep());
        Request request = Request::toRedo(step);
        request.settings.components.seed += work.below(2);
        work.document = step.search ? followHints(earlier.withChanged(step.id, &Step::askAgain))
                                    : separate(earlier, request);
        QVERIFY(
            std::ranges::equal(work.document.steps(), earlier.steps(), {}, &Step::id, &Step::id));
        QCOMPARE_LE(std::ssize(work.document.step(step.id)->leaves),
                    std::max(request.settings.components.count, step.sourceCount()));
        QCOMPARE_LT(changeOutside(influenceOf(earlier, step.id), before, allStemsOf(work.document)),
                    sameSample);
    }

    void reopen(RandomWork& work, const Stems& before) const
    {
        const Document saved = work.document;
        saveProject(saved, m_folder / "work.stemma");
        work.document = openProject(m_folder / "work.stemma");
        QVERIFY(work.document.sources() == saved.sources());
        QVERIFY(work.document.hints() == saved.hints());
        QVERIFY(allStemsOf(work.document) == before);
    }

private slots:
    void initTestCase()
    {
        AudioBlock sound = noise(2, wholeWork.size());
        for (const Index sample : wholeWork.indices()) {
            const auto time = static_cast<float>(sample);
            sound(0, sample) = sound(0, sample) * std::sin(time / 700) / 2 + std::sin(time) / 4;
            sound(1, sample) = sound(1, sample) / 8 + sound(0, sample) * std::sin(time / 1900);
        }
        save(*recordingOf(sound, workRateHz), m_folder / "work.wav");
        m_recording = readRecording(m_folder / "work.wav");
    }

    void anyWorkKeepsThePromises_data()
    {
        QTest::addColumn<unsigned>("seed");
        for (const int seed :
             std::views::iota(0, qEnvironmentVariableIntValue("STEMMA_MORE_SEEDS") + 6)) {
            QTest::addRow("%d", seed) << static_cast<unsigned>(seed);
        }
    }
    void anyWorkKeepsThePromises()
    {
        QFETCH(unsigned, seed);
        RandomWork work(seed, m_recording);
        std::vector<std::pair<Document, Stems>> history;
        for (int turn = 0; turn < 30 && !QTest::currentTestFailed(); ++turn) {
            QCOMPARE_LT(sumError(work.document, wholeWork), sumTolerance);
            const Stems before =
                history.emplace_back(work.document, allStemsOf(work.document)).second;
            const int action = work.document.steps().empty() ? 0 : work.below(12);
            if (action < 2) {
                addStep(work, before);
            } else if (action < 4) {
                switchOrRemoveStep(work, before);
            } else if (action == 4) {
                redoStep(work, before);
            } else if (action == 5) {
                reopen(work, before);
            } else if (action == 6) {
                const auto& [undone, stems] = history[work.below(history.size())];
                work.document = undone;
                QVERIFY(allStemsOf(undone) == stems);
            } else {
                work.edit();
            }
        }
    }
};

STEMMA_TEST(StackTest)
#include "StackTest.moc"
