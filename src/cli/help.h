// What the tables of commands and options say, for people and for their shells.
#pragma once

#include <span>
#include <string>

namespace unpoint::cli {

std::string helpText();

/// In roff.
std::string manualPage();

/// What the last word could become, one to a line. Nothing if it should be a file's name. `words` is the command line
/// so far, without the program's name.
std::string completions(std::span<const std::string> words);

} // namespace unpoint::cli
