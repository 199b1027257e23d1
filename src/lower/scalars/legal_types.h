#pragma once

#include "unpoint/features.h"

#include <llvm/IR/Type.h>

namespace unpoint::lower {

constexpr unsigned wordBits = 32;

/// Whether the device computes with integers of this width. One bit counts as a truth value, not as an integer.
inline bool hasIntegers(unsigned width, FeatureSet features) {
  return width == wordBits || (width == 8 && features.has(Feature::Int8)) ||
         (width == 16 && features.has(Feature::Int16)) || (width == 64 && features.has(Feature::Int64));
}

/// Whether this is a type of number that the device does not have.
inline bool isEmulated(const llvm::Type *type, FeatureSet features) {
  if (type->isIntegerTy()) return !type->isIntegerTy(1) && !hasIntegers(type->getIntegerBitWidth(), features);
  // Without an integer of its width, the bits of a half would be out of reach.
  if (type->isHalfTy()) return !features.has(Feature::F16) || !features.has(Feature::Int16);
  if (type->isDoubleTy()) return !features.has(Feature::F64);
  return type->isFloatingPointTy() && !type->isFloatTy();
}

} // namespace unpoint::lower
