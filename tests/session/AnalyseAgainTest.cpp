#include "core/document/project/Project.h"
#include "core/io/audio/AudioReader.h"
#include "core/refine/Separate.h"
#include "core/refine/pointing/Learning.h"
#include "tests/support/Desktop.h"
#include "tests/support/Fixtures.h"
#include "tests/support/Registry.h"
#include "tests/support/Sounds.h"
#include "tests/support/Stems.h"
#include "tests/support/WorkspaceSteps.h"

#include <numbers>

using namespace stemma;
using namespace stemma::test;

namespace {

constexpr int rateHz = 4000;
constexpr Index length = 100L * rateHz;
constexpr int commonCount = 12;
/// The most components that a brief sound keeps.
constexpr int keptCount = 12;
/// It falls between any 300 moments that are spread evenly over the recording.
constexpr SampleRange bark{120'700, 121'700};
constexpr SampleRange ring{340'000, 344'000};
constexpr double barkHz = 1500;

float sineAt(Index sample, double hz)
{
    return static_cast<float>(
        std::sin(2 * std::numbers::pi * hz * static_cast<double>(sample) / rateHz));
}

/// Gusts of noise and a beeping all the time, and a bark and a ring that come once.
AudioBlock scene()
{
    AudioBlock block = noise(1, length);
    for (Index sample = 0; sample < length; ++sample) {
        block(0, sample) = block(0, sample) * (0.1F + 0.05F * sineAt(sample, 0.37)) +
                           (sample / 1550 % 2 == 0 ? 0.2F * sineAt(sample, 300) : 0) +
                           (bark.contains(sample) ? 0.2F * sineAt(sample, barkHz) : 0) +
                           (ring.contains(sample) ? 0.2F * sineAt(sample, 900) : 0);
    }
    return block;
}

Settings quick(const std::function<void(Settings&)>& change = [](Settings&) {})
{
    Settings settings;
    settings.components.count = commonCount;
    settings.components.iterations = 20;
    settings.components.leastCellsToLearnFrom = 1;
    settings.cut.sources = 2;
    change(settings);
    return settings;
}

/// What is left of the bark in the mix.
double barkDb(const Document& document)
{
    const AudioBlock mix = renderSources(document, {remixGains(document)}, bark).front();
    return 20 * std::log10(amplitudeAt(mix.row(0), barkHz, rateHz) / 0.2);
}

/// In a new source, the parts that sound mostly at the time and the pitch of the bark.
Document withBarkMuted(const Document& document)
{
    const Region& region = *document.steps().back().region();
    const Components& components = region.analysis->components();
    const auto bin = std::llround(barkHz / region.analysis->grid().binWidthHz());
    const FrameRange frames{region.frameAt(bark.begin) - 3, region.frameAt(bark.end) + 3};
    std::vector<int> parts;
    for (int part = 0; part < components.count(); ++part) {
        double inside = 0;
        double all = 0;
        for (Index frame = 0; frame < components.frames(); ++frame) {
            const double power = std::pow(components.activations()(frame, part), 2);
            inside += frames.contains(frame) ? power : 0;
            all += power;
        }
        if (inside > all / 2 && components.spectra()(part, bin) > 0.01) {
            parts.push_back(document.steps().back().firstComponent() + part);
        }
    }
    return document.withAssigned(parts, 9).withStyle(9, {.name = {}, .muted = true, .colour = {}});
}

} // namespace

/// What the user has made of a long recording outlasts another analysis of it.
class AnalyseAgainTest : public QObject {
    Q_OBJECT

    const Scratch m_folder;
    const std::filesystem::path m_project = m_folder / "long.stemma";
    std::optional<Document> m_first;

    /// As the first analysis left it, in the same sitting.
    void begin(Workspace& workspace) const
    {
        workspace.session.begin({.path = textOf(m_folder / "long.wav"), .document = *m_first});
    }

    void reopen(Workspace& workspace, const Document& document) const
    {
        saveProject(document, m_project);
        workspace.opener.open(textOf(m_project));
        settle(workspace);
    }

    static void analyseAgain(Workspace& workspace, const Settings& settings)
    {
        workspace.analyser.setSettings(settings);
        workspace.analyser.analyse(Area::wholeOf(workspace.session.recording()));
        settle(workspace);
    }

private slots:
    void initTestCase()
    {
        save(*recordingOf(scene(), rateHz), m_folder / "long.wav");
        Workspace workspace;
        workspace.analyser.setSettings(quick());
        workspace.opener.open(textOf(m_folder / "long.wav"));
        settle(workspace);
        m_first = workspace.session.document();
        QCOMPARE_LT(barkDb(withBarkMuted(*m_first)), -25);
    }

    void aMutedRareSoundStaysOut_data()
    {
        QTest::addColumn<Settings>("settings");
        QTest::addColumn<bool>("reopened");
        const std::map<std::string, Settings> all{
            {"the same settings", quick()},
            {"another linkage", quick([](Settings& s) { s.tree.linkage = Linkage::Average; })},
            {"another window", quick([](Settings& s) { s.components.windowSeconds = 0.12; })},
            {"one part", quick([](Settings& s) { s.components.count = 1; })},
            {"the paper's masks and one scene", quick([](Settings& s) {
                 s.maskExponent = 1;
                 s.learnedMasks = s.components.findsScenes = false;
                 s.components.count = 4;
             })}};
        for (const auto& [name, settings] : all) {
            QTest::addRow("%s", name.c_str()) << settings << false;
            QTest::addRow("%s, reopened", name.c_str()) << settings << true;
        }
        QTest::addRow("no layers")
            << quick([](Settings& s) { s.components.method = Method::Nmf; }) << true;
        QTest::addRow("the spectral method")
            << quick([](Settings& s) { s.components.method = Method::Spectral; }) << false;
    }

