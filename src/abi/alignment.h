#pragma once

#include <cstdint>

namespace unpoint {

constexpr uint64_t quotientUp(uint64_t number, uint64_t divisor) { return number / divisor + (number % divisor != 0); }
constexpr uint64_t alignUp(uint64_t number, uint64_t alignment) { return quotientUp(number, alignment) * alignment; }

} // namespace unpoint
