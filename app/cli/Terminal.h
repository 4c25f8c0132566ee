#pragma once

#include "core/base/Progress.h"
#include "core/io/audio/Recording.h"

#include <nlohmann/json_fwd.hpp>

namespace stemma::cli {

/// While it lives, Ctrl-C cancels the work so that no partial file stays, and progress shows on
/// standard error if that is a terminal.
class ProgressLine {
public:
    ProgressLine();
    ~ProgressLine();
    ProgressLine(const ProgressLine&) = delete;
    ProgressLine& operator=(const ProgressLine&) = delete;

    Progress stage(const char* name);
    /// Reads a recording as a stage, and prints its warnings.
    RecordingPtr read(const std::filesystem::path& path, const std::vector<int>& tracks = {});
    std::vector<RecordingPtr> readFolder(const std::filesystem::path& folder);

    /// To standard error.
    void warn(const std::string& warning);
    void warnOf(const Recording& recording);
    void warnOfGain(double gain);
    /// To make way for other output.
    void clear() { show(""); }

private:
    void show(const std::string& text);

    bool m_visible;
    std::string m_shown;
};

void printError(const std::string& message);

/// Ends the process by the signal that cancelled the work, as shells expect.
void exitBySignal();

/// To standard output. Bytes of a path that are not UTF-8 become U+FFFD.
void printJson(const nlohmann::ordered_json& json);

} // namespace stemma::cli
