#pragma once

#include <span>

namespace stemma::cli {

/// Parses the words after the program's name, and runs the command that they give. Returns false,
/// having said why, if they are wrong. Throws whatever the command does.
bool runCommand(std::span<char*> words);

} // namespace stemma::cli
