// What the source says of an entry point. A front end makes it, and no pass changes it.
#pragma once

#include "unpoint/data_type.h"
#include "unpoint/options.h"
#include "unpoint/stages.h"

#include <variant>

namespace unpoint {

/// Those after `Fragment` are Metal's, which `inspect` lists and `compile` refuses.
enum class Stage : uint8_t { Compute, Vertex, Fragment, Mesh, Object, Intersection, Visible, Tile };
std::string_view nameOf(Stage stage);

struct Binding {
  uint32_t set = 0;
  uint32_t binding = 0;

  auto operator<=>(const Binding &) const = default;
};

/// Where in another argument the host writes a pointer.
struct PointerPlace {
  uint32_t argument = 0;
  uint32_t offset = 0;
};

/// What a buffer holds the derivatives of: another buffer, a value or a texture.
struct Shadow {
  uint32_t argument = 0;
  uint32_t derivative = 0; ///< an index into `Specialization::derivatives`
  bool isSeed = false;     ///< the host fills it with the tangents or the weights that the derivative is taken along
  bool isResult = false;   ///< it gets the derivative. That of a buffer which is updated in place is a seed too
};

struct BufferArgument {
  Data element;
  bool isUniform = false;   ///< the source asks for a uniform buffer of one element, not a storage buffer
  bool isConstant = false;  ///< the source's type does not let the kernel write it
  bool isReference = false; ///< to one element
  // With any of these, it is no parameter of the source.
  bool isMappedResult = false;         ///< it gets what a mapped function returns
  std::optional<PointerPlace> pointer; ///< it is what a pointer in an argument buffer points to
  std::optional<Shadow> shadow;
  /// Nor is it with this: the symbol of the global variable that it stands for, which is empty for a spare buffer.
  std::optional<std::string> variable;
};

struct ValueArgument {
  Data value;
};

/// The form of a pointer parameter whose bits the host gives.
inline ValueArgument addressArgument() {
  return {{.type = {.kind = DataType::Kind::Pointer, .size = sizeof(uint64_t)}, .alignment = sizeof(uint64_t)}};
}

struct WorkgroupArgument {
  uint32_t size = 0; ///< in bytes; 0 if the host is to say
};

struct TextureArgument {
  TextureType type;
  bool isFilterable = true; ///< else the source allows formats that a device cannot filter
};

struct SamplerArgument {
  bool hasAnyModes = false;             ///< the host may choose some that a bound sampler cannot have
  std::optional<uint32_t> combinedWith; ///< the texture argument that it forms one object with
};

struct Argument {
  /// In the order of `form`.
  enum class Kind : uint8_t { Buffer, Value, Workgroup, Texture, Sampler };

  std::string name;
  std::string type; ///< as the source spells it
  std::variant<BufferArgument, ValueArgument, WorkgroupArgument, TextureArgument, SamplerArgument> form;
  std::optional<Binding> fixedBinding;

  /// Metal's `[[buffer(n)]]`, `[[threadgroup(n)]]`, `[[texture(n)]]` or `[[sampler(n)]]`.
  std::optional<uint32_t> slot;
  bool isConditional = false; ///< function constants decide whether it exists
  bool isAbsent = false;      ///< they say that it does not. Only `inspect` lists such an argument

  Kind kind() const { return static_cast<Kind>(form.index()); }
  // Each of these needs an argument of its kind.
  const BufferArgument &buffer() const { return std::get<BufferArgument>(form); }
  const WorkgroupArgument &workgroup() const { return std::get<WorkgroupArgument>(form); }
  const TextureArgument &texture() const { return std::get<TextureArgument>(form); }
  const SamplerArgument &sampler() const { return std::get<SamplerArgument>(form); }
  /// Of a value, or of a buffer's element.
  const Data &data() const { return kind() == Kind::Value ? std::get<ValueArgument>(form).value : buffer().element; }

  // These take any.
  bool isUniform() const { return kind() == Kind::Buffer && buffer().isUniform; }
  std::optional<PointerPlace> pointer() const { return kind() == Kind::Buffer ? buffer().pointer : std::nullopt; }
  bool isVariable() const { return kind() == Kind::Buffer && buffer().variable; }
  std::optional<Shadow> shadow() const { return kind() == Kind::Buffer ? buffer().shadow : std::nullopt; }
};

/// A Metal function constant. `--constant` fixes its value when the kernel is compiled.
struct FunctionConstant {
  std::string name;
  std::string type;
  uint32_t index = 0;
  std::optional<std::string> value; ///< as the options spell it; none if it is undefined
};

struct Signature {
  std::string name;
  std::string selector; ///< what `--entry` takes to choose this one, whatever others there are
  Stage stage = Stage::Compute;
  SourcePosition position;
  std::vector<Argument> arguments;
  std::vector<FunctionConstant> constants;
  bool asksForPushConstants = false;

  Size3 workgroupSize = {64, 1, 1};
  uint32_t maxInvocations = 0; ///< in a workgroup, if the source sets a limit
  /// The width of subgroup that the source demands, with lanes in the order of the local index: a power of two up to
  /// 32, or 0 if any will do.
  uint32_t subgroupSize = 0;

  std::vector<StageVariable> inputs; ///< of a vertex or fragment stage
  std::vector<StageVariable> outputs;
  bool testsDepthEarly = false;       ///< the depth and stencil tests run before the fragment stage, whatever it does
  bool pipelineFixesBindings = false; ///< the other stage may have fixed bindings, which cannot be seen from here
};

/// The index of the argument with this name, or at this position.
std::optional<size_t> findArgument(const Signature &signature, std::string_view nameOrPosition);

/// `name`, lengthened until no argument has it.
std::string unusedArgumentName(const Signature &signature, std::string name);

} // namespace unpoint
