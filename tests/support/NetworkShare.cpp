// Under LD_PRELOAD, makes every folder behave as some network shares do: it has no locks, and will
// not rename a file that is open, nor a folder with one in it.
#include <fcntl.h>
#include <sys/file.h>

#include <cerrno>
#include <cstdio>
#include <filesystem>

namespace {

namespace fs = std::filesystem;

bool isInUse(const char* name)
{
    std::error_code error;
    const std::string path = fs::weakly_canonical(fs::absolute(name), error).string() + '/';
    for (const fs::directory_entry& descriptor : fs::directory_iterator("/proc/self/fd")) {
        if ((fs::read_symlink(descriptor, error).string() + '/').starts_with(path)) {
            return true;
        }
    }
    return false;
}

} // namespace

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): the C library's are reserved
int flock(int /*descriptor*/, int /*operation*/) noexcept
{
    errno = ENOLCK;
    return -1;
}

int rename(const char* from, const char* to) noexcept
{
    if (isInUse(from) || isInUse(to)) {
        errno = EBUSY;
        return -1;
    }
    return renameat(AT_FDCWD, from, AT_FDCWD, to);
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
