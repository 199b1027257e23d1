// Runs compiled SPIR-V once, on data that the host holds. The Vulkan loader is opened on first use, so compiling needs
// no driver.
#pragma once

#include "unpoint/interface.h"

#include <chrono>
#include <map>
#include <memory>
#include <span>
#include <stdexcept>
#include <string>
#include <vector>

namespace unpoint {

using Bytes = std::vector<uint8_t>;

/// Offsets are signed 32-bit numbers, and sizes are rounded up to whole words.
constexpr size_t maxBufferBytes = (size_t{1} << 31) - 4;

/// No device, a limit that is exceeded, a failing driver or damaged data.
struct RunError : std::runtime_error {
  enum class Cause : uint8_t { Refusal, Misuse, NoDevice, OutOfMemory, Lost, TimedOut, Interrupted };

  explicit RunError(const std::string &message, Cause cause = Cause::Refusal) : runtime_error(message), cause(cause) {}

  Cause cause;
};

struct DeviceInfo {
  /// In order of preference.
  enum class Kind : uint8_t { Discrete, Integrated, Virtual, Other, Software };

  std::string name;
  std::string driver;
  Kind kind = Kind::Other;
  FeatureSet features;       ///< `Fma` only once it is open: Vulkan does not say whether a device fuses
  std::string defect;        ///< why its results cannot be trusted; empty if they can
  uint32_t subgroupSize = 0; ///< the width that `run` can guarantee; 0 if the driver chooses for each shader
  QuirkSet quirks;
};

/// The system's devices, then the software drivers that are installed without being registered with the loader. Those
/// are left out when `VK_DRIVER_FILES` or `VK_ICD_FILENAMES` is set.
std::vector<DeviceInfo> listDevices();

struct Launch {
  Size3 threads = {1, 1, 1}; ///< rounded up to whole workgroups, unless the kernel has an exact grid
  /// One for each argument: a value's bytes, or a buffer's, which the run updates. See `ownerOfBuffer` for aliases.
  std::vector<Bytes> arguments;
  bool timed = false;      ///< runs twice from the same data, so that the time leaves out the driver's warming up
  Size3 globalOffset = {}; ///< for a kernel that was compiled to take one
  /// By the argument's index. A texture's bytes are its texels, without padding, and a sampler's are `SamplerWords`.
  std::map<size_t, TextureLayout> textures;
  uint32_t dimensions = 0; ///< what `get_work_dim` gives; with 0, up to the last that has more than one invocation
};

/// What a kernel printed.
struct Printout {
  std::string text;
  uint32_t lostCalls = 0; ///< those for which the print buffer had no room
};

struct Outcome {
  std::optional<Diagnostic> trap;
  std::optional<double> seconds; ///< of the dispatch alone, if it was timed and the device has a clock
  Printout printed;
  double driverSeconds = 0;           ///< that the driver took to compile it, if it was timed
  std::optional<Diagnostic> fullHeap; ///< a warning, if the heap refused a request
};

/// The first argument that is bound to the same buffer as this one. It holds the data for all of them.
size_t ownerOfBuffer(const EntryPoint &entry, size_t argument);

/// The message for what a status buffer recorded, if anything trapped.
std::optional<Diagnostic> decodeTrap(const EntryPoint &entry, const StatusRecord &record);

/// Formats the records of a print buffer. Throws a `RunError` if they are damaged.
Printout decodePrints(const EntryPoint &entry, std::span<const uint8_t> buffer);

/// For a printout that has lost calls.
Diagnostic warningOfLostCalls(const Printout &printout);

struct Drawing;

namespace device {
class Context;
}

class Device {
public:
  /// `choice` is an index into `listDevices()` or part of a device's or driver's name. Without one, this opens
  /// `$UNPOINT_DEVICE`, or else the most preferred device that has no defect.
  explicit Device(std::string_view choice = {});

  const DeviceInfo &info() const;
  /// A wait that takes longer is an error, after which the device is of no more use. Zero, the default, is no limit.
  void setTimeLimit(std::chrono::milliseconds limit) const;
  /// Whether so many threads take a kernel that was compiled with `Specialization::splitGrid`.
  bool mustSplit(const EntryPoint &entry, const Size3 &threads) const;
  /// Whether a buffer of this size must be one of `Specialization::largeArguments`.
  bool mustBeLarge(const EntryPoint &entry, uint64_t bytes) const;
  Outcome run(std::string_view spirv, const EntryPoint &entry, Launch &launch) const;
  /// <unpoint/draw.h> describes a drawing.
  Outcome draw(Drawing &drawing) const;

private:
  std::shared_ptr<device::Context> context;
};

} // namespace unpoint
