#pragma once

#include "lower/context.h"
#include "lower/textures/primitives.h"

#include <llvm/IR/Constants.h>
#include <llvm/IR/Instructions.h>

namespace unpoint::lower {

/// With neither member, only the bytes behind the pointer say what the sampler does.
struct KnownSampler {
  std::optional<uint32_t> argument; ///< the host binds it
  std::optional<SamplerState> state;
};

/// A call of a primitive that reaches one texture and one sampler.
struct TextureAccess {
  llvm::CallInst *call;
  Primitive primitive;
  uint32_t texture; ///< the argument's index
  KnownSampler sampler;

  llvm::Value *operand(auto position) const { return call->getArgOperand(static_cast<unsigned>(position)); }
  /// Whether it takes a bias, and that is a constant zero.
  bool hasNoBias() const {
    const auto *bias =
        primitive.op == Op::SampleBias ? llvm::dyn_cast<llvm::Constant>(operand(Sampling::Last)) : nullptr;
    return bias && bias->isZeroValue();
  }
};

/// Whether a primitive that says it moves `asked` suits a texture that holds `held`.
inline bool suits(std::optional<TexelKind> asked, std::optional<TexelKind> held) {
  return !asked || !held || asked == held || (asked == TexelKind::Float && held == TexelKind::Depth);
}

/// Finds the calls of primitives. One that may reach several textures or samplers becomes a choice among copies of it,
/// and one that can reach no texture of a suitable type becomes an error.
std::vector<TextureAccess> resolveTextureAccesses(llvm::Module &module, Context &context);

} // namespace unpoint::lower
