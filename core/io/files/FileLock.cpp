#include "core/io/files/FileLock.h"

#include "core/io/files/FileNames.h"

#include <cerrno>
#include <condition_variable>
#include <fstream>

namespace stemma {
namespace {

namespace fs = std::filesystem;
using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;

// The file is opened anew for each look and each change, since only then does NFS ask its server.
std::string lineIn(const fs::path& path)
{
    std::string line;
    std::getline(std::ifstream(path), line);
    return line;
}

} // namespace

FileLock::FileLock(fs::path path) : m_path(std::move(path))
{
    while (!acquire()) {
    }
}

FileLock::~FileLock()
{
    // While it is still locked, so that one who waits for it sees that it has gone.
    if (std::error_code error; m_locked) {
        fs::remove(m_path, error);
    }
}

bool FileLock::acquire()
{
    std::error_code error;
    fs::create_directory(m_path.parent_path(), error);
    Descriptor file(m_path, Descriptor::Mode::ChangeOrCreate);
    if (!file.isOpen()) {
        // A folder that another holder removes at this very moment is no failure.
        if (errno == ENOENT && (!error || error == std::errc::file_exists)) {
            return false;
        }
        throw error ? FileError(m_path, "cannot be written: " + error.message())
                    : writeError(m_path);
    }
    if (file.lock()) {
        const bool isHeld = file.isAt(m_path);
        if (isHeld) {
            m_locked.emplace(std::move(file));
        }
        return isHeld;
    }
    if (errno == EINTR) {
        return false;
    }
    file.close();
    fs::remove(m_path, error);
    return m_lease.emplace(fs::path(m_path).replace_extension(".lease")).isHeld();
}

Lease::Lease(fs::path path) : m_path(std::move(path)), m_holder(uniqueName())
{
    std::string seen;
    for (auto lastChange = Clock::now();; std::this_thread::sleep_for(50ms)) {
        if (const Descriptor file(m_path, Descriptor::Mode::CreateNew); file.isOpen()) {
            if (!file.write(std::as_bytes(std::span(m_holder)))) {
                throw writeError(m_path);
            }
            break;
        }
        if (errno == ENOENT) {
            return;
        }
        if (errno != EEXIST) {
            throw writeError(m_path);
        }
        if (const std::string line = lineIn(m_path); std::exchange(seen, line) != line) {
            lastChange = Clock::now();
        } else if (std::error_code error; Clock::now() > lastChange + 10s) {
            if (fs::remove(m_path, error); error) {
                throw FileError(m_path, "is stale, and cannot be removed: " + error.message());
            }
            lastChange = Clock::now();
        }
    }
    m_renewal = std::jthread([this](const std::stop_token& released) { renewUntil(released); });
}

Lease::~Lease()
{
    m_renewal = {};
    if (std::error_code error; isOwn()) {
        fs::remove(m_path, error);
    }
}

bool Lease::isOwn() const
{
    return lineIn(m_path).starts_with(m_holder);
}

void Lease::renewUntil(const std::stop_token& released) const
{
    std::mutex mutex;
    std::unique_lock lock(mutex);
    std::condition_variable_any pause;
    for (int count = 0;
         !pause.wait_for(lock, released, 1s, [&] { return released.stop_requested(); }); ++count) {
        if (isOwn()) {
            std::fstream(m_path) << m_holder << ' ' << count;
        }
    }
}

} // namespace stemma
