#include "app/cli/Terminal.h"

#include "core/io/audio/AudioReader.h"
#include "core/io/files/Json.h"
#include "core/output/export/Export.h"

#include <unistd.h>

#include <array>
#include <atomic>
#include <csignal>
#include <format>
#include <print>

namespace stemma::cli {
namespace {

constexpr std::array cancellingSignals{SIGINT, SIGTERM, SIGHUP};
std::atomic<int> receivedSignal = 0;

void rememberSignal(int number)
{
    receivedSignal = number;
    // A second one ends the process at once.
    static_cast<void>(std::signal(number, SIG_DFL));
}

} // namespace

ProgressLine::ProgressLine() : m_visible(isatty(STDERR_FILENO) == 1)
{
    for (const int number : cancellingSignals) {
        // One that is ignored, as under nohup, stays so.
        if (std::signal(number, rememberSignal) == SIG_IGN) {
            static_cast<void>(std::signal(number, SIG_IGN));
        }
    }
    // A limit on the size of files is then an error like a full disk.
    static_cast<void>(std::signal(SIGXFSZ, SIG_IGN));
}

ProgressLine::~ProgressLine()
{
    clear();
}

Progress ProgressLine::stage(const char* name)
{
    return Progress([this, name](double fraction) {
        if (m_visible) {
            show(std::format("{} {:3.0f}%", name, 100 * fraction));
        }
        return receivedSignal == 0;
    });
}

RecordingPtr ProgressLine::read(const std::filesystem::path& path, const std::vector<int>& tracks)
{
    RecordingPtr recording = readRecording(path, stage("Reading"), {}, tracks);
    warnOf(*recording);
    return recording;
}

std::vector<RecordingPtr> ProgressLine::readFolder(const std::filesystem::path& folder)
{
    std::vector<RecordingPtr> tracks;
    for (const auto& path : recordingsIn(folder)) {
        tracks.push_back(read(path));
    }
    return tracks;
}

void ProgressLine::warn(const std::string& warning)
{
    clear();
    printError("warning: " + warning);
}

void ProgressLine::warnOf(const Recording& recording)
{
    for (const std::string& warning : recording.warnings()) {
        warn(recording.path().string() + ": " + warning);
    }
}

void ProgressLine::warnOfGain(double gain)
{
    if (gain < 1) {
        warn(gainWarning(gain));
    }
}

void ProgressLine::show(const std::string& text)
{
    if (text != m_shown) {
        static_cast<void>(std::fprintf(stderr, "\r\033[K%s", text.c_str()));
        m_shown = text;
    }
}

void printError(const std::string& message)
{
    static_cast<void>(std::fprintf(stderr, "stemma-cli: %s\n", message.c_str()));
}

void exitBySignal()
{
    static_cast<void>(std::raise(receivedSignal));
}

void printJson(const Json& json)
{
    std::println("{}", textOf(json));
}

} // namespace stemma::cli
