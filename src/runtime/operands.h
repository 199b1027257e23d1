#pragma once

#include "abi/parameters.h"
#include "runtime/loaded_entry.h"
#include "runtime/region_numbers.h"
#include "runtime/value.h"

namespace unpoint::runtime {

/// What kernels have to tell the host.
struct Reports {
  std::optional<Diagnostic> trap; ///< the first
  Printout printed;
  std::optional<Diagnostic> fullHeap;
  std::vector<Diagnostic> warnings; ///< of statics
};

/// What one launch has besides its arguments.
struct Surroundings {
  Grid grid;
  std::shared_ptr<device::Buffer> statics;
  Reports &reports; ///< the queue adds to them as the launch ends, so they must outlive its work
  RegionNumbers *numbers =
      nullptr; ///< without them, pointers are as the reflection describes, and the host writes them
  std::shared_ptr<device::Buffer> heap = nullptr; ///< without it, the launch gets an empty one
};

/// Gives each slot of a kernel or a stage its operand, for one launch.
class Operands {
public:
  /// Throws a `RunError` if the values are not what it was compiled for. All three must outlive this.
  Operands(const std::shared_ptr<const LoadedEntry> &loaded, std::span<const Value> values, const Surroundings &around);
  Operands(const Operands &) = delete;
  Operands &operator=(const Operands &) = delete;

  device::Operand &at(Binding binding);
  /// In the order of the slots.
  std::span<const device::Operand> all() const { return operands; }
  std::span<const uint8_t> pushConstants() const { return std::span(parameters).first(loaded->pushConstantBytes()); }

  /// Makes the members of Metal's argument buffers point to their arguments.
  void writePointees(device::Queue &queue) const;

private:
  bool isBoundBuffer(size_t index) const {
    return entry.arguments[index].kind() == Argument::Kind::Buffer && bindingOf(index);
  }
  const std::optional<Binding> &bindingOf(size_t index) const { return entry.placements[index].binding; }
  bool isWritten(size_t buffer) const { return entry.placements[buffer].buffer().access == Access::ReadWrite; }
  const device::BufferView &viewOf(size_t index) const { return std::get<device::BufferView>(values[index]); }

  void takeArgument(size_t index);
  void takeTexture(size_t index, const std::shared_ptr<device::Image> &image);
  void widen(device::BufferView &bound, const device::BufferView &view, const Argument &argument) const;
  void settleBuffer(size_t index);
  void checkShadow(size_t index, const Shadow &shadow) const;
  void refuseOverlaps(size_t index) const;
  void finishBuffer(size_t index);
  std::span<const uint8_t> listAddresses(size_t count);
  void bindInternal(const InternalBuffer &buffer);

  const std::shared_ptr<const LoadedEntry> &loaded;
  const EntryPoint &entry;
  std::span<const Value> values;
  const Surroundings &around;
  std::vector<ArgumentFacts> facts;
  std::vector<device::Operand> operands;
  Bytes parameters;
  std::vector<uint32_t> regions;   ///< of each argument, if the host numbers them
  std::vector<uint64_t> addresses; ///< by region
};

} // namespace unpoint::runtime
