#include "back/text/literals.h"

#include "core/text.h"

#include <algorithm>
#include <array>
#include <bit>
#include <charconv>
#include <cmath>
#include <limits>

namespace unpoint::back::text {
namespace {

template <class... Arguments> std::string toChars(Arguments... arguments) {
  std::array<char, 32> buffer{};
  return {buffer.data(), std::to_chars(buffer.data(), buffer.data() + buffer.size(), arguments...).ptr};
}

std::string withPoint(const std::string &decimal) {
  return decimal.find_first_of(".e") == std::string::npos ? decimal + ".0" : decimal;
}

} // namespace

std::string wordLiteral(uint32_t bits) {
  const bool readsWellInDecimal = bits < 0xffff || bits % 1000 == 0;
  return readsWellInDecimal ? concat(bits, 'u') : concat("0x", toChars(bits, 16), 'u');
}

double valueOfFloat(Scalar scalar, uint64_t bits) {
  if (scalar == Scalar::F64) return std::bit_cast<double>(bits);
  if (scalar == Scalar::F32) return std::bit_cast<float>(static_cast<uint32_t>(bits));
  return static_cast<double>(std::bit_cast<_Float16>(static_cast<uint16_t>(bits)));
}

bool hasLiteral(Scalar scalar, uint64_t bits) {
  if (!isFloat(scalar) || bits == 0) return true;
  const double least = scalar == Scalar::F64 ? 0x1p-1022 : scalar == Scalar::F32 ? 0x1p-126 : 0x1p-14;
  const double value = valueOfFloat(scalar, bits);
  return std::isfinite(value) && std::abs(value) >= least;
}

std::string floatLiteral(uint32_t bits) {
  const auto value = std::bit_cast<float>(bits);
  std::string text = toChars(value);
  double reread = 0;
  std::from_chars(text.data(), text.data() + text.size(), reread);
  const bool inRange = std::abs(reread) <= std::numeric_limits<float>::max() &&
                       (value == 0 || std::abs(reread) >= std::numeric_limits<float>::min());
  return inRange && static_cast<float>(reread) == value ? withPoint(text) : doubleLiteral(value);
}

std::string doubleLiteral(double value) { return withPoint(toChars(value)); }

bool isAllZeros(std::span<const uint64_t> initializer) {
  return std::ranges::all_of(initializer, [](uint64_t bits) { return bits == 0; });
}

} // namespace unpoint::back::text
