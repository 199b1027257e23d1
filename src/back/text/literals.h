// Numbers, as all four languages spell them.
#pragma once

#include "shader/module.h"

#include <cstdint>
#include <span>
#include <string>

namespace unpoint::back::text {

using shader::Scalar;

/// With a `u` suffix: in decimal, or in hexadecimal if it is large.
std::string wordLiteral(uint32_t bits);

/// The value of a float of any width.
double valueOfFloat(Scalar scalar, uint64_t bits);

/// False for NaN and infinity, and for subnormals and negative zero, which a compiler may read as plain zero.
bool hasLiteral(Scalar scalar, uint64_t bits);

/// A decimal, without a suffix, that gives exactly this float whether it is read as a float or through a double.
std::string floatLiteral(uint32_t bits);

/// The shortest such decimal for a double.
std::string doubleLiteral(double value);

bool isAllZeros(std::span<const uint64_t> initializer);

} // namespace unpoint::back::text
