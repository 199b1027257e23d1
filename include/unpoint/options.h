#pragma once

#include "unpoint/features.h"
#include "unpoint/textures.h"

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace unpoint {

enum class Target : uint8_t { Spirv, Wgsl, Glsl, Hlsl, Msl };

std::string_view nameOf(Target target);
std::optional<Target> targetNamed(std::string_view name);
/// `extension` includes its dot.
std::optional<Target> targetWithExtension(std::string_view extension);

/// `--glsl`: the API that GLSL is written for. `Es300` is also WebGL 2.
enum class GlslDialect : uint8_t { Vulkan, Gl430, Es310, Es300 };

std::string_view nameOf(GlslDialect dialect);
std::optional<GlslDialect> dialectNamed(std::string_view name);

using Size3 = std::array<uint32_t, 3>;

/// Aids for those who work on the compiler. Their output lands in `Result::log`.
struct DebugOptions {
  std::vector<std::string> printAfter; ///< pass names, or `all`
  bool verifyEach = false;
  bool timePasses = false;
};

/// `--differentiate`. The kernel gets one more buffer, a shadow, for each argument that is named here.
struct Derivative {
  enum class Mode : uint8_t { Forward, Reverse };
  Mode mode = Mode::Forward;
  std::vector<std::string> of;  ///< buffers that the kernel writes
  std::vector<std::string> wrt; ///< buffers, values and textures that it reads
  bool isReplay = false;        ///< it runs one launch of several again, as for a tape
};

/// All that parsing depends on.
struct SourceOptions {
  std::vector<std::string> entries;     ///< empty: those that the source marks
  std::vector<std::string> sourceFlags; ///< `-D`, `-I`, `-std=` and the like, spelled as for clang
  std::vector<std::string> rustcFlags;  ///< for every Rust crate
  std::vector<std::string> cargoFlags;  ///< such as `--package` and `--features`
  /// Files that exist only in memory: a path, and the contents. They hide any file at the same path.
  std::vector<std::pair<std::string, std::string>> memoryFiles;
  bool mapsEntries = false;    ///< `--map`: each entry is a function that invocations call on elements of arrays
  bool mayLackEntries = false; ///< `--allow-no-entry`
};

/// One way in which a program's entry points are called. An argument's position does as well as its name.
struct Specialization {
  std::optional<Size3> workgroupSize;
  bool exactGrid = false;    ///< the host gives the grid's size, and the last workgroups may be partial
  bool globalOffset = false; ///< the host gives an offset that is added to global ids
  bool splitGrid = false;    ///< the host may run the grid in several dispatches, and says where each starts

  /// Shared statics and stored pointers pass between launches, of this and other entry points. The layout's `statics`
  /// and the internal buffer of `Regions`, a number for each argument, tell the host how.
  bool isPersistent = false;
  /// For each of the layout's `lastingRegions`, counted from `firstStaticRegion`. If empty, they are 0, 1, 2 and so on.
  std::vector<uint32_t> regionNumbers;
  /// More buffer arguments, after all others, which only the host's pointers lead to.
  uint32_t spareBuffers = 0;
  /// The positions of pointer parameters that are values, which the host sets to any address, rather than buffers.
  std::vector<uint32_t> addressArguments;
  std::optional<uint32_t> dynamicSharedBytes; ///< of CUDA's `extern __shared__` arrays
  /// Unless it is 0, CUDA's shared memory lies in a last buffer argument, which has so many bytes for each workgroup.
  uint32_t spilledSharedBytes = 0;

  std::vector<std::pair<std::string, std::string>> aliasedArguments;
  std::vector<std::string> nullArguments;
  std::vector<std::string> viewArguments;   ///< `--view`: the host gives the offset in its buffer at which each points
  std::vector<std::string> largeArguments;  ///< `--large`: these may be longer than a binding, and than 2 GiB
  std::vector<std::string> bufferArguments; ///< `--buffer`: Metal's constant references that are not to become values
  std::vector<std::string> sameArguments;   ///< `--same`: a mapped function's values that stay values
  std::vector<std::string> broadcastArguments; ///< `--broadcast`: its arrays that lack some of the result's axes
  std::vector<std::pair<std::string, uint32_t>> workgroupArgumentBytes;
  std::vector<std::pair<std::string, TexelFormat>> textureFormats; ///< `--format`
  std::vector<std::pair<std::string, SamplerState>> samplerStates; ///< `--sampler`: these arguments become constants

  std::vector<std::pair<std::string, std::string>> constants; ///< `--constant`: a specialization constant and its value
  std::vector<std::pair<std::string, uint32_t>> varyingLocations; ///< `--varying`: a varying's name and its location
  std::vector<Derivative> derivatives; ///< each is taken of the kernel that the one before gives
};

/// `--f32`: how closely arithmetic on floats follows a CPU's.
enum class FloatPrecision : uint8_t {
  Auto,   ///< quotients and roots are rounded as the language says; subnormals are kept if the program names one
  Device, ///< the device's operations, as they are
  Exact,  ///< bit for bit, in software if need be
};

struct LoweringOptions {
  bool optimize = true;
  bool optimizeSize = false; ///< `-Os`
  bool recordTraps = true;
  bool checkBounds = false;
  bool demoteDoubles = false;   ///< compute doubles in single precision
  bool roundsQuotients = false; ///< divisions and square roots of floats are rounded correctly in OpenCL C too
  bool pushConstants = false;   ///< values of up to 128 bytes in all are push constants, where the target has them
  bool flipY = false;           ///< vertex stages negate y, for a Vulkan host whose viewport has a positive height
  FloatPrecision floats = FloatPrecision::Auto;

  /// Of a program with more branches, most is interpreted. Nothing means a number that suits any driver.
  std::optional<uint32_t> maxBranches;
  /// If an entry point would bind more storage buffers, some of its arguments share one.
  std::optional<uint32_t> maxBuffers;
  uint32_t maxRecursion = 64;
  uint32_t dynamicStackBytes = 4096;    ///< for each invocation, to hold variable-length arrays and what `alloca` gives
  uint32_t tapeBytes = 16384;           ///< for each invocation, where reverse mode cannot bound what it records
  uint32_t tapeBufferBytes = 32U << 20; ///< for all invocations that run at once, when their own tapes are full
  uint32_t heapBytes = 8U << 20;        ///< for all that a program allocates
  uint32_t printBufferBytes = 1U << 20; ///< room for what `printf` records in one dispatch
};

struct TargetOptions {
  Target language = Target::Spirv;
  GlslDialect dialect = GlslDialect::Vulkan; ///< only GLSL has another
  FeatureSet features;
  QuirkSet quirks = knownQuirks; ///< those that the code may meet
  uint32_t subgroupSize = 0;     ///< the device's subgroups have exactly this many lanes, and are full. 0: not known
  /// Our own runtime runs the code, on the device that these describe. So its quirks are certain, and the host gives
  /// each buffer's length: no binding can be empty, and one may be longer than its argument.
  bool isDeviceAtHand = false;
  bool sourceLines = false; ///< `-g`: the output refers to source lines
};

/// Each layer of the compiler gets only its own part.
struct Options {
  SourceOptions source;
  Specialization specialization;
  LoweringOptions lowering;
  TargetOptions target;
  DebugOptions debug;

  uint32_t jobs = 1;      ///< threads that lower entry points at once; 0 is one for each processor
  bool freeMemory = true; ///< a program that exits after one request saves time by leaving that to the system
};

} // namespace unpoint
