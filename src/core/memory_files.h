#pragma once

#include "unpoint/options.h"

#include <filesystem>

namespace unpoint {

/// The same for all spellings of a path, as far as its text tells.
std::filesystem::path normalPath(const std::string &path);

/// The content of the last of `SourceOptions::memoryFiles` that is at this path, or null.
const std::string *findMemoryFile(const SourceOptions &options, const std::string &path);

} // namespace unpoint
