#pragma once

#include <llvm/IR/Module.h>

namespace unpoint::lower {

/// Properties of a module that one pass establishes and later ones rely on, as a set of bits. Once established, each
/// holds to the end of the pipeline.
using Forms = unsigned;
namespace form {
constexpr Forms plainControl = 1U << 0;       ///< no unwinding, computed `goto` or inline assembly
constexpr Forms directCalls = 1U << 1;        ///< and no function has its address taken
constexpr Forms noAssumptions = 1U << 2;      ///< no defined function has `byval` or says what memory it touches
constexpr Forms fixedAllocas = 1U << 3;       ///< of constant size, in the first block
constexpr Forms noMemoryIntrinsics = 1U << 4; ///< no `memcpy`, `memmove` or `memset`
constexpr Forms wordAtomics = 1U << 5;        ///< no `fence`, and atomic updates only of i32, i64 and float
constexpr Forms noRecursion = 1U << 6;
constexpr Forms flat = 1U << 7;       ///< arrays are no values, and vectors only go to and from memory
constexpr Forms noPointers = 1U << 8; ///< but for variables, as the first argument of an operation
constexpr Forms noTraps = 1U << 9;
constexpr Forms reducible = 1U << 10;
} // namespace form

/// Says how the module fails to have these forms, or nothing if it has them.
std::string checkForms(llvm::Module &module, Forms forms);

} // namespace unpoint::lower
