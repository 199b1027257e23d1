// The functions of <unpoint/texture.h>.
#pragma once

#include "core/textures.h"
#include "unpoint/interface.h"

#include <llvm/IR/Module.h>

namespace unpoint::lower {

struct Primitive {
  std::optional<Op> op;          ///< none for a question about the format
  ImplicitParameter::Role query; ///< that question
  std::optional<TexelKind> kind; ///< of the texels that it moves, if it says
  /// If not empty, no device is asked: this routine of guest/textures/sampling.c does it, and `op` is the most like it.
  llvm::StringRef routine;

  bool samples() const { return op && takesSampler(*op); }
  bool hasImplicitLevel() const { return op && unpoint::hasImplicitLevel(*op); }
};

/// The positions of their arguments.
enum class Reading : uint8_t { At = 1, Layer, LevelOrTexel };
enum class Sampling : uint8_t { Sampler = 1, At, Layer, Offset, Last, AlongY };

std::optional<Primitive> primitiveOf(const llvm::Function &function);

/// Tells LLVM what it may do with calls of them. Guarantees that only a fragment stage has implicit levels.
void describePrimitives(llvm::Module &module, const Signature &signature);

} // namespace unpoint::lower
