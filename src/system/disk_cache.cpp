// An entry is one file: a digest of its name and value, then the value. It appears by a rename, so nobody sees a part
// of it, and the digest catches what a crash of the machine leaves. Entries are spread over a few folders with an equal
// share of the limit each, so that making room reads only one.
#include "system/disk_cache.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <algorithm>
#include <charconv>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>
#include <vector>

namespace unpoint {
namespace {

namespace fs = std::filesystem;

constexpr uint64_t defaultBytes = uint64_t{256} << 20;
constexpr std::string_view hexDigits = "0123456789abcdef";

std::string sealOf(const fs::path &path, std::string_view value) {
  const Digest digest = digestOf(path.filename().native() + std::string(value));
  return {digest.begin(), digest.end()};
}

/// What a killed process has left half written counts too, and goes once it is the oldest.
void shrink(const fs::path &shard, uint64_t mostBytes) {
  struct File {
    fs::file_time_type used;
    uint64_t bytes;
    fs::path path;
  };
  std::vector<File> files;
  std::error_code error;
  for (fs::directory_iterator at(shard, error); !error && at != fs::directory_iterator(); at.increment(error)) {
    std::error_code gone;
    const File file{at->last_write_time(gone), at->file_size(gone), at->path()};
    if (!gone) files.push_back(file);
  }
  std::ranges::sort(files, std::greater(), &File::used);
  uint64_t total = 0;
  for (const File &file : files)
    if ((total += file.bytes) > mostBytes) fs::remove(file.path, error);
}

} // namespace

Digest digestOf(std::string_view bytes) { return std::bit_cast<Digest>(XXH3_128bits(bytes.data(), bytes.size())); }

std::optional<std::string> contentOf(const fs::path &path) {
  struct stat status{};
  // Opening a pipe would wait for its writer, or take what is meant for another.
  if (stat(path.c_str(), &status) != 0 || !S_ISREG(status.st_mode)) return std::nullopt;
  std::string content(status.st_size + 1, '\0');
  const int file = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (file < 0) return std::nullopt;
  const ssize_t count = read(file, content.data(), content.size());
  close(file);
  content.pop_back();
  return count == status.st_size ? std::optional(std::move(content)) : std::nullopt;
}

fs::path cacheFolder() {
  for (const auto &[variable, rest] :
       {std::pair("UNPOINT_CACHE", ""), {"XDG_CACHE_HOME", "unpoint"}, {"HOME", ".cache/unpoint"}})
    if (const char *value = std::getenv(variable); value && *value) return fs::path(value) / rest;
  return {};
}

DiskCache DiskCache::fromEnvironment() {
  uint64_t mostBytes = defaultBytes;
  if (const char *chosen = std::getenv("UNPOINT_CACHE_BYTES")) {
    const std::string_view text = chosen;
    std::from_chars(text.begin(), text.end(), mostBytes);
  }
  std::error_code ignored;
  const fs::path root = fs::absolute(cacheFolder(), ignored);
  return {root.empty() ? root : root / "kernels", mostBytes};
}

fs::path DiskCache::pathOf(std::string_view key) const {
  std::string name;
  for (const uint8_t byte : digestOf(key)) name += {hexDigits[byte >> 4], hexDigits[byte & 15]};
  return folder / name.substr(0, 1) / name;
}

std::optional<std::string> DiskCache::load(std::string_view key) const {
  if (!isOn()) return std::nullopt;
  const fs::path path = pathOf(key);
  const std::optional<std::string> content = contentOf(path);
  if (!content || content->size() < sizeof(Digest)) return std::nullopt;
  std::string value = content->substr(sizeof(Digest));
  if (!content->starts_with(sealOf(path, value))) return std::nullopt;
  utimensat(AT_FDCWD, path.c_str(), nullptr, 0);
  return value;
}

bool DiskCache::store(std::string_view key, std::string_view value) const {
  const uint64_t share = mostBytes / hexDigits.size();
  if (!isOn() || sizeof(Digest) + value.size() > share) return false;
  const fs::path path = pathOf(key);
  const std::string content = sealOf(path, value).append(value);
  std::error_code ignored;
  fs::create_directories(path.parent_path(), ignored);
  std::string unfinished = path.native() + ".XXXXXX";
  const int file = mkostemp(unfinished.data(), O_CLOEXEC);
  if (file < 0) return false;
  const bool isWhole = write(file, content.data(), content.size()) == static_cast<ssize_t>(content.size());
  const bool isKept = close(file) == 0 && isWhole && rename(unfinished.c_str(), path.c_str()) == 0;
  if (!isKept) unlink(unfinished.c_str());
  shrink(path.parent_path(), share);
  return isKept;
}

} // namespace unpoint
