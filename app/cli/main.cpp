#include "app/cli/Commands.h"
#include "app/cli/Terminal.h"
#include "core/base/Memory.h"
#include "core/document/project/Project.h"
#include "core/io/files/Descriptor.h"

#include <cstdio>

namespace stemma::cli {
namespace {

constexpr int fileFailure = 1;
constexpr int usageFailure = 2;

int fail(int status, const char* message, const char* advice = "")
{
    printError(std::string(message) + advice);
    return status;
}

/// What a script reads from standard output is a result like any file.
int runAndFlush(std::span<char*> words)
{
    bool understood = true;
    try {
        understood = runCommand(words);
    } catch (const std::system_error&) {
        if (std::ferror(stdout) == 0) {
            throw;
        }
    }
    if (std::fflush(stdout) != 0 || std::ferror(stdout) != 0) {
        throw writeError("standard output");
    }
    return understood ? 0 : usageFailure;
}

} // namespace
} // namespace stemma::cli

int main(int argc, char** argv)
{
    using namespace stemma::cli;
    try {
        return runAndFlush({argv + 1, argv + argc});
    } catch (const stemma::Cancelled&) {
        exitBySignal();
        return fileFailure;
    } catch (const stemma::SettingsError& error) {
        return fail(usageFailure, error.what());
    } catch (const stemma::FileExists& error) {
        return fail(fileFailure, error.what(), ". Choose another place, or add --overwrite");
    } catch (const stemma::RecordingNeeded& error) {
        return fail(fileFailure, error.what(), ". Say where the recording is with --recording");
    } catch (const std::bad_alloc&) {
        return fail(fileFailure, stemma::outOfMemory);
    } catch (const std::exception& error) {
        return fail(fileFailure, error.what());
    }
}
