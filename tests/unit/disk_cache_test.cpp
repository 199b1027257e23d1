#include "system/disk_cache.h"

#include <gtest/gtest.h>

#include <csignal>
#include <fstream>
#include <sys/wait.h>

namespace unpoint {
namespace {

namespace fs = std::filesystem;

class Cache : public testing::Test {
protected:
  ~Cache() override { fs::remove_all(folder); }

  std::vector<fs::path> files() const {
    std::vector<fs::path> found;
    for (const fs::directory_entry &entry : fs::recursive_directory_iterator(folder))
      if (entry.is_regular_file()) found.push_back(entry);
    return found;
  }

  fs::path folder = fs::temp_directory_path() / ("unpoint-cache-" + std::to_string(getpid()));
};

TEST_F(Cache, MissesWhatIsDamagedOrMisplaced) {
  const DiskCache cache(folder, 1 << 20);
  cache.store("key", "value");
  const fs::path path = files().at(0);
  const std::string sound = contentOf(path).value();
  for (size_t at = 0; at < sound.size(); ++at) {
    std::string flipped = sound;
    flipped[at] ^= 1;
    for (const std::string &damaged : {flipped, sound.substr(0, at)}) {
      std::ofstream(path) << damaged;
      EXPECT_FALSE(cache.load("key")) << at;
    }
  }
  std::ofstream(path) << sound;
  EXPECT_EQ(cache.load("key"), "value");
  cache.store("other", "");
  for (const fs::path &other : files()) std::ofstream(other) << sound;
  EXPECT_FALSE(cache.load("other"));
}

TEST_F(Cache, KeepsWithinItsLimit) {
  constexpr uint64_t limit = 64 << 10;
  const DiskCache cache(folder, limit);
  for (int key = 0; key < 300; ++key) cache.store(std::to_string(key), std::string(1000, 'x'));
  uint64_t total = 0;
  for (const fs::path &path : files()) total += fs::file_size(path);
  EXPECT_LE(total, limit);
  EXPECT_GT(total, limit / 2);
}

TEST_F(Cache, OutlivesWritersThatAreKilled) {
  const DiskCache cache(folder, 64 << 20);
  const auto valueOf = [](char letter) { return std::string(1 << 18, letter); };
  cache.store("key", valueOf('a'));
  for (int round = 0; round < 20; ++round) {
    std::vector<pid_t> writers;
    for (const char letter : {'a', 'b'}) {
      writers.push_back(fork());
      ASSERT_GE(writers.back(), 0);
      while (!writers.back()) cache.store("key", valueOf(letter));
    }
    usleep(500 + 137 * round);
    for (const pid_t writer : writers) kill(writer, SIGKILL);
    for (const pid_t writer : writers) waitpid(writer, nullptr, 0);
    if (const std::optional<std::string> value = cache.load("key"))
      EXPECT_TRUE(value == valueOf('a') || value == valueOf('b'));
  }
  cache.store("key", "after");
  EXPECT_EQ(cache.load("key"), "after");
}

} // namespace
} // namespace unpoint
