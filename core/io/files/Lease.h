#pragma once

#include <filesystem>
#include <string>
#include <thread>

namespace stemma {

/// A lock for file systems that have none. Whoever makes the file holds it, and changes it every
/// second. One that stays the same for ten seconds was left by a killed process, and is taken over.
/// Those who wait time that themselves, so the machines' clocks need not agree.
class Lease {
public:
    /// Waits for any other holder. Throws FileError.
    explicit Lease(std::filesystem::path path);
    ~Lease();

    /// False if the file's folder has gone.
    bool isHeld() const { return m_renewal.joinable(); }

private:
    bool isOwn() const;
    void renewUntil(const std::stop_token& released) const;

    std::filesystem::path m_path;
    std::string m_holder;
    std::jthread m_renewal;
};

} // namespace stemma
