// Small corrections to the IR that Clang emits.
#pragma once

#include <llvm/ADT/SmallPtrSet.h>
#include <llvm/IR/Module.h>

namespace unpoint::front {

/// Clang makes each OpenCL kernel a stub that calls its body. This gives the body the kernel's name and place.
void mergeKernelStubs(llvm::Module &module);

/// The nvptx64 convention copies every class argument bit by bit. This passes those of `classes`, which C++ forbids to
/// copy so, by their address.
void passByAddress(llvm::Module &module, const llvm::SmallPtrSetImpl<llvm::Type *> &classes);

/// Promises that a subscript of a member array stays in that array, as the language does, so that the members after it
/// are known to be safe from it. The last member is left out, since programs allocate more room behind it.
void assumeSubscriptsInRange(llvm::Module &module);

/// Leaves only the names that the user wrote: a local variable's, and the same followed by a dot and perhaps a number
/// for each value that is assigned to it.
void keepUserNames(llvm::Module &module);

} // namespace unpoint::front
