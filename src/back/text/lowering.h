// Rewrites of what several of the languages cannot say. Each language lists those that it needs.
#pragma once

#include "shader/module.h"

namespace unpoint::back::text {

using namespace shader;

/// A signed atomic minimum or maximum becomes a compare-and-exchange loop, since the memory is declared unsigned.
void expandSignedAtomics(Module &module);

/// An atomic load from a read-only buffer becomes a plain one, since atomics need write access.
void relaxReadOnlyAtomics(Module &module);

/// A uniform load becomes a plain one between two barriers.
void expandUniformLoads(Module &module);

/// A variable whose initializer holds a float that has no literal becomes a variable of words.
void storeSpecialFloatsAsWords(Module &module);

/// A constant variable that is a scalar becomes private, so that reading it is no constant expression.
void demoteScalarConstants(Module &module);

/// A large private array that starts as zeros is cleared by a loop, in place of a long initializer.
void clearArraysInLoops(Module &module);

} // namespace unpoint::back::text
