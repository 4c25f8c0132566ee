#pragma once

#include <QString>

#include <filesystem>
#include <functional>

namespace stemma::test {

/// Gives the process its own settings, data and sound server address, so that it never touches the
/// user's. To be called before there is an application.
void isolateFromDesktop();

/// Aborts if the condition has not come about within a minute.
void waitUntil(const std::function<bool()>& condition);

QString textOf(const std::filesystem::path& path);

} // namespace stemma::test
