// How a host calls a compiled entry point. The reflection JSON is this, written out.
#pragma once

#include "unpoint/diagnostic.h"
#include "unpoint/features.h"
#include "unpoint/options.h"
#include "unpoint/stages.h"

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace unpoint {

/// Those after `Fragment` are Metal's, which `inspect` lists and `compile` refuses.
enum class Stage : uint8_t { Compute, Vertex, Fragment, Mesh, Object, Intersection, Visible, Tile };
std::string_view nameOf(Stage stage);
enum class Access : uint8_t { Read, ReadWrite };

struct Binding {
  uint32_t set = 0;
  uint32_t binding = 0;

  auto operator<=>(const Binding &) const = default;
};

/// One number inside a value, so that a host can write it from text.
struct Field {
  enum class Kind : uint8_t { Bool, Signed, Unsigned, Float };
  Kind kind = Kind::Unsigned;
  uint32_t size = 4;
  uint32_t offset = 0;
};

/// Where in another argument the host writes a pointer.
struct PointerPlace {
  uint32_t argument = 0;
  uint32_t offset = 0;
};

/// What a buffer holds the derivatives of.
struct Shadow {
  uint32_t argument = 0;
  uint32_t derivative = 0; ///< an index into `Options::derivatives`
  bool isSeed = false;     ///< the host fills it with the tangents or the weights that the derivative is taken along
  bool isResult = false;   ///< it gets the derivative. That of a buffer which is updated in place is a seed too
};

struct Argument {
  enum class Kind : uint8_t { Buffer, Value, Workgroup, Texture, Sampler };

  std::string name;
  Kind kind = Kind::Buffer;
  std::string type; ///< as the source spells it
  /// A value's numbers in order. For a buffer, those of one element, if the source says.
  std::vector<Field> fields;
  /// In bytes: a value's size, a buffer element's (0 if unknown), or all of a workgroup argument.
  uint32_t size = 0;
  uint32_t alignment = 1;

  uint32_t offset = 0;            ///< of a value, in the parameter block
  std::optional<Binding> binding; ///< of a buffer; none if it is null. Aliased buffers share one.
  bool isUniform = false;         ///< the source asks for a uniform buffer of `size` bytes, not a storage buffer
  Access access = Access::Read;
  uint32_t region = 0; ///< the high word of a pointer into this buffer

  TextureType texture; ///< as the source declares it, with its kind and format once they are settled
  Dimension boundDimension = Dimension::D2; ///< of the texture that the host binds, where a target lacks the source's
  /// The device may filter this texture. A front end clears it if the source allows formats that cannot be filtered,
  /// and the lowering if nothing filters it.
  bool isFiltered = true;
  SamplerKind samplerKind = SamplerKind::Filtering;
  /// This sampler has no binding: the host writes its state into the parameter block, and the shader does its work.
  bool isEmulated = false;

  /// Metal's `[[buffer(n)]]`, `[[threadgroup(n)]]`, `[[texture(n)]]` or `[[sampler(n)]]`.
  std::optional<uint32_t> slot;
  /// This buffer is no parameter of the source: it is what a pointer in an argument buffer points to.
  std::optional<PointerPlace> pointer;
  bool isConditional = false; ///< function constants decide whether it exists
  bool isAbsent = false;      ///< they say that it does not. Only `inspect` lists such an argument

  std::optional<Shadow> shadow; ///< this buffer is no parameter of the source

  /// Of a sampler: the texture argument that it forms one object with. Where the target has combined image samplers,
  /// the two share a binding.
  std::optional<uint32_t> combinedWith;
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
    ByteOffset
  };
  Role role = Role::ByteLength;
  uint32_t argument = 0; ///< whose byte length, offset, state, channels or texels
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
  enum class Role : uint8_t { Status, Constants, Print, Statics, Grid };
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
  uint32_t site;        ///< 0 if nothing trapped, else 1 + an index into `EntryPoint::traps`
  uint32_t globalId[3]; ///< of the invocation
  uint32_t values[12];  ///< what the message's placeholders stand for, two words each, low word first
};

/// A place where the kernel can trap.
struct TrapSite {
  /// Each `{u}`, `{i}`, `{d}` and `{f}` stands for the next recorded value: a 64-bit unsigned or signed integer, a
  /// double, or a float in its low word. `{{` is a brace.
  std::string message;
  SourcePosition position;

  auto operator<=>(const TrapSite &) const = default;
};

/// The first 32-bit words of the print buffer. Records follow: 1 + an index into `EntryPoint::prints`, then the values.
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

/// A WebGPU limit that the host must raise above its default when it requests the device.
struct RequiredLimit {
  std::string name; ///< as in `GPUSupportedLimits`
  uint64_t value = 0;
};

/// A Metal function constant. `--constant` fixes its value when the kernel is compiled.
struct FunctionConstant {
  std::string name;
  std::string type;
  uint32_t index = 0;
  std::optional<std::string> value; ///< as the options spell it; none if it is undefined
};

struct EntryPoint {
  std::string name;
  std::string symbol; ///< its name in the output
  Stage stage = Stage::Compute;
  SourcePosition position;
  Size3 workgroupSize = {64, 1, 1};
  FeatureSet features; ///< those really used
  std::vector<Argument> arguments;
  std::optional<ParameterBlock> parameters;
  std::vector<InternalBuffer> internal;
  std::vector<TrapSite> traps;
  std::vector<RequiredLimit> requiredLimits;
  /// The width of subgroup that the source demands, with lanes in the order of the local index: a power of two up to
  /// 32, or 0 if any will do.
  uint32_t subgroupSize = 0;
  uint32_t deviceSubgroupSize = 0; ///< what the code relies on the device's own subgroups to have; 0 if nothing
  std::vector<PrintSite> prints;
  std::vector<ConstantSampler> samplers;
  std::vector<FunctionConstant> constants;
  uint32_t maxInvocations = 0; ///< in a workgroup, if the source sets a limit
  uint32_t tapeBytes = 0;      ///< of private memory, in which each invocation records what reverse mode needs

  std::vector<StageVariable> inputs; ///< of a vertex or fragment stage
  std::vector<StageVariable> outputs;
  bool testsDepthEarly = false; ///< the depth and stencil tests run before the fragment stage, whatever it does
  bool flipsY = false;          ///< the vertex stage negates the y of its position
};

/// The index of the argument with this name, or at this position.
std::optional<size_t> findArgument(const EntryPoint &entry, std::string_view nameOrPosition);

} // namespace unpoint
