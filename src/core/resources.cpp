#include "core/resources.h"

#include <filesystem>

namespace unpoint {
namespace {

std::filesystem::path findResources() {
  const std::filesystem::path folder = std::filesystem::read_symlink("/proc/self/exe").parent_path();
  std::error_code ignored;
  const bool areBeside = std::filesystem::is_directory(folder / "share/unpoint", ignored);
  return (areBeside ? folder : folder.parent_path()) / "share/unpoint";
}

} // namespace

std::string resourcePath(std::string_view relative) {
  static const std::filesystem::path root = findResources();
  return root / relative;
}

} // namespace unpoint
