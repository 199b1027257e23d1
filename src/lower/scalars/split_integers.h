#pragma once

#include "unpoint/features.h"

#include <llvm/IR/Module.h>

namespace unpoint::lower {

/// Holds each number of a type that the device lacks as 32-bit limbs, with zeros above its width. Arithmetic on
/// truth values, and the bit intrinsics that the device has for 32 bits only, go through limbs too.
///
/// Needs what `expandInteger` and `expandFloat` leave: an emulated float is only moved and bit-cast, and integers
/// meet only operators, casts, `min`, `max` and bit intrinsics. None that is wider than a limb is divided.
bool splitIntegers(llvm::Module &module, FeatureSet features);

} // namespace unpoint::lower
