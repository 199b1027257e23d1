#pragma once

#include <llvm/IR/Module.h>

namespace unpoint::front::cuda {

inline constexpr uint32_t warpSize = 32;

/// The metadata of a kernel or a variable that no other file can name, whatever its linkage says for the host's sake.
inline constexpr llvm::StringLiteral fileLocalKey = "unpoint.file_local";

/// Makes what Clang gives for the device's side of CUDA into a module as front.h describes it. Every kernel can then be
/// an entry point, and a `__constant__` variable with no value is the host's to give.
void adoptDeviceCode(llvm::Module &module, llvm::function_ref<bool(llvm::StringRef symbol)> isFileLocal);

/// Whether it is a `__device__` or `__constant__` variable that may change.
bool isDeviceVariable(const llvm::GlobalVariable &variable);

void markAsHostVariable(llvm::GlobalVariable &variable);

} // namespace unpoint::front::cuda
