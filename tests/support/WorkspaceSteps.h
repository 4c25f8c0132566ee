#pragma once

#include "tests/support/Desktop.h"
#include "tests/support/Sounds.h"
#include "ui/session/Workspace.h"

// What tests with no window do to a workspace.
namespace stemma::test {

/// Waits until it has nothing left to do.
inline void settle(Workspace& workspace)
{
    waitUntil([&] { return std::ranges::none_of(workspace.workers(), &Worker::isBusy); });
}

/// One source of noise, so that a hint has to take parts from it.
inline void openNoise(Workspace& workspace, const Scratch& folder)
{
    save(*recordingOf(noise(2, 16'000), 8000), folder / "noise.wav");
    Settings settings;
    settings.components.count = 6;
    settings.cut.sources = 1;
    workspace.analyser.setSettings(settings);
    workspace.opener.open(textOf(folder / "noise.wav"));
    settle(workspace);
}

/// For a new source.
inline void drawHint(Workspace& workspace, double lowHz)
{
    workspace.focus.selectSources({});
    workspace.analyser.addHints({{{0, 16'000}, lowHz, lowHz + 1000, {}}}, HintKind::Mostly);
}

} // namespace stemma::test
