#include "core/io/files/Lease.h"

#include "core/io/files/Descriptor.h"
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
