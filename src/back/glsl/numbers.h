// Numbers of other widths than 32 bits, and what a shader must say to have them and their modes.
#pragma once

#include "shader/module.h"

namespace unpoint::back::glsl {

struct NumberSpelling {
  shader::Scalar scalar;
  std::string_view name, signedName;
  std::string_view fromBits, toBits; ///< between a float and the integer of its width
};

/// Null for `bool` and for 32 bits.
const NumberSpelling *spellingOf(shader::Scalar scalar);

/// The lines of `#extension` for the types that the entry point uses.
std::string numberExtensions(FeatureSet used);
/// The declarations that ask for its float modes, which GLSL has only in SPIR-V's terms.
std::string floatModes(FeatureSet used);

/// `%` is undefined for negative operands. Guarantees that only words have a signed remainder.
void expandRemainders(shader::Module &module);

} // namespace unpoint::back::glsl
