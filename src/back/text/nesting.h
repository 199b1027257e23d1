#pragma once

#include "shader/module.h"

namespace unpoint::back::text {

using namespace shader;

/// WGSL allows statements 127 deep, and Dawn counts two for each `if` or loop and three for a `switch`.
/// The compilers of the other languages allow more.
constexpr uint32_t deepestNesting = 120;

/// How deep a function's statements nest, by that count.
uint32_t nestingOf(const Function &function);

/// Turns branches that nest too deeply into a flat run of `if`s, each guarded by a flag.
///
/// Guarantees: the function nests no deeper than `deepestNesting`, unless its loops alone do.
void limitNesting(Module &module, Function &function);

} // namespace unpoint::back::text
