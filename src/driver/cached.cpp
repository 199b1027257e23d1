// Results in the disk cache. The key is the request and the compiler. The files that parsing reads are known only
// afterwards, so its entry lists their digests, and serves while they all match and no missing header has appeared.
#include "abi/records.h"
#include "core/memory_files.h"
#include "core/resources.h"
#include "system/disk_cache.h"

#include <llvm/ADT/STLExtras.h>

#include <chrono>
#include <sys/stat.h>

namespace unpoint {
namespace {

namespace fs = std::filesystem;
using Clock = std::chrono::system_clock;
using Paths = std::span<const std::string>;

/// Of its content or its name. Unlike the time of writing, no program can set this.
std::optional<Clock::time_point> lastChangeOf(const fs::path &path) {
  struct stat status{};
  if (stat(path.c_str(), &status) != 0) return std::nullopt;
  return Clock::from_time_t(status.st_ctim.tv_sec) + std::chrono::nanoseconds(status.st_ctim.tv_nsec);
}

/// The program and the libraries that it links into kernels, which no result lists. A library of many files counts
/// as its folder, which changes whenever one of them is replaced.
std::string identityOfCompiler() {
  std::vector<fs::path> parts = {"/proc/self/exe"};
  std::error_code ignored;
  llvm::append_range(parts, fs::directory_iterator(resourcePath("lib"), ignored));
  std::ranges::sort(parts);
  encoding::Encoder identity;
  for (const fs::path &part : parts)
    identity(part.native(), fs::file_size(part, ignored), lastChangeOf(part).value_or(Clock::time_point()));
  return identity.bytes;
}

/// rustc, build scripts and macros read what they like.
bool dependsOnlyOnFiles(Paths paths) {
  const auto isRust = [](llvm::StringRef path) {
    return path.ends_with_insensitive(".rs") || path.ends_with_insensitive(".toml");
  };
  return llvm::none_of(paths, isRust);
}

bool readsClock(llvm::StringRef source) {
  return source.contains("__DATE__") || source.contains("__TIME__") || source.contains("__TIMESTAMP__");
}

/// None if a file cannot be read again, or does not decide the result.
std::optional<std::vector<Digest>> digestsOf(const Result &result, const SourceOptions &options) {
  std::vector<Digest> digests;
  for (const std::string &path : result.dependencies) {
    const std::string *inMemory = findMemoryFile(options, path);
    const std::optional<std::string> content = inMemory ? *inMemory : contentOf(path);
    if (!content || readsClock(*content)) return std::nullopt;
    digests.push_back(digestOf(*content));
  }
  return digests;
}

/// A file that changed while it was being compiled would lend its new digest to a result of its old content.
bool mayHaveChangedSince(Clock::time_point start, const std::string &path) {
  using namespace std::chrono_literals;
  const std::optional<Clock::time_point> change = lastChangeOf(path);
  // Stamps lag by a tick of the kernel's clock, and some file systems keep only whole seconds, or even ones.
  return !change || *change + (change->time_since_epoch() % 1s == 0s ? 2000ms : 20ms) >= start;
}

/// Clang searches a folder once even if two options name it, so what a link leads to can matter though nothing was read
/// through it.
std::vector<std::string> foldersNamedBy(std::span<const std::string> flags) {
  std::vector<std::string> folders;
  std::error_code ignored;
  for (llvm::StringRef flag : flags) {
    flag.consume_front("-I");
    folders.push_back(fs::canonical(flag.str(), ignored));
  }
  return folders;
}

std::string keyOf(const std::string &kind, const auto &...request) {
  static const std::string compiler = identityOfCompiler();
  return encoding::encode(kind, compiler, request...);
}

Result throughCache(Result (*work)(const ParsedProgram &, const Options &), const std::string &kind,
                    const ParsedProgram &program, const Options &options) {
  const DiskCache cache = DiskCache::fromEnvironment();
  const DebugOptions &debug = options.debug;
  if (!cache.isOn() || !debug.printAfter.empty() || debug.timePasses || debug.verifyEach) return work(program, options);
  const std::string key = keyOf(kind, digestOf(encoding::encode(program, options)));
  if (const std::optional<std::string> entry = cache.load(key)) return encoding::Decoder{*entry}.next<Result>();
  Result result = work(program, options);
  // An input that could not be stored has been parsed again, and its headers are not in the key.
  const auto isInput = [&](const std::string &path) {
    return std::ranges::count(program.inputs, path, &ParsedProgram::Input::path) > 0;
  };
  if (result.status == Status::Done && llvm::all_of(result.dependencies, isInput))
    cache.store(key, encoding::encode(result));
  return result;
}

} // namespace

Result parseCached(Paths paths, const SourceOptions &options) {
  const DiskCache cache = DiskCache::fromEnvironment();
  if (!cache.isOn() || !dependsOnlyOnFiles(paths) || llvm::any_of(options.sourceFlags, readsClock))
    return parse(paths, options);

  std::error_code ignored;
  const std::string key = keyOf("parse", fs::current_path(ignored).native(), std::vector(paths.begin(), paths.end()),
                                options, foldersNamedBy(options.sourceFlags));
  if (const std::optional<std::string> entry = cache.load(key)) {
    encoding::Decoder decoder{*entry};
    auto result = decoder.next<Result>();
    const auto hasAppeared = [&](const std::string &path) { return fs::exists(path, ignored); };
    if (decoder.next<std::vector<Digest>>() == digestsOf(result, options) &&
        llvm::none_of(result.absentFiles, hasAppeared))
      return result;
  }

  const Clock::time_point start = Clock::now();
  Result result = parse(paths, options);
  if (result.status != Status::Done) return result;
  const std::optional<std::vector<Digest>> digests = digestsOf(result, options);
  const auto isInDoubt = [&](const std::string &path) {
    return !findMemoryFile(options, path) && mayHaveChangedSince(start, path);
  };
  if (digests && llvm::none_of(result.dependencies, isInDoubt)) cache.store(key, encoding::encode(result, *digests));
  return result;
}

Result compileCached(const ParsedProgram &program, const Options &options) {
  return throughCache(compile, "compile", program, options);
}
Result inspectCached(const ParsedProgram &program, const Options &options) {
  return throughCache(inspect, "inspect", program, options);
}

} // namespace unpoint
