#include "tests/support/Registry.h"
#include "tests/support/WindowDriver.h"

#include <QAbstractItemModelTester>
#include <QTest>

#include <random>

using namespace stemma;
using namespace stemma::test;

namespace {

/// Each component is in one source, or in none if a later step has taken all of its sound.
bool isPartition(const Document& document)
{
    std::map<int, int> owners;
    for (const Source& source : document.sources()) {
        std::ranges::for_each(source.components, [&](int component) { ++owners[component]; });
    }
    const auto isRight = [&](int component) {
        const Step& step = document.stepOf(component);
        const bool isTaken = std::ranges::any_of(document.stack(), [&](const Step* later) {
            return later > &step && !later->search && later->area().holds(step.area()) &&
                   later->intake.takes(document.ownerOf(component));
        });
        return owners[component] == (isTaken ? 0 : 1);
    };
    return std::ranges::all_of(document.components(), isRight) &&
           owners.size() == document.components().size();
}

class RandomUser {
public:
    explicit RandomUser(WindowDriver& ui) : m_ui(ui) {}

    int below(Index count) { return static_cast<int>(m_random() % count); }

    void act()
    {
        if (!m_ui.session.isAnalysed() || below(40) == 0) {
            separateSomething();
            return;
        }
        selectSomething();
        const QStringList keys{"1", "2", "5", "0", "0", "Del", "Del",
                               "X", "J", "M", "[", "+", "-",   "Ctrl+Z"};
        const int choice = below(keys.size() + 4);
        if (choice < keys.size()) {
            m_ui.press(keys[choice]);
        } else if (choice == keys.size()) {
            m_ui.press("N");
            WindowDriver::enter(QString::number(below(100)));
        } else if (below(20) == 0) {
            correctSomething();
        } else if (below(30) == 0) {
            m_ui.choose("removeStep");
        } else if (below(20) == 0) {
            m_ui.press(QStringList{"Ctrl+K", "Ctrl+PgUp, Ctrl+K", "Ctrl+R"}[below(3)]);
            m_ui.settle();
        } else {
            m_ui.drag(m_ui.cutAt(m_ui.focus.step()->cutHeight), m_ui.cutAt(below(100) / 99.0));
        }
    }

private:
    void selectSomething()
    {
        const std::vector<Source>& sources = m_ui.document().sources();
        if (below(2) == 0) {
            m_ui.focus.selectSources(
                {sources[below(std::ssize(sources))].id, sources[below(std::ssize(sources))].id});
        } else {
            const Stack stack = m_ui.document().stack();
            m_ui.focus.chooseStep(stack[below(std::ssize(stack))]->id);
            m_ui.click(m_ui.onBranch(below(std::max(m_ui.focus.step()->tree().root(), 1))),
                       below(4) == 0 ? Qt::ControlModifier : Qt::NoModifier);
        }
    }

    void correctSomething()
    {
        const double start = below(25) / 10.0;
        m_ui.press(QStringList{"G", "W", "Q", "T, Shift+X"}[below(4)]);
        m_ui.settle();
        m_ui.drag(m_ui.inSpectrogram(start, 300), m_ui.inSpectrogram(start + 0.4, 2000));
        m_ui.settle();
    }

    void separateSomething()
    {
        const double start = below(25) / 10.0;
        m_ui.press(below(2) == 0 ? "Esc, T" : "Esc, B");
        m_ui.settle();
        m_ui.drag(m_ui.inSpectrogram(start, 100 + below(500)),
                  m_ui.inSpectrogram(start + 0.5, 1000 + below(2500)));
        m_ui.press("Ctrl+Return");
        m_ui.settle();
    }

    WindowDriver& m_ui;
    std::mt19937 m_random{5};
};

} // namespace

class RandomEditsTest : public QObject {
    Q_OBJECT

private slots:
    void stemsAlwaysAddUpAndUndoRestoresTheStart()
    {
        const Scratch folder;
        constexpr Index length = 24'000;
        save(*recordingOf(noise(2, length), 8000), folder / "noise.wav");
        WindowDriver ui({1280, 720});
        const QAbstractItemModelTester tester(ui.sources.model());
        Settings settings;
        settings.components.method = Method::Nmf;
        settings.components.count = 16;
        ui.analyser.setSettings(settings);
        ui.open(folder / "noise.wav");
        const Document start = ui.document();

        RandomUser user(ui);
        auto& history = ui.session.history();
        Document last = start;
        while (history.index() < 500) {
            user.act();
            if (std::exchange(last, ui.document()) != ui.document()) {
                QVERIFY(isPartition(ui.document()));
                QCOMPARE_LT(sumError(ui.document(), {0, length}), sumTolerance);
            }
        }
        const Document end = ui.document();
        const int steps = history.index();
        while (history.canUndo()) {
            ui.press("Ctrl+Z");
        }
        QVERIFY(ui.document() == start);
        history.setIndex(steps);
        QVERIFY(ui.document() == end);
    }
};

STEMMA_TEST(RandomEditsTest)
#include "RandomEditsTest.moc"
