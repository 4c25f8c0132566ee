#include "core/document/Edits.h"
#include "core/document/Remix.h"
#include "tests/support/Registry.h"
#include "tests/support/Sounds.h"

#include <QTest>

using namespace stemma;
using namespace stemma::test;

namespace {

int sourceCount(const Document& document)
{
    return static_cast<int>(document.sources().size());
}

} // namespace

class DocumentTest : public QObject {
    Q_OBJECT

    const Document m_start{demoAnalysis()};

private slots:
    void aSourceKeepsItsIdWhileTheCutMoves()
    {
        const Document finer = m_start.withSourceCount(4);
        QCOMPARE(sourceCount(finer), 4);
        for (const Source& source : m_start.sources()) {
            const std::vector<int>& kept = finer.source(source.id)->components;
            QVERIFY(std::ranges::includes(source.components, kept));
            QCOMPARE_GE(finer.weight(kept), m_start.weight(source.components) / 2);
        }
        QVERIFY(finer.withSourceCount(3) == m_start);
    }

    void assignmentsSurviveMovesOfTheCut()
    {
        const int leaf = m_start.source(1)->components.front();
        const Document assigned = m_start.withAssigned(std::array{leaf}, 2);
        const std::vector<int> pinned = assigned.source(2)->components;
        QCOMPARE(pinned.size(), m_start.source(2)->components.size() + 1);
        for (const double height : {0.0, 0.3, 1.0}) {
            QCOMPARE(assigned.withCutHeight(height).source(2)->components, pinned);
        }
        QCOMPARE(sourceCount(assigned.withCutHeight(1)), 2);
        QCOMPARE(sourceCount(assigned.withSourceCount(7)), 7);
        QCOMPARE(assigned.withReleased(std::array{leaf}).source(1)->components,
                 m_start.source(1)->components);
    }

    void namingOrMutingPinsAndDissolvingUndoesIt()
    {
        for (const Document& pinned : {withName(m_start, 2, "Bird"), withMuted(m_start, 2)}) {
            QCOMPARE(pinned.withCutHeight(0).source(2)->components, m_start.source(2)->components);
            QVERIFY(pinned.withDissolved(2) == m_start);
        }
    }

    void anEmptiedSourceStaysOnlyIfItHasAName()
    {
        const std::vector<int> all = m_start.source(3)->components;
        QVERIFY(m_start.withAssigned(all, 1).source(3) == nullptr);
        QVERIFY(withName(m_start, 3, "Hiss").withAssigned(all, 1).source(3)->components.empty());
        QCOMPARE(sourceCount(m_start.withAssigned({}, m_start.freeId())), 4);
    }

    void soloOverridesMute()
    {
        const Document muted = withMuted(m_start, 2);
        QCOMPARE(remixGains(muted), (Gains{1, 0, 1}));
        QCOMPARE(remixGains(muted, {2}), (Gains{0, 1, 0}));
        QCOMPARE(remixGains(muted, {9}), (Gains{1, 0, 1}));
    }

    void splittingAndMergingLeaveTheCutAndTheOthersAlone()
    {
        const Document parted = split(withName(m_start, 2, "Bird"), 2);
        QCOMPARE(sourceCount(parted), 4);
        QCOMPARE(parted.steps()[0].cutHeight, m_start.steps()[0].cutHeight);
        QVERIFY(*parted.source(1) == *m_start.source(1));
        QCOMPARE_GE(parted.weight(parted.source(2)->components),
                    parted.weight(parted.source(4)->components));
        QVERIFY(merge(parted, {2, 4}) == withName(m_start, 2, "Bird"));
    }

    void aMergeGoesIntoTheSourceThatHasAName()
    {
        const Document merged = merge(withName(m_start, 3, "Hiss"), {1, 3});
        QVERIFY(merged.source(1) == nullptr);
        QCOMPARE(merged.source(3)->components.size(),
                 m_start.source(1)->components.size() + m_start.source(3)->components.size());
    }
};

STEMMA_TEST(DocumentTest)
#include "DocumentTest.moc"
