#include "back/hlsl/numbers.h"

#include "back/text/literals.h"

namespace unpoint::back::hlsl {
namespace {

using namespace text;

struct Cast {
  Scalar from, to; ///< a word stands for a pair
  std::string_view name, definition;
};

constexpr Cast casts[] = {
    {Scalar::U32, Scalar::F64, "unpoint_double_of_words",
     "double unpoint_double_of_words(uint2 a) { return asdouble(a.x, a.y); }"},
    {Scalar::U64, Scalar::F64, "unpoint_double_of_bits",
     "double unpoint_double_of_bits(uint64_t a) { return asdouble(uint(a), uint(a >> 32u)); }"},
    {Scalar::F64, Scalar::U32, "unpoint_words_of", R"(uint2 unpoint_words_of(double a) {
  uint low, high;
  asuint(a, low, high);
  return uint2(low, high);
})"},
    {Scalar::F64, Scalar::U64, "unpoint_bits_of", R"(uint64_t unpoint_bits_of(double a) {
  uint low, high;
  asuint(a, low, high);
  return uint64_t(high) << 32u | uint64_t(low);
})"},
};

} // namespace

std::string_view WithWideNumbers::scalarName(Scalar scalar) const {
  return scalar == Scalar::U64 ? "uint64_t" : scalar == Scalar::F64 ? "double" : Language::scalarName(scalar);
}

std::string_view WithWideNumbers::signedName(Scalar scalar) const {
  return scalar == Scalar::U64 ? "int64_t" : Language::signedName(scalar);
}

std::string WithWideNumbers::literal(Scalar scalar, uint64_t bits) const {
  if (bitsOf(scalar) != 64) return Language::literal(scalar, bits);
  if (scalar == Scalar::U64) return concat(bits, "ull");
  if (hasLiteral(scalar, bits)) return concat(doubleLiteral(valueOfFloat(scalar, bits)), 'L');
  return fromWords(scalar, wordLiteral(static_cast<uint32_t>(bits)), bits >> 32);
}

std::string WithWideNumbers::fromWords(Scalar scalar, std::string_view low, uint32_t high) const {
  if (bitsOf(scalar) != 64) return Language::fromWords(scalar, low, high);
  if (scalar == Scalar::F64) return concat("asdouble(", low, ", ", wordLiteral(high), ')');
  return concat("(uint64_t(", low, ") | ", literal(scalar, uint64_t{high} << 32), ')');
}

std::string_view WithWideNumbers::bitcastName(Scalar from, Scalar to) {
  for (const Cast &cast : casts) {
    if (cast.from != from || cast.to != to) continue;
    symbols.define(cast.definition);
    return cast.name;
  }
  return Language::bitcastName(from, to);
}

} // namespace unpoint::back::hlsl
