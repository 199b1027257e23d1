#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace unpoint {

enum class Op : uint8_t {
#define OPERATION(enumerator, name, shape, effect) enumerator,
#include "core/operations.def"
};

/// The types that an operation takes and gives. Operands share one type; a word is a 32-bit integer.
enum class Shape : uint8_t {
  IntUnary,
  IntBinary,
  IntCompare,
  WordUnary,
  WordBinary,
  BoolUnary,
  BoolBinary,
  FloatUnary,
  FloatBinary,
  FloatTernary,
  FloatCompare,
  Conversion,
  BuiltIn,
  AtomicUpdate,
  Texture, ///< described in the table
  Special, ///< described in the table
};

enum class Effect : uint8_t {
  None,
  Reads,
  Writes,       ///< may also read; is never dropped or reordered
  Converges,    ///< involves the subgroup's active invocations; is never copied, or moved across control flow
  Synchronizes, ///< involves other invocations; is never copied either
  Control,
  Derives, ///< involves the pixels of its quad; stays in its block, but is dropped if nothing uses it
};

struct OpInfo {
  std::string_view name;
  Shape shape;
  Effect effect;
};

const OpInfo &infoOf(Op op);
std::optional<Op> operationNamed(std::string_view name);
/// Whether it takes floats and computes with them, so that a device may flush subnormal ones.
inline bool computesOnFloats(Op op) { return (op >= Op::FAdd && op <= Op::FGe) || op == Op::FResize; }
/// Whether it is arithmetic that a compiler could fuse or reorder.
inline bool rounds(Op op) { return (op >= Op::FAdd && op <= Op::FDiv) || op == Op::Fma || op == Op::MultiplyAdd; }
inline bool isAtomic(Op op) { return op >= Op::AtomicLoad && op <= Op::AtomicCompareExchange; }

} // namespace unpoint
