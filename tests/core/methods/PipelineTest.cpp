#include "core/dsp/Bands.h"
#include "core/dsp/Demo.h"
#include "tests/support/Fixtures.h"
#include "tests/support/Registry.h"
#include "tests/support/Sounds.h"
#include "tests/support/Stems.h"

using namespace stemma;
using namespace stemma::test;

class PipelineTest : public QObject {
    Q_OBJECT

    const Demo m_demo = synthesiseDemo();

private slots:
    void everySoundOfTheDemoSeparates()
    {
        QCOMPARE_GT(worstImprovementDb(Document(demoAnalysis()), m_demo.sounds), 12.0);
    }

    void aRecordingAnalysedInBlocksSeparatesToo()
    {
        Settings settings = demoAnalysis()->settings;
        const Components& whole = demoAnalysis()->components();
        const Bands bands(whole.bins(), settings.components.bandResolution);
        settings.components.cellsInMemory = bands.count() * whole.frames() * 2 / 5;
        const AnalysisPtr inBlocks = analyse(m_demo.mixture, settings);
        QCOMPARE(inBlocks->components().frames(), whole.frames());
        QCOMPARE_GT(worstImprovementDb(Document(inBlocks), m_demo.sounds), 10.0);
    }

    void anySplitOfARangeRendersTheSameSamples()
    {
        const Document document(demoAnalysis());
        const AudioBlock whole = stemOf(document, 2, {0, 30000});
        QVERIFY(std::ranges::equal(stemOf(document, 2, {12345, 12999}).cells(),
                                   whole.cells().subspan(12345, 654)));
    }

    void masksSumToOne()
    {
        const Document document = Document(demoAnalysis()).withSourceCount(7);
        Matrix masks(7, demoAnalysis()->grid().bins());
        demoAnalysis()->decomposition->masks(100, Grouping(document.steps()[0]).groupOfLeaf, masks);
        for (Index bin = 0; bin < masks.columns(); ++bin) {
            float sum = 0;
            for (Index source = 0; source < masks.rows(); ++source) {
                QCOMPARE_GE(masks(source, bin), 0.0F);
                sum += masks(source, bin);
            }
            COMPARE_NEAR(sum, 1, 1e-6);
        }
    }

    void oddRecordingsGiveFiniteStemsThatAddUp()
    {
        std::vector<AudioBlock> sounds = oddSounds();
        AudioBlock& faint = sounds.emplace_back(noise(1, 4000));
        std::ranges::for_each(faint.cells(), [](float& sample) { sample *= 1e-25F; });
        for (const AudioBlock& samples : sounds) {
            for (const Preset preset : {Preset::Default, Preset::Paper}) {
                const Scratch folder;
                const RecordingPtr recording = recordingOf(samples);
                const AnalysisPtr analysis = analyse(recording, Settings::of(preset));
                QVERIFY(std::isfinite(analysis->decomposition->divergence));
                QVERIFY(std::isfinite(analysis->tree.node(analysis->tree.root()).height));
                const Document document = Document(analysis).withSourceCount(3);
                saveStems(document, {folder / ""});
                QCOMPARE(namesIn(folder / "").size(), 3);
                QCOMPARE_LT(sumError(folder / "", *recording), sumTolerance);
            }
        }
    }

    void otherTreeSettingsShareTheComponents()
    {
        const AnalysisPtr first = demoAnalysis();
        Settings settings = first->settings;
        settings.tree.linkage = Linkage::Average;
        const AnalysisPtr second = analyse(first->decomposition->recording, settings, {}, first);
        QCOMPARE(second->decomposition, first->decomposition);
        QCOMPARE_NE(second->tree.node(second->tree.root()).height,
                    first->tree.node(first->tree.root()).height);
        settings.components.seed = 9;
        QCOMPARE_NE(analyse(first->decomposition->recording, settings, {}, first)->decomposition,
                    first->decomposition);
    }

    void progressOnlyRisesAndCanCancel()
    {
        std::vector<double> seen;
        const Progress untilHalf([&](double fraction) {
            seen.push_back(fraction);
            return fraction < 0.5;
        });
        QVERIFY_THROWS_EXCEPTION(Cancelled, analyse(m_demo.mixture, {}, untilHalf));
        QVERIFY(std::ranges::is_sorted(seen));
        QCOMPARE_LT(seen.back(), 0.6);
    }
};

STEMMA_TEST(PipelineTest)
#include "PipelineTest.moc"
