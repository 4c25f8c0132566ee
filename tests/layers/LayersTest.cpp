#include "tests/support/Programs.h"
#include "tests/support/Registry.h"
#include "tests/support/Sounds.h"

#include <QDir>
#include <QTest>

using namespace stemma::test;

class LayersTest : public QObject {
    Q_OBJECT

private slots:
    void theCheckJudgesAnInclude_data()
    {
        QTest::addColumn<QString>("file");
        QTest::addColumn<QString>("header");
        QTest::addColumn<QString>("complaint");
        QTest::newRow("downward") << "core/dsp/A.h" << R"("core/base/Range.h")" << "";
        QTest::newRow("Qt in ui") << "ui/tree/A.h" << "<QWidget>" << "";
        QTest::newRow("upward") << "core/dsp/A.h" << R"("core/methods/tree/Tree.h")"
                                << "may not use core/methods";
        QTest::newRow("relative") << "core/dsp/A.h" << R"("../tree/Tree.h")"
                                  << "may not use ../tree";
        QTest::newRow("ui in cli")
            << "app/cli/A.cpp" << R"("ui/session/View.h")" << "may not use ui";
        QTest::newRow("Qt in core") << "core/dsp/A.cpp" << "<QtCore/qglobal.h>" << "may not use Qt";
        QTest::newRow("new folder") << "core/utils/A.h" << "<vector>" << "needs a place";
    }

    void theCheckJudgesAnInclude()
    {
        QFETCH(QString, file);
        QFETCH(QString, header);
        QFETCH(QString, complaint);
        const Scratch root;
        QVERIFY(QDir().mkpath(QFileInfo(root.filePath(file)).path()));
        saveBytes("#include " + header.toUtf8() + '\n', root / file.toStdString());
        const Outcome outcome = runIn(root, STEMMA_CMAKE,
                                      "\"-DROOT=" + root.path() +
                                          "\" -P \"" STEMMA_SOURCE "/tests/layers/Check.cmake\"");
        QCOMPARE(outcome.status == 0, complaint.isEmpty());
        QVERIFY2(outcome.errors.contains(complaint.toUtf8()), outcome.errors);
    }
};

STEMMA_TEST(LayersTest)
#include "LayersTest.moc"
