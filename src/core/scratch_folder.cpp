#include "core/scratch_folder.h"

#include <cstdlib>
#include <filesystem>
#include <mutex>
#include <set>

namespace unpoint {
namespace {

std::mutex mutex;
std::set<std::string> existing;

void removeFolder(const std::string &folder) {
  std::error_code ignored;
  std::filesystem::remove_all(folder, ignored);
}

} // namespace

ScratchFolder::ScratchFolder(const std::string &prefix, Diagnostics &diagnostics) {
  const char *chosen = std::getenv("TMPDIR");
  const std::filesystem::path temporary = std::filesystem::absolute(chosen && *chosen ? chosen : "/tmp");
  const std::filesystem::path start = temporary / prefix;
  std::string name = start.native() + "-XXXXXX";
  const std::scoped_lock lock(mutex);
  if (mkdtemp(name.data())) {
    existing.insert(folder = name);
    return;
  }
  const std::string reason = std::generic_category().message(errno);
  diagnostics.error({}, concat("cannot create a folder in '", start.parent_path().native(), "': ", reason));
}

ScratchFolder::~ScratchFolder() {
  const std::scoped_lock lock(mutex);
  if (existing.erase(folder)) removeFolder(folder);
}

void ScratchFolder::removeAllForGood() {
  mutex.lock();
  for (const std::string &folder : existing) removeFolder(folder);
}

} // namespace unpoint
