#pragma once

#include "runtime/kernel.h"
#include "runtime/statics.h"

#include <shared_mutex>

namespace unpoint::runtime {

/// Kernels on one device, each compiled when a launch first needs it in that form. Any number of threads may use it.
class Program {
public:
  /// Gives the SPIR-V and the interface of one entry point under more options, or throws.
  using Compile = std::function<std::pair<std::string, EntryPoint>(const Signature &signature,
                                                                   std::span<const std::string> options)>;

  /// One of its signatures, and the options that specialize it.
  using Key = std::pair<const Signature *, std::vector<std::string>>;

  /// A kernel that fits a launch, and the buffer for its shared statics.
  struct Variant {
    Kernel kernel;
    std::shared_ptr<device::Buffer> statics;
  };

  Program(std::shared_ptr<device::Context> context, std::shared_ptr<RegionNumbers> numbers,
          std::vector<Signature> entries, Compile compile);

  std::span<const Signature> entries() const { return signatures; }
  /// Throws a `RunError` that lists the kernels, if none has this name.
  const Signature &signatureOf(std::string_view name) const;
  /// `signature` is this program's, and there is a value for each of its arguments.
  const Variant &variantFor(const Signature &signature, std::span<const Value> values, const Grid &grid,
                            const std::optional<Size3> &workgroupSize);
  const Variant &variantFor(Key key);
  void launch(const Variant &variant, device::Queue &queue, std::span<const Value> values, const Grid &grid,
              Reports &reports);

private:
  const Variant *find(const Key &key);
  std::vector<uint32_t> numbersOf(std::span<const std::string> regions);
  Kernel compileWithNumbers(Key key);

  std::shared_ptr<device::Context> context;
  std::shared_ptr<RegionNumbers> numbers;
  std::vector<Signature> signatures;
  Compile compile;
  std::mutex compiling; ///< so that two threads do not both compile one variant. Launches of others go on meanwhile
  std::map<std::string, uint32_t> regionNumbers; ///< of statics, constants and functions, by name; while `compiling`
  std::vector<std::shared_ptr<const RegionNumbers::Range>> ranges; ///< which hold those numbers
  std::shared_mutex listing;
  std::map<Key, Variant> variants;
  std::mutex usingStatics;
  Statics statics;
  std::shared_ptr<device::Buffer> heap; ///< of all its kernels; while `usingStatics`
};

} // namespace unpoint::runtime
