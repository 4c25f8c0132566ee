#include "core/refine/pointing/Repairs.h"
#include "core/document/Edits.h"
#include "core/document/Mixdown.h"
#include "core/document/project/Project.h"
#include "core/dsp/Rows.h"
#include "core/dsp/VectorMath.h"
#include "core/io/audio/AudioReader.h"
#include "core/output/export/Order.h"
#include "core/output/scores/Loudness.h"
#include "core/refine/Separate.h"
#include "tests/support/Fixtures.h"
#include "tests/support/Registry.h"
#include "tests/support/Sounds.h"
#include "tests/support/Stems.h"

#include <numbers>

using namespace stemma;
using namespace stemma::test;

class RepairsTest : public QObject {
    Q_OBJECT

    static constexpr int rateHz = 16000;
    static constexpr Index length = Index{5} * rateHz;
    static constexpr SampleRange beep{36'000, 44'000};
    static constexpr SampleRange inBeep{38'000, 42'000};
    static constexpr double beepHz = 1230;

    Scratch m_folder;
    const Area m_box{beep.widened(1600), 900, 1600, {0, 1}};
    const AudioBlock m_room = scaled(noise(2, length), 0.05F);
    std::optional<Document> m_take;

    const Document& take() const { return m_take.value(); }

    static AudioBlock resultOf(const Document& document, SampleRange range)
    {
        return Mixdown(document, remixGains(document)).render(range);
    }

    Document removed(const Area& box, Repair repair) const
    {
        return followHints(withRemoval(take(), {box}, repair, "gone"));
    }

    static double levelDb(const AudioBlock& sound, const AudioBlock& reference)
    {
        return 10 * std::log10(energyOf(sound) / energyOf(reference));
    }

private slots:
    void initTestCase()
    {
        // The second channel has a tenth of the beep.
        AudioBlock sound = m_room;
        for (const Index sample : beep.indices()) {
            const auto value =
                static_cast<float>(0.3 * std::sin(2 * std::numbers::pi * beepHz *
                                                  static_cast<double>(sample) / rateHz));
            sound(0, sample) += value;
            sound(1, sample) += value / 10;
        }
        save(*recordingOf(sound, rateHz), m_folder / "take.wav");
        Recipe recipe;
        recipe.settings.components.count = 30;
        m_take = separate(readRecording(m_folder / "take.wav"), recipe);
    }

    void removeTakesTheForeignSoundAndChangesNothingElse()
    {
        const Document document = removed(m_box, {Aim::Remove});
        const AudioBlock result = resultOf(document, inBeep);
        QCOMPARE_LT(amplitudeAt(result.row(0), beepHz, rateHz), 0.03);
        COMPARE_NEAR(levelDb(result.rowsIn({1, 2}), m_room.columnsIn(inBeep).rowsIn({1, 2})), 0.0,
                     1.5);
        for (const SampleRange outside : {Range{0, 31'000}, {49'000, length}}) {
            QVERIFY(resultOf(document, outside) == take().recording()->read(outside));
        }
        QCOMPARE_LT(sumError(document, beep), sumTolerance);
    }

    void anExactHoleIsFilledAtTheLevelOfTheResultAndNoStemHasThat()
    {
        Document document = removed({m_box.samples, 0, rateHz / 2.0, {0, 1}}, {Aim::Remove, true});
        const SourceId gone = document.steps().back().ownerOf(0);
        QCOMPARE_LT(energyOf(renderSources(document, {gainsWithout(document, {gone})}, inBeep)[0]),
                    1e-6);
        COMPARE_NEAR(levelDb(resultOf(document, inBeep), m_room.columnsIn(inBeep)), 0.0, 1.0);
        QVERIFY(resultOf(document, beep).columnsIn(inBeep.shifted(-beep.begin)) ==
                resultOf(document, inBeep));

        for (const Source& source : take().sources()) {
            document = document.withStyle(source.id, {.gainDb = -12});
        }
        COMPARE_NEAR(levelDb(resultOf(document, inBeep), m_room.columnsIn(inBeep)), -12.0, 1.0);
    }

    void keepOnlyLeavesTheSelectedSoundForAsLongAsItIsSelected()
    {
        for (const bool isExact : {false, true}) {
            const AudioBlock result = resultOf(removed(m_box, {Aim::KeepOnly, isExact}), inBeep);
            COMPARE_NEAR(amplitudeAt(result.row(0), beepHz, rateHz), 0.3, 0.03);
            QCOMPARE_LT(amplitudeAt(result.row(0), 4002, rateHz),
                        amplitudeAt(m_room.columnsIn(inBeep).row(0), 4002, rateHz) / 3);
        }
    }

