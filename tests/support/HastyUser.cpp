#include "tests/support/HastyUser.h"

#include "tests/support/Desktop.h"

#include <QTest>

namespace stemma::test {

HastyUser::HastyUser(unsigned seed) : m_random(seed)
{
    save(*recordingOf(noise(1, 12'000), 8000), m_folder / "mono.wav");
    save(*recordingOf(noise(2, 30'000), 22050), m_folder / "stereo.flac", SampleFormat::Flac);
    save(*recordingOf(noise(1, 1)), m_folder / "sample.wav");
    saveBytes("Not a sound", m_folder / "text.wav");
    for (const char* name : {"mono.wav", "stereo.flac", "sample.wav", "text.wav", "work.stemma"}) {
        m_files << textOf(m_folder / name);
    }
}

void HastyUser::act(Workspace& workspace)
{
    Session& session = workspace.session;
    Settings settings;
    settings.components.count = 2 + below(12);
    settings.components.iterations = 1 + below(20);
    switch (session.isOpen() ? below(10) : 0) {
    case 0:
        workspace.analyser.setSettings(settings);
        workspace.opener.open(m_files[below(static_cast<int>(m_files.size()))]);
        break;
    case 1:
        std::array{&workspace.opener.worker(), &workspace.analyser.worker(),
                   &workspace.saver.worker()}
            .at(below(3))
            ->cancel();
        break;
    case 2:
    case 3:
        workspace.analyser.setSettings(settings);
        workspace.analyser.analyse(Area::wholeOf(session.recording()));
        break;
    case 4:
        workspace.player.isPlaying() ? workspace.player.pause() : workspace.player.play();
        break;
    case 5:
        workspace.player.seek(below(static_cast<int>(session.recording().length())));
        workspace.player.setSpeed(below(2) == 0 ? 1 : 0.5);
        break;
    case 6:
    case 7:
        change(workspace);
        break;
    default:
        write(workspace);
    }
    QTest::qWait(below(4) == 0 ? 60 : below(4));
}

void HastyUser::change(Workspace& workspace)
{
    Session& session = workspace.session;
    if (!session.isAnalysed() || below(4) == 0) {
        session.history().undo();
        return;
    }
    const Step step = *workspace.focus.step();
    switch (below(8)) {
    case 0:
        workspace.edits.switchStep(step.id, false);
        break;
    case 1:
        workspace.edits.removeStep();
        break;
    case 2:
        workspace.focus.selectBranch(0);
        workspace.analyser.takeApart();
        break;
    case 3:
        workspace.analyser.addHints({{step.area().samples, 500, 1500, {}}}, HintKind::Mostly);
        break;
    default:
        workspace.edits.setSourceCount(1 + below(4));
    }
}

void HastyUser::write(Workspace& workspace)
{
    const Document document = workspace.session.document();
    if (below(4) == 0) {
        workspace.saver.saveProject(m_files.last());
        return;
    }
    const ExportOptions options{m_folder / std::to_string(m_exported.size())};
    m_exported.push_back(document.recording());
    workspace.saver.exportSound([=](const Progress& progress) {
        return exportStems(document, stemOutputs(document), options, progress);
    });
}

int HastyUser::soundExports() const
{
    int count = 0;
    for (std::size_t number = 0; number < m_exported.size(); ++number) {
        const auto folder = m_folder / std::to_string(number);
        if (const QStringList names = namesIn(folder); !names.isEmpty()) {
            if (!names.filter(".part").isEmpty() ||
                !(sumError(folder, *m_exported[number]) < sumTolerance)) {
                return -1;
            }
            ++count;
        }
    }
    return count;
}

} // namespace stemma::test
