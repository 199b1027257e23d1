// What the compiler decides of an entry point: where its arguments go, and what it adds to them.
#pragma once

#include "unpoint/signature.h"

namespace unpoint {

enum class Access : uint8_t { Read, ReadWrite };

/// The high words of addresses that may pass between launches. They lie above all that an entry point gives out by
/// itself, and leave an address within 48 bits.
constexpr uint32_t firstStaticRegion = 0x5000; ///< for statics, constants and functions
constexpr uint32_t firstBufferRegion = 0x6000;
constexpr uint32_t endOfBufferRegions = 0x10000;

/// A large buffer is reached through the device addresses of its pieces.
constexpr uint64_t bytesInPiece = uint64_t{1} << 30;
constexpr uint32_t piecesOfLargeBuffer = 128;
constexpr uint64_t maxLargeBufferBytes = piecesOfLargeBuffer * bytesInPiece;

struct BufferPlacement {
  std::optional<uint32_t> owner; ///< the first argument that is the same buffer, or in the same pack; none if null
  Access access = Access::Read;
  uint32_t region = 0;                ///< the high word of a pointer into it
  std::optional<uint32_t> firstPiece; ///< if it is large: where its pieces start in the table of addresses
  std::optional<uint32_t> packIndex;  ///< if it is packed: its place in the list that its binding starts with
};

struct ValuePlacement {
  uint32_t offset = 0; ///< in the parameter block
};

struct WorkgroupPlacement {
  uint32_t size = 0;
};

struct TexturePlacement {
  TextureType type; ///< with its kind and format settled, and no more use than the code makes of it
  Dimension boundDimension = Dimension::D2; ///< of the texture that the host binds, where a target lacks the source's
  bool isFiltered = false;                  ///< by the device
};

struct SamplerPlacement {
  SamplerKind kind = SamplerKind::Filtering;
  /// It has no binding: the host writes its state into the parameter block, and the shader does its work.
  bool isEmulated = false;
  /// The texture argument that it forms one object with. Where the target has combined image samplers, the two share a
  /// binding.
  std::optional<uint32_t> combinedWith;
};

/// Where one argument goes.
struct Placement {
  /// Of the argument's kind.
  std::variant<BufferPlacement, ValuePlacement, WorkgroupPlacement, TexturePlacement, SamplerPlacement> form;
  /// Of a texture, a buffer that is not null, or a sampler that the host binds. Aliased buffers share one.
  std::optional<Binding> binding;

  // Each of these needs an argument of its kind.
  BufferPlacement &buffer() { return std::get<BufferPlacement>(form); }
  const BufferPlacement &buffer() const { return std::get<BufferPlacement>(form); }
  const ValuePlacement &value() const { return std::get<ValuePlacement>(form); }
  const WorkgroupPlacement &workgroup() const { return std::get<WorkgroupPlacement>(form); }
  TexturePlacement &texture() { return std::get<TexturePlacement>(form); }
  const TexturePlacement &texture() const { return std::get<TexturePlacement>(form); }
  SamplerPlacement &sampler() { return std::get<SamplerPlacement>(form); }
  const SamplerPlacement &sampler() const { return std::get<SamplerPlacement>(form); }
};

/// Something that the host writes into the parameter block because the target cannot find it out.
struct ImplicitParameter {
  enum class Role : uint8_t {
    ByteLength,
    NumGroups,
    GridSize,
    GlobalOffset,
    SamplerState,
    ChannelOrder,
    ChannelType,
    TexelCount,
    Dimensions,
    ByteOffset,
    IndexBases,
    LargeByteLength,
    LevelCount
  };
  Role role = Role::ByteLength;
  uint32_t argument = 0; ///< whose byte length, offset, state, channels, texels or levels
  uint32_t offset = 0;
  uint32_t size = 4;
};

struct ParameterBlock {
  enum class Kind : uint8_t { Uniform, Storage, PushConstant };
  Kind kind = Kind::Uniform;
  Binding binding;
  uint32_t size = 0;
  std::vector<ImplicitParameter> implicit;
};

/// A storage buffer that the compiler added. The host fills it with `init`, then zeros.
struct InternalBuffer {
  enum class Role : uint8_t { Status, Constants, Print, Statics, Grid, Regions, Addresses, Locks, Tape, Heap };
  Role role = Role::Status;
  Binding binding;
  uint32_t size = 0;
  Access access = Access::Read;
  std::vector<uint8_t> init;
};

/// What the host writes into the grid buffer for each dispatch of a split grid.
struct GridPiece {
  Size3 firstGroup;
  Size3 groupCount; ///< of the whole grid
};

/// A sampler whose state the source fixes. The host creates and binds it.
struct ConstantSampler {
  Binding binding;
  SamplerState state;
};

/// The 32-bit words of the status buffer. The first invocation to trap fills them.
struct StatusRecord {
  uint32_t site;        ///< 0 if nothing trapped, else 1 + an index into `Layout::traps`
  uint32_t globalId[3]; ///< of the invocation
  uint32_t values[12];  ///< what the message's placeholders stand for, two words each, low word first
};

/// A place where the kernel can trap.
struct TrapSite {
  /// Each `{u}`, `{i}`, `{d}` and `{f}` stands for the next recorded value: a 64-bit unsigned or signed integer, a
  /// double, or a float in its low word. `{{` is a brace.
  std::string message;
  SourcePosition position;
  std::string quote; ///< of that line, for the C library, if the source is only in memory

