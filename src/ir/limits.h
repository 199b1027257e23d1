#pragma once

namespace unpoint::ir {

/// A function with more ways out than this has one `return` in the shader.
constexpr unsigned maxEarlyReturns = 16;

} // namespace unpoint::ir
