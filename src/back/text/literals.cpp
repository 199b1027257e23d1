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

} // namespace

std::string wordLiteral(uint32_t bits) {
  const bool readsWellInDecimal = bits < 0xffff || bits % 1000 == 0;
  return readsWellInDecimal ? concat(bits, 'u') : concat("0x", toChars(bits, 16), 'u');
}

bool hasFloatLiteral(uint64_t bits) {
  return bits == 0 || std::isnormal(std::bit_cast<float>(static_cast<uint32_t>(bits)));
}

std::string floatLiteral(uint32_t bits) {
  const auto value = std::bit_cast<float>(bits);
  std::string text = toChars(value);
  double reread = 0;
  std::from_chars(text.data(), text.data() + text.size(), reread);
  const bool inRange = std::abs(reread) <= std::numeric_limits<float>::max() &&
                       (value == 0 || std::abs(reread) >= std::numeric_limits<float>::min());
  if (!inRange || static_cast<float>(reread) != value) text = toChars(static_cast<double>(value));
  if (text.find_first_of(".e") == std::string::npos) text += ".0";
  return text;
}

bool isAllZeros(std::span<const uint64_t> initializer) {
  return std::ranges::all_of(initializer, [](uint64_t bits) { return bits == 0; });
}

} // namespace unpoint::back::text
