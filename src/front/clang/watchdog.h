// Clang has no bound of its own on how far macros, templates or nesting may grow.
#pragma once

#include <functional>

namespace clang {
class CompilerInstance;
}

namespace unpoint::front {

/// Runs `parse`, which uses the preprocessor and the `Sema` that `compiler` already has. If the source goes past a
/// limit, this throws `PastLimit` through Clang, with the position of the last token that was read.
void parseWithinLimits(clang::CompilerInstance &compiler, const std::function<void()> &parse);

} // namespace unpoint::front
