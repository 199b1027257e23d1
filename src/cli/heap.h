#pragma once

namespace unpoint::cli {

/// For LLVM to call when it gets no memory. Throws `PastLimit` if it asked for more than the limit on one object, as
/// Clang does for `{[1 << 30] = 1}`, and otherwise `std::bad_alloc`.
[[noreturn]] void throwAllocationFailure();

} // namespace unpoint::cli
