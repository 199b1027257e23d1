#include "core/memory_files.h"

namespace unpoint {

std::filesystem::path normalPath(const std::string &path) {
  std::error_code ignored;
  return std::filesystem::absolute(path, ignored).lexically_normal();
}

const std::string *findMemoryFile(const SourceOptions &options, const std::string &path) {
  const std::string *found = nullptr;
  // Names first, since a long list is searched for every header that was read.
  const std::filesystem::path name = std::filesystem::path(path).filename();
  for (const auto &[candidate, content] : options.memoryFiles)
    if (candidate.ends_with(name.native()) && normalPath(candidate) == normalPath(path)) found = &content;
  return found;
}

} // namespace unpoint
