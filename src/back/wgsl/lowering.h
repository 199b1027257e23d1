// Rewrites that keep within the least that the WGSL specification asks of an implementation.
#pragma once

#include "shader/module.h"

namespace unpoint::back::wgsl {

/// The members of a struct, and the cases of a switch with its default.
constexpr size_t promisedParts = 1023;

/// A switch with more cases goes on in its default arm.
void splitLargeSwitches(shader::Module &module);

/// A uniform struct with more members becomes an array of vectors, with the same layout.
void turnLargeUniformsIntoArrays(shader::Module &module);

} // namespace unpoint::back::wgsl
