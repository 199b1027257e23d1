#include "front/rust/memory_mirror.h"

#include "core/memory_files.h"

#include <fstream>

namespace unpoint::front::rust {

namespace fs = std::filesystem;

MemoryMirror::MemoryMirror(const std::string &root, const ScratchFolder &scratch, const SourceOptions &options,
                           Diagnostics &diagnostics)
    : ownRootPath(root), rootPath(root) {
  if (!findMemoryFile(options, root)) return;
  folder = scratch / "memory";
  rootPath = folder + normalPath(root).native();
  for (const auto &[name, content] : options.memoryFiles) {
    const fs::path path = folder + normalPath(name).native();
    std::error_code ignored;
    fs::create_directories(path.parent_path(), ignored);
    if (!(std::ofstream(path, std::ios::binary) << content << std::flush))
      diagnostics.error({}, concat("cannot save '", name, "' for rustc in '", scratch.path(), '\''));
  }
}

std::vector<std::string> MemoryMirror::rustcFlags() const {
  if (folder.empty()) return {};
  const auto parentOf = [](const std::string &path) { return fs::path(path).parent_path().native(); };
  // The last that matches counts.
  return {concat("--remap-path-prefix=", folder, "=/"),
          concat("--remap-path-prefix=", parentOf(rootPath), '=', parentOf(ownRootPath))};
}

} // namespace unpoint::front::rust
