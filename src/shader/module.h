// The shader IR: structured control flow, typed variables, and no pointers.
//
// 1. A value is computed once, where its instruction stands. Later instructions of that block, and of the blocks nested
//    in them, may use it. Constants and parameters stand in no block and may be used anywhere in their function.
// 2. There are no phis. What leaves a block, or goes round a loop, does so in a variable of its function.
// 3. Nothing follows a `break`, `continue` or `return` in its block. The body of a function that has a result ends in
//    a `return`.
// 4. A function calls only functions that come before it in the module, and never an entry point.
// 5. Names are hints, in any bytes and perhaps repeated or empty. Each back end makes them legal.
//
// What each operation means is in core/operations.def.
#pragma once

#include "core/operations.h"
#include "shader/arena.h"
#include "unpoint/interface.h"

#include <map>
#include <string>
#include <vector>

namespace unpoint::shader {

struct Type;
struct Variable;
struct Instruction;
struct Block;
struct Function;
using TypeId = Id<Type>;
using VariableId = Id<Variable>;
using ValueId = Id<Instruction>;
using BlockId = Id<Block>;
using FunctionId = Id<Function>;

enum class Scalar : uint8_t { Bool, U8, U16, U32, U64, F16, F32, F64 };

inline bool isFloat(Scalar scalar) { return scalar >= Scalar::F16; }
inline bool isInteger(Scalar scalar) { return scalar != Scalar::Bool && !isFloat(scalar); }
uint32_t bitsOf(Scalar scalar);
inline uint32_t exponentBitsOf(Scalar scalar) { return scalar == Scalar::F16 ? 5 : scalar == Scalar::F32 ? 8 : 11; }

struct Member {
  std::string name;
  TypeId type;

  auto operator<=>(const Member &) const = default;
};

/// In a buffer, the parts of a type lie back to back. Vectors there have 2 or 4 lanes, and members are 32 bits wide.
struct Type {
  enum class Kind : uint8_t { Scalar, Vector, Array, Struct };

  Kind kind = Kind::Scalar;
  Scalar scalar = Scalar::U32; ///< of a scalar, or of a vector's lanes
  uint32_t count = 0;          ///< a vector's lanes; an array's elements, 0 if the host decides
  TypeId element;              ///< of an array: a scalar or a vector
  std::vector<Member> members; ///< of a struct: scalars

  auto operator<=>(const Type &) const = default;
};

enum class Space : uint8_t {
  Function,     ///< a scalar or array; lasts for one call, and starts undefined
  Private,      ///< a scalar or array; lasts for one invocation
  Constant,     ///< like private, but initialized and never written
  Workgroup,    ///< a scalar or array; starts undefined
  Storage,      ///< an array whose length the host decides
  Uniform,      ///< a struct, or an array of four-lane vectors; never written
  PushConstant, ///< like uniform, without a binding
  Texture,      ///< its type is that of a texel
  Sampler,      ///< its type is `bool` if it compares depths, else `f32`
};

inline bool isInvocationsOwn(Space space) {
  return space == Space::Function || space == Space::Private || space == Space::Constant;
}

struct Variable {
  std::string name;
  TypeId type;
  Space space = Space::Function;
  Binding binding;                   ///< in storage and uniform space
  Access access = Access::ReadWrite; ///< in storage space
  /// Other invocations must see its writes after a barrier or fence. In storage space.
  bool coherent = false;
  /// What is bound is a table of the device addresses of arrays of this type, and a path starts with an index into it.
  /// In storage space.
  bool isTable = false;
  /// The bits of every scalar in order, or empty if it starts undefined. In private and constant space.
  std::vector<uint64_t> initializer;
  TextureType texture; ///< in texture space. It has a kind, and its dimension is not `Buffer`
  FunctionId frame;    ///< of a private array that is declared in this function, and lent to those that it calls
};

/// A place in the user's source; `file` is an index into `Module::files`, and line 0 means unknown.
struct Location {
  uint32_t file = 0;
  uint32_t line = 0;
  uint32_t column = 0;

  bool operator==(const Location &) const = default;
};

struct Instruction {
  Op op = Op::Constant;
  TypeId type; ///< none if it gives no value
  std::vector<ValueId> operands;
  uint64_t immediate = 0;
  VariableId variable;
  FunctionId callee;
  std::vector<BlockId> blocks;
  std::vector<std::vector<uint32_t>> cases; ///< the selector values that lead to each block of a switch
  bool precise = false;                     ///< float arithmetic that must not be contracted or reordered
  bool strict = false; ///< an operation on floats for which infinities, NaNs and the signs of zeros count
  std::string name;
  Location location;
  VariableId sampler;
};

struct Block {
  std::vector<ValueId> instructions;
};

struct Function {
  std::string name;
  std::vector<ValueId> parameters; ///< scalars
  TypeId result;                   ///< none, a scalar or a struct
  std::vector<VariableId> locals;  ///< its variables in function space
  BlockId body;
  Arena<Instruction> values;
  Arena<Block> blocks;
};

/// Entry points share no function and no variable. Each takes no parameter and gives no result.
struct Entry {
  FunctionId function;
  Stage stage = Stage::Compute;
  Size3 workgroupSize = {1, 1, 1};
  std::vector<StageVariable> inputs; ///< each has a location or is a built-in
  std::vector<StageVariable> outputs;
  bool testsDepthEarly = false;
  uint32_t subgroupSize = 0;        ///< the device's, if the code relies on it
  FeatureSet modes;                 ///< the features that ask the device to run it in a certain way
  std::optional<Binding> gridPiece; ///< of the buffer that holds a `GridPiece`, if the host may split the grid
};

struct Module {
  Arena<Variable> variables;
  Arena<Function> functions;
  std::vector<Entry> entries;
  std::vector<std::string> files;

  /// Equal types have equal ids.
  TypeId intern(const Type &type);
  TypeId scalarType(Scalar scalar) { return intern({.kind = Type::Kind::Scalar, .scalar = scalar}); }
  TypeId vectorType(Scalar scalar, uint32_t lanes) {
    return intern({.kind = Type::Kind::Vector, .scalar = scalar, .count = lanes});
  }
  TypeId arrayType(TypeId element, uint32_t count) {
    return intern({.kind = Type::Kind::Array, .count = count, .element = element});
  }
  TypeId structType(std::vector<Member> members) {
    return intern({.kind = Type::Kind::Struct, .members = std::move(members)});
  }
  const Arena<Type> &types() const { return typeArena; }
  const Type &operator[](TypeId id) const { return typeArena[id]; }

private:
  Arena<Type> typeArena;
  std::map<Type, TypeId> typeIds;
};

} // namespace unpoint::shader
