// Bytes that are costly to make, kept on disk under a key. Any number of threads and processes may share the folder.
#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>

namespace unpoint {

using Digest = std::array<uint8_t, 16>;
Digest digestOf(std::string_view bytes);

/// None if it is no regular file, or cannot be read.
std::optional<std::string> contentOf(const std::filesystem::path &path);

/// `$UNPOINT_CACHE`, or else `unpoint` in the user's folder for caches. Empty if there is none.
std::filesystem::path cacheFolder();

/// It never fails: what cannot be written is dropped, and what is damaged is missed.
class DiskCache {
public:
  /// With no folder or a limit of zero, it keeps nothing.
  DiskCache(std::filesystem::path folder, uint64_t mostBytes) : folder(std::move(folder)), mostBytes(mostBytes) {}
  /// The user's: `kernels` in the cache folder, with the limit in `$UNPOINT_CACHE_BYTES`.
  static DiskCache fromEnvironment();

  bool isOn() const { return mostBytes && !folder.empty(); }
  std::optional<std::string> load(std::string_view key) const;
  /// Makes room by dropping the entries that have gone unused for longest. Returns whether it was kept.
  bool store(std::string_view key, std::string_view value) const;

private:
  std::filesystem::path pathOf(std::string_view key) const;

  std::filesystem::path folder;
  uint64_t mostBytes;
};

} // namespace unpoint
