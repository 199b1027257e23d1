// A texture or sampler argument is the address of a global, its *handle*. So it is a region, and the points-to analysis
// follows it like any pointer.
#pragma once

#include "lower/context.h"

namespace unpoint::lower {

/// Applies `--format` and `--sampler`, gives textures and samplers their placements, and says in `addresses`, by the
/// argument's index, what the kernel gets for each. Needs the kernel's values laid out.
void bindHandles(llvm::Module &module, Context &context, std::vector<llvm::Constant *> &addresses);

/// The index of the argument whose handle this is.
std::optional<uint32_t> argumentOfHandle(const llvm::Value &object);

/// Makes ordinary constants of the handles that the program still stores or compares. A sampler that it reads as memory
/// becomes its state in the parameter block. Needs textures lowered, and guarantees that a handle is only an address.
PassFunction retireHandles;

} // namespace unpoint::lower
