#include "core/dsp/VectorMath.h"
#include "core/output/scores/Evaluation.h"
#include "tests/support/Fixtures.h"
#include "tests/support/Registry.h"
#include "tests/support/Sounds.h"

using namespace stemma;
using namespace stemma::test;

namespace {

constexpr double toleranceDb = 0.01;

RecordingPtr trackOf(std::span<const float> samples, float gain = 1)
{
    AudioBlock block(1, std::ssize(samples));
    addScaled(block.cells(), samples, gain);
    return recordingOf(block);
}

} // namespace

class MetricsTest : public QObject {
    Q_OBJECT

    const Fixture m_fixture{"bss_eval"};
    const RecordingPtr m_mixture = recordingOf(m_fixture.matrix("mixture"));
    const Matrix m_estimates = m_fixture.matrix("estimates");
    const std::vector<RecordingPtr> m_references{trackOf(m_fixture.matrix("references").row(0)),
                                                 trackOf(m_fixture.matrix("references").row(1))};

private slots:
    void matchesMirEvalWhateverTheOrderOfTheEstimates()
    {
        const auto scores = evaluate(m_mixture, m_references,
                                     {trackOf(m_estimates.row(1)), trackOf(m_estimates.row(0))},
                                     Matching::OneToOne);
        const Table<double> expected = m_fixture.table("measures");
        const Table<double> before = m_fixture.table("mixtureMeasures");
        for (const int source : {0, 1}) {
            const SourceScore& score = scores[source];
            QCOMPARE(score.estimates, std::vector{1 - source});
            COMPARE_NEAR(score.measures.siSdr, m_fixture.table("siSdr")(0, source), toleranceDb);
            int row = 0;
            for (const auto measure : {&Measures::sdr, &Measures::sir, &Measures::sar}) {
                COMPARE_NEAR(score.measures.*measure, expected(row, source), toleranceDb);
                COMPARE_NEAR(score.improvement.*measure,
                             expected(row, source) - before(row, source), toleranceDb);
                ++row;
            }
        }
    }

    void mergingAddsUpTheEstimatesOfOneReference()
    {
        const auto scores =
            evaluate(m_mixture, m_references,
                     {trackOf(m_estimates.row(0), 0.25F), trackOf(m_estimates.row(1)),
                      trackOf(m_estimates.row(0), 0.75F)},
                     Matching::Merge);
        QCOMPARE(scores[0].estimates, (std::vector{0, 2}));
        COMPARE_NEAR(scores[0].measures.sdr, m_fixture.table("measures")(0, 0), toleranceDb);
    }

    void perfectAndMissingEstimatesAreInfinite()
    {
        const auto scores =
            evaluate(m_mixture, m_references, {m_references[1]}, Matching::OneToOne);
        QVERIFY(scores[0].estimates.empty());
        QCOMPARE(scores[0].measures.sdr, -qInf());
        QCOMPARE(scores[1].measures.sdr, qInf());
        QCOMPARE(scores[1].measures.siSdr, qInf());
    }

    void refusesTracksThatCannotBeCompared()
    {
        const RecordingPtr silent = trackOf(m_estimates.row(0), 0);
        QVERIFY_THROWS_EXCEPTION(FileError,
                                 evaluate(m_mixture, {silent}, m_references, Matching::Merge));
        QVERIFY_THROWS_EXCEPTION(FileError, evaluate(m_mixture, m_references,
                                                     {recordingOf(noise(1, 9))}, Matching::Merge));
    }
};

STEMMA_TEST(MetricsTest)
#include "MetricsTest.moc"
