#include "core/document/Document.h"
#include "tests/support/Sounds.h"

#include <QTest>

#include <random>

using namespace stemma;
using namespace stemma::test;

namespace {

int sourceCount(const Document& document)
{
    return static_cast<int>(document.sources().size());
}

bool isPartition(const Document& document)
{
    std::vector<int> owners(document.tree().leafCount());
    std::set<SourceId> ids;
    for (const Source& source : document.sources()) {
        for (const int component : source.components) {
            ++owners[component];
        }
        if (!ids.insert(source.id).second || (source.components.empty() && !source.pinned)) {
            return false;
        }
    }
    return std::ranges::count(owners, 1) == std::ssize(owners);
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
            QVERIFY(std::ranges::includes(source.components, finer.source(source.id)->components));
            QCOMPARE_GE(finer.weight(*finer.source(source.id)), m_start.weight(source) / 2);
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
    }

    void namingOrMutingPinsAndDissolvingUndoesIt()
    {
        for (const Document& pinned : {m_start.withName(2, "Bird"), m_start.withMuted(2, true)}) {
            QCOMPARE(pinned.withCutHeight(0).source(2)->components, m_start.source(2)->components);
            QVERIFY(pinned.withDissolved(2) == m_start);
        }
    }

    void anEmptiedSourceStaysOnlyIfItHasAName()
    {
        const std::vector<int> all = m_start.source(3)->components;
        QVERIFY(m_start.withAssigned(all, 1).source(3) == nullptr);
        QVERIFY(m_start.withName(3, "Hiss").withAssigned(all, 1).source(3)->components.empty());
        QCOMPARE(sourceCount(m_start.withAssigned({}, m_start.freeId())), 4);
    }

    void soloOverridesMute()
    {
        const auto gains = [](const Mix& mix) {
            return std::vector(mix.gains.cells().begin(), mix.gains.cells().end());
        };
        const Document muted = m_start.withMuted(2, true);
        QCOMPARE(gains(muted.remix({})), (std::vector<float>{1, 0, 1}));
        QCOMPARE(gains(muted.remix({2})), (std::vector<float>{0, 1, 0}));
        QCOMPARE(gains(muted.remix({9})), (std::vector<float>{1, 0, 1}));
    }

    void everyComponentStaysInExactlyOneSource()
    {
        std::mt19937 random(5);
        Document document = m_start;
        for (int edit = 0; edit < 1000; ++edit) {
            const SourceId id = document.sources()[random() % document.sources().size()].id;
            const auto branch = document.tree().leaves(
                static_cast<NodeId>(random() % (document.tree().root() + 1)));
            const std::array edits{document.withCutHeight(static_cast<double>(random() % 100) / 99),
                                   document.withSourceCount(static_cast<int>(random() % 9)),
                                   document.withAssigned(branch, id),
                                   document.withAssigned(branch, document.freeId()),
                                   document.withName(id, "A"),
                                   document.withDissolved(id),
                                   document.withDissolved(id)};
            document = edits.at(random() % edits.size());
            QVERIFY(isPartition(document));
        }
    }
};

QTEST_GUILESS_MAIN(DocumentTest)
#include "DocumentTest.moc"