    void aRemovalStaysOutOfACopyThatLeavesOutMore()
    {
        const Document document = removed(m_box, {Aim::Remove, true});
        const Order order{.options = {}, .without = {"voice"}};
        QCOMPARE(order.mixOf(document).back(), 0.0F);
    }

    void aRepairOnOneChannelLeavesTheOther()
    {
        const AudioBlock result =
            resultOf(removed({m_box.samples, 900, 1600, {0}}, {Aim::Remove, true}), inBeep);
        QCOMPARE_LT(amplitudeAt(result.row(0), beepHz, rateHz), 0.003);
        QVERIFY(result.rowsIn({1, 2}) == take().recording()->read(inBeep).rowsIn({1, 2}));
    }

    void eachChannelGetsItsOwnMasksWhereTheyDiffer()
    {
        const Components& components = take().steps()[0].decomposition().components;
        const Matrix levels = Places::levelsOf(*take().recording(),
                                               take().steps()[0].decomposition().grid, components);
        const Index frame = take().steps()[0].region()->frameAt(40'000);
        const auto activations = components.activations().row(frame);
        const Index loudest = std::ranges::max_element(activations) - activations.begin();
        QCOMPARE(levels.columns(), 2);
        QCOMPARE_GT(levels(loudest, 0), 3 * levels(loudest, 1));

        const RecordingPtr alike = recordingOf(
            stacked(m_room.rowsIn({0, 1}), scaled(m_room.rowsIn({0, 1}), 0.3F)), rateHz);
        QCOMPARE(
            Places::levelsOf(*alike, take().steps()[0].decomposition().grid, components).columns(),
            0);
    }

    void aLocalGainFadesAndIsErasedByOneOfZero()
    {
        const SampleRange part{8000, 16'000};
        Document document = take();
        for (const Source& source : take().sources()) {
            document = withLocalGain(document, source.id, {part, {0, 1}, -20});
        }
        const auto changeIn = [&](SampleRange range) {
            return levelDb(resultOf(document, range), take().recording()->read(range));
        };
        COMPARE_NEAR(changeIn(part.widened(-200)), -20.0, 0.1);
        COMPARE_NEAR(changeIn({7990, 8010}), -10.0, 1.0);
        QCOMPARE(changeIn({0, 7800}), 0.0);

        document = withLocalGain(document, 1, {{10'000, 12'000}, {0, 1}, 0});
        QCOMPARE(document.source(1)->style.localGains.size(), 2U);

        // One channel's gain replaces what that channel had of a gain for both.
        for (const Source& source : take().sources()) {
            document = withLocalGain(document, source.id, {part, {1}, 0});
        }
        const SampleRange early{8400, 9600};
        QVERIFY(resultOf(document, early).rowsIn({1, 2}) ==
                take().recording()->read(early).rowsIn({1, 2}));
        QCOMPARE_LT(changeIn(early), -2.0);
    }

    void aProjectKeepsRepairsAndLocalGains()
    {
        const Document document =
            withLocalGain(removed(m_box, {Aim::Remove}), 1, {{30'000, 40'000}, {1}, -6});
        saveProject(document, m_folder / "take.stemma");
        const Document reopened = openProject(m_folder / "take.stemma");
        QVERIFY(reopened.steps().back().search.value().aim == Aim::Remove);
        QVERIFY(resultOf(reopened, {28'000, 50'000}) == resultOf(document, {28'000, 50'000}));
    }

    void roomToneOfAnyLengthIsAsLoudAsThePausesAndHasNoBeep()
    {
        const Tracks tone = roomToneOf(take(), remixGains(take()), {0, length}, 1000 * length);
        const AudioBlock late = tone.render(Range{0, length}.shifted(900 * length))[0];
        COMPARE_NEAR(levelDb(late, m_room), 0.0, 0.5);
        QCOMPARE_LT(amplitudeAt(late.row(0), beepHz, rateHz), 0.001);
        const Document silence(recordingOf({1, length}));
        QVERIFY_THROWS_EXCEPTION(SettingsError, roomToneOf(silence, {1}, {0, length}, length));
    }

    void aFullScaleToneHasTheLoudnessOfTheStandard()
    {
        AudioBlock tone(1, 48'000);
        for (double sample = 0; float& value : tone.cells()) {
            value = static_cast<float>(std::sin(2 * std::numbers::pi * 997 * sample++ / 48'000));
        }
        // ITU-R BS.1770, annex 1.
        COMPARE_NEAR(loudnessOf(mixdownOf(Document(recordingOf(tone, 48'000)), {1})).value(), -3.01,
                     0.05);
    }
};

STEMMA_TEST(RepairsTest)
#include "RepairsTest.moc"
