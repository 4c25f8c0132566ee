#pragma once

#include "tests/support/Sounds.h"
#include "ui/session/Workspace.h"

#include <random>

namespace stemma::test {

/// Opens, cancels, analyses, edits, plays, exports and saves in a seeded order, and waits for none
/// of it to end.
class HastyUser {
public:
    explicit HastyUser(unsigned seed);

    int below(int count) { return static_cast<int>(m_random() % count); }
    void act(Workspace& workspace);

    /// Needs every workspace to be gone. Returns how many exports were completed, or -1 if any file
    /// is partial or any stems do not add up.
    int soundExports() const;

private:
    void change(Workspace& workspace);
    void write(Workspace& workspace);

    std::mt19937 m_random;
    Scratch m_folder;
    QStringList m_files;
    std::vector<RecordingPtr> m_exported;
};

} // namespace stemma::test
