#pragma once

#include "shader/module.h"

namespace unpoint::shader {

/// Guarantees that no `opaque_zero` is left. Each function computes its own at its start, from an input that every
/// stage has. In a kernel that is the workgroup's id, so the zero is uniform.
void defineOpaqueZero(Module &module, Entry &entry);

/// `zero_from` takes these bits of a fourth power, which is 0 or 1 modulo 16. A product with the second number then
/// makes the high bits unknown too.
constexpr uint32_t clearBitsOfFourthPower = 12;
constexpr uint32_t zeroSpreader = 0x9e3779b9;

} // namespace unpoint::shader
