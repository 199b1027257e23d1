// What the parts that deal with SIMD groups share.
#pragma once

#include <llvm/IR/IRBuilder.h>

namespace unpoint::front::air {

inline constexpr uint32_t simdWidth = 32;

/// This thread's index in its SIMD group.
llvm::Value *simdLane(llvm::IRBuilderBase &builder);

/// Makes the lanes of the SIMD group wait for each other, and see each other's writes.
llvm::Value *synchronizeLanes(llvm::IRBuilderBase &builder);

} // namespace unpoint::front::air
