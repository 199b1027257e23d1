// Textures and samplers in LLVM IR.
//
// A front end passes them as pointers to the functions of <unpoint/texture.h>. The lowering turns those calls into
// operations, which hold no pointer: they say in constants which texture and sampler they mean.
#pragma once

#include "core/textures.h"

#include <llvm/IR/IRBuilder.h>

namespace unpoint::ir {

/// A constant `unpoint_sampler`.
llvm::GlobalVariable *defineSampler(llvm::Module &module, const SamplerState &state);

struct TextureOperation {
  Op op;
  uint32_t texture = 0; ///< an index into the entry point's arguments
  uint32_t sampler = 0; ///< likewise; the constant samplers follow the arguments
  uint32_t immediate = 0;
};

/// `result` is a scalar, or a struct of a texel's channels.
llvm::CallInst *callTextureOperation(llvm::IRBuilderBase &builder, const TextureOperation &operation,
                                     llvm::Type *result, llvm::ArrayRef<llvm::Value *> operands);

/// Of a call that `callTextureOperation` made.
TextureOperation textureOperationAt(const llvm::CallInst &call);
llvm::ArrayRef<llvm::Use> textureOperandsAt(const llvm::CallInst &call);

} // namespace unpoint::ir
