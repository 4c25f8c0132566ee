#include "core/output/scores/Ceilings.h"
#include "core/dsp/Demo.h"
#include "core/dsp/IdealMasks.h"
#include "core/output/export/Export.h"
#include "tests/support/Fixtures.h"
#include "tests/support/Registry.h"
#include "tests/support/Sounds.h"
#include "tests/support/Stems.h"

using namespace stemma;
using namespace stemma::test;

class CeilingsTest : public QObject {
    Q_OBJECT

    const Demo m_demo = synthesiseDemo();

private slots:
    void idealMasksFollowTheirDefinitions()
    {
        Matrix binary(2, 2);
        std::ranges::copy(std::array{3.0F, 1.0F, 1.0F, 4.0F}, binary.cells().begin());
        Matrix ratio = binary;
        makeIdealMasks(IdealMask::Binary, binary);
        makeIdealMasks(IdealMask::Ratio, ratio);
        QCOMPARE(relativeError(binary.cells(), std::array{1.0F, 0.0F, 0.0F, 1.0F}), 0.0);
        QCOMPARE_LT(relativeError(ratio.cells(), std::array{0.75F, 0.2F, 0.25F, 0.8F}), 1e-6);
    }

    void idealStemsSeparateAndAddUp()
    {
        for (const IdealMask kind : {IdealMask::Binary, IdealMask::Ratio}) {
            const Scratch folder;
            const Tracks stems =
                idealTracks(m_demo.mixture, m_demo.sounds, demoAnalysis()->grid(), kind);
            exportTracks(stems, {"a", "b", "c"}, *m_demo.mixture, {folder / ""});
            QCOMPARE_LT(sumError(folder / "", *m_demo.mixture), sumTolerance);
            int track = 0;
            for (const SourceScore& score :
                 evaluate(m_demo.mixture, m_demo.sounds, stems.record({}), Matching::OneToOne)) {
                QCOMPARE(score.estimates, std::vector{track++});
                QCOMPARE_GT(score.improvement.siSdr, 15.0);
            }
        }
    }

    void theBestGroupingMendsASpoiltOne()
    {
        const Document start(demoAnalysis());
        const std::vector<int>& first = start.source(1)->components;
        const Document spoilt = start.withAssigned(std::span(first).first(first.size() / 2), 2);
        const double before = worstImprovementDb(start, m_demo.sounds);
        QCOMPARE_LT(worstImprovementDb(spoilt, m_demo.sounds), before - 3);
        // The best grouping is no strict bound: another can score a little higher.
        QCOMPARE_GT(worstImprovementDb(bestGrouping(spoilt, m_demo.sounds), m_demo.sounds),
                    before - 1);
    }
};

STEMMA_TEST(CeilingsTest)
#include "CeilingsTest.moc"