  auto operator<=>(const TrapSite &) const = default;
};

/// The first 32-bit words of the print buffer. Records follow: 1 + an index into `Layout::prints`, then the values.
struct PrintHeader {
  uint32_t words; ///< that the records asked for, which may be more than there are
  uint32_t lost;  ///< records that did not fit
};

/// One value of a print record. It is padded to whole words.
struct PrintedValue {
  /// A string is its length in one word, then its bytes.
  enum class Kind : uint8_t { Integer, Float, String };
  Kind kind = Kind::Integer;
  uint32_t size = 4;  ///< of one lane, in bytes
  uint32_t lanes = 1; ///< more than one for a vector

  auto operator<=>(const PrintedValue &) const = default;
};

/// A call of `printf` or its kin.
struct PrintSite {
  std::optional<std::string> format; ///< none if it is not constant: then it is the first value
  std::vector<PrintedValue> values;

  auto operator<=>(const PrintSite &) const = default;
};

/// A limit that the device must have above WebGPU's default, or above what OpenGL guarantees.
struct RequiredLimit {
  std::string name; ///< as in `GPUSupportedLimits`, or as OpenGL's constant without `GL_`
  uint64_t value = 0;
};

/// Where an OpenGL host binds a resource. OpenGL numbers each kind apart, and has a sampler only beside a texture.
struct BindingPoint {
  enum class Kind : uint8_t { UniformBuffer, StorageBuffer, Texture, Image };
  Kind kind = Kind::UniformBuffer;
  uint32_t index = 0; ///< of the binding point or unit
  std::string name;   ///< of the block or uniform in the shader
  Binding resource;
  std::optional<Binding> sampler;
  std::optional<TexelFormat> bufferFormat; ///< the resource is a buffer, which the host copies into such a texture
};
/// The width of such a texture: the most that OpenGL ES 3.0 guarantees.
constexpr uint32_t texelsInBufferRow = 2048;

struct StaticVariable {
  enum class Use : uint8_t { Shared, OwnCopyWritten, OwnCopyRead };
  std::string symbol;
  std::string name; ///< for messages
  Use use = Use::Shared;
  uint32_t offset = 0; ///< of a shared one, in the statics buffer
  uint32_t size = 0;
};

struct Layout {
  std::string symbol;  ///< its name in the output
  FeatureSet features; ///< those really used
  std::vector<RequiredLimit> requiredLimits;

  std::vector<Placement> placements; ///< one for each argument
  std::optional<ParameterBlock> parameters;
  std::vector<InternalBuffer> internal;
  std::vector<ConstantSampler> samplers;
  std::optional<std::vector<BindingPoint>> bindingPoints; ///< only for OpenGL
  std::vector<TrapSite> traps;
  std::vector<PrintSite> prints;
  uint32_t tapeBytes = 0; ///< of private memory, in which each invocation records what reverse mode needs

  // Only if the specialization `isPersistent`.
  std::vector<StaticVariable> statics;
  std::vector<std::string> lastingRegions; ///< the statics, constants and functions whose addresses may pass, in order

  uint32_t subgroupSize = 0;       ///< of the kernel's subgroups; 0 if it uses none, or the device decides
  uint32_t deviceSubgroupSize = 0; ///< what the code relies on the device's own subgroups to have; 0 if nothing

  /// Of a vertex or fragment stage: those that the shader has, with a variable for each location.
  std::vector<StageVariable> inputs;
  std::vector<StageVariable> outputs;
  bool flipsY = false; ///< the vertex stage negates the y of its position
};

} // namespace unpoint
