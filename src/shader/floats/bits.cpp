#include "shader/floats/bits.h"

namespace unpoint::shader {
namespace {

constexpr uint32_t halfBits = 16;

struct Words {
  ValueId high;
  ValueId low; ///< of a double
};

Words wordsOf(Builder &builder, ValueId number) {
  const Scalar scalar = builder.scalarOf(number);
  // No compiler may see a NaN or an infinity as a float, not even on its way to an integer.
  if (const Instruction &source = builder.function.values[number]; source.op == Op::Constant) {
    const uint64_t bits = source.immediate << (64 - bitsOf(scalar));
    return {builder.word(static_cast<uint32_t>(bits >> 32)),
            scalar == Scalar::F64 ? builder.word(static_cast<uint32_t>(bits)) : ValueId()};
  }
  if (scalar == Scalar::F32) return {builder.convert(Op::Bitcast, Scalar::U32, number)};
  if (scalar == Scalar::F16) {
    const ValueId word = builder.convert(Op::UResize, Scalar::U32, builder.convert(Op::Bitcast, Scalar::U16, number));
    return {builder.compute(Op::Shl, {word, builder.word(halfBits)})};
  }
  const ValueId pair = builder.add(Op::Bitcast, builder.module.vectorType(Scalar::U32, 2), {number});
  const ValueId low = builder.compute(Op::Extract, {pair}, 0);
  return {builder.compute(Op::Extract, {pair}, 1), low};
}

ValueId fromWords(Builder &builder, Scalar scalar, Words words) {
  ValueId bits = words.high;
  if (scalar == Scalar::F16)
    bits = builder.convert(Op::UResize, Scalar::U16, builder.compute(Op::LShr, {bits, builder.word(halfBits)}));
  if (scalar == Scalar::F64)
    bits = builder.add(Op::Construct, builder.module.vectorType(Scalar::U32, 2), {words.low, words.high});
  return builder.convert(Op::Bitcast, scalar, bits);
}

} // namespace

ValueId changeHighWord(Builder &builder, ValueId number, Op op, ValueId operand) {
  Words words = wordsOf(builder, number);
  words.high = builder.compute(op, {words.high, operand});
  return fromWords(builder, builder.scalarOf(number), words);
}

ValueId magnitudeOf(Builder &builder, ValueId number) {
  const Words words = wordsOf(builder, number);
  const ValueId high = builder.compute(Op::Shl, {words.high, builder.word(1)});
  return words.low ? builder.compute(Op::Or, {high, builder.compute(Op::UMin, {words.low, builder.word(1)})}) : high;
}

uint32_t magnitudeOfInfinity(Scalar scalar) { return ~0U << (32 - exponentBitsOf(scalar)); }

// By adding, since two exclusive ors would cancel, and an inclusive one would leave the set bits known.
ValueId conceal(Builder &builder, ValueId number) {
  const Scalar scalar = builder.scalarOf(number);
  ValueId zero = builder.compute(Op::OpaqueZero, {});
  if (scalar == Scalar::F32 && builder.function.values[number].op != Op::Constant)
    return builder.compute(Op::Conceal, {number, zero});
  if (isFloat(scalar)) return changeHighWord(builder, number, Op::Add, zero);
  if (scalar != Scalar::U32) zero = builder.convert(Op::UResize, scalar, zero);
  return builder.compute(Op::Add, {number, zero});
}

} // namespace unpoint::shader
