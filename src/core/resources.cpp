#include "core/resources.h"

#include <filesystem>

namespace unpoint {

std::string resourcePath(std::string_view relative) {
  static const std::filesystem::path root =
      std::filesystem::read_symlink("/proc/self/exe").parent_path() / "share/unpoint";
  return root / relative;
}

} // namespace unpoint