    void aMutedRareSoundStaysOut()
    {
        QFETCH(Settings, settings);
        QFETCH(bool, reopened);
        Workspace workspace;
        if (reopened) {
            reopen(workspace, withBarkMuted(*m_first));
        } else {
            begin(workspace);
            workspace.session.edit("Mute", withBarkMuted(*m_first));
        }
        analyseAgain(workspace, settings);
        const Document& next = workspace.session.document();
        QVERIFY(next.steps()[0].settings() == settings);
        QCOMPARE_LT(barkDb(next), -20);
        QCOMPARE_LT(sumError(next, bark), sumTolerance);
        // Nothing else has gone with it.
        QCOMPARE_LT(energyOf(stemOf(next, 9, ring)), 1e-3 * next.recording()->energyIn(ring));
        saveProject(next, m_project);
        QVERIFY(stemOf(openProject(m_project), 9, bark) == stemOf(next, 9, bark));
    }

    void oneThatIsMutedDuringTheAnalysisStaysOut()
    {
        Workspace workspace;
        begin(workspace);
        workspace.analyser.setSettings(quick([](Settings& s) { s.components.count = 2; }));
        workspace.analyser.analyse(Area::wholeOf(workspace.session.recording()));
        workspace.session.edit("Mute", withBarkMuted(*m_first));
        settle(workspace);
        QCOMPARE(workspace.session.history().undoText(), "Analyse Again");
        QCOMPARE_LT(barkDb(workspace.session.document()), -20);
    }

    void oneThatWasMutedInASelectionStaysOutOfTheWhole()
    {
        Workspace workspace;
        begin(workspace);
        workspace.analyser.setSettings(quick());
        workspace.analyser.analyse({{bark.begin - 2000, bark.end + 2000}, 1000, 2000, {0}});
        settle(workspace);
        workspace.session.edit("Mute", withBarkMuted(workspace.session.document()));
        const double mutedDb = barkDb(workspace.session.document());
        QCOMPARE_LT(mutedDb, -12);
        analyseAgain(workspace, quick([](Settings& s) { s.components.count = 2; }));
        const Document& next = workspace.session.document();
        QCOMPARE_LT(barkDb(next), mutedDb + 1);
        QCOMPARE_LT(energyOf(stemOf(next, 9, ring)), 1e-3 * next.recording()->energyIn(ring));
    }

    void itStaysOutWhileSavedSoundsAreLookedFor()
    {
        Workspace workspace;
        begin(workspace);
        saveSourceAsSound(*m_first, 1, m_folder / "common.sound");
        workspace.session.edit("Mute", withBarkMuted(*m_first));
        workspace.analyser.lookFor({openSound(m_folder / "common.sound")},
                                   Area::wholeOf(workspace.session.recording()));
        settle(workspace);
        QCOMPARE_LT(barkDb(workspace.session.document()), -20);
    }

    void reopeningAndAnalysingAgainAddsNoParts()
    {
        Document document = withBarkMuted(*m_first);
        for (int round = 0; round < 4; ++round) {
            const Linkage linkage =
                std::array{Linkage::WeightedWard, Linkage::Average, Linkage::Complete}.at(round %
                                                                                          3);
            Workspace workspace;
            reopen(workspace, document);
            analyseAgain(workspace, quick([=](Settings& s) { s.tree.linkage = linkage; }));
            document = workspace.session.document();
            QCOMPARE_LE(std::ssize(document.components()), commonCount + keptCount);
            QCOMPARE_LT(barkDb(document), -20);
        }
    }

    void analysingAgainAfterAHintOrTakingApartAddsNoParts()
    {
        Workspace workspace;
        begin(workspace);
        workspace.focus.selectSources({1});
        workspace.analyser.addHints({{{0, 8000}, 200, 400, {}}}, HintKind::Alone);
        settle(workspace);
        analyseAgain(workspace, quick([](Settings& s) { s.tree.linkage = Linkage::Average; }));
        QCOMPARE_LE(
            workspace.session.document().components().size(),
            separate(m_first->recording(), {workspace.analyser.settings()}).components().size());

        workspace.focus.selectBranch(0);
        workspace.analyser.takeApart();
        settle(workspace);
        const Document apart = workspace.session.document();
        QCOMPARE(apart.steps().size(), 2U);
        for (const Step& step : apart.steps()) {
            workspace.focus.chooseStep(step.id);
            Settings settings = workspace.analyser.settings();
            settings.tree.linkage = Linkage::Complete;
            workspace.analyser.setSettings(settings);
            workspace.analyser.redo();
            settle(workspace);
            const Document& next = workspace.session.document();
            QCOMPARE(next.steps().size(), 2U);
            QVERIFY(next.step(step.id)->settings() == settings);
            QCOMPARE_LE(next.step(step.id)->leaves.size(), step.leaves.size());
        }
    }

    void aProjectThatHasGrownShrinksAgain()
    {
        // Version 1.0 added components for rare sounds with each analysis.
        Analysis many =
            *analyse(m_first->recording(), quick([](Settings& s) { s.components.count = 100; }));
        many.settings = quick();
        const auto grown = std::make_shared<const Analysis>(many);
        Workspace workspace;
        reopen(workspace, withBarkMuted(Document(grown)));
        analyseAgain(workspace, workspace.analyser.settings());
        QCOMPARE_LE(std::ssize(workspace.session.document().components()), commonCount + keptCount);
        QCOMPARE_LT(barkDb(workspace.session.document()), -20);
    }
};

STEMMA_TEST(AnalyseAgainTest)
#include "AnalyseAgainTest.moc"
