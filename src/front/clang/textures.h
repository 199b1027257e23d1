#pragma once

#include "unpoint/interface.h"

#include <clang/AST/Type.h>
#include <llvm/IR/Module.h>

namespace unpoint::front {

/// If a parameter of this type is a texture or a sampler, says so in `argument` and returns true.
bool describeHandle(clang::QualType type, Argument &argument);

/// Makes OpenCL's constant samplers into `unpoint_sampler`s.
void defineOpenClSamplers(llvm::Module &module);

} // namespace unpoint::front
