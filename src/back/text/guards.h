// Integer operations made free of undefined behaviour, in the C++ that HLSL and MSL share.
#pragma once

#include "back/text/spelling.h"

namespace unpoint::back::text {

constexpr NamedOperation guardedUnsignedDivide = {
    .op = Op::UDiv,
    .name = "unpoint_divide_unsigned",
    .definition = "uint unpoint_divide_unsigned(uint a, uint b) { return a / (b == 0u ? 1u : b); }",
    .guardsDivisor = true};

constexpr NamedOperation guardedUnsignedRemainder = {
    .op = Op::URem,
    .name = "unpoint_remainder_unsigned",
    .definition = "uint unpoint_remainder_unsigned(uint a, uint b) { return a % (b == 0u ? 1u : b); }",
    .guardsDivisor = true};

constexpr NamedOperation guardedSignedDivide = {.op = Op::SDiv,
                                                .name = "unpoint_divide",
                                                .definition = R"(int unpoint_divide(int a, int b) {
  bool overflows = uint(a) == 0x80000000u && b == -1;
  return a / (b == 0 || overflows ? 1 : b);
})",
                                                .guardsDivisor = true};

/// Not with `%`, on whose result for negative operands compilers disagree.
constexpr NamedOperation guardedSignedRemainder = {Op::SRem, "unpoint_remainder",
                                                   R"(int unpoint_remainder(int a, int b) {
  int divisor = b == 0 || b == -1 ? 1 : b;
  return a - a / divisor * divisor;
})"};

constexpr NamedOperation wrappingAbs = {Op::SAbs, "unpoint_abs",
                                        "int unpoint_abs(int a) { return a < 0 ? int(0u - uint(a)) : a; }"};

} // namespace unpoint::back::text
