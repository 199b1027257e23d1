#pragma once

#include <llvm/IR/Module.h>

namespace unpoint::front {

/// Takes out of one input all that ties it to a processor or a linker, so that any two inputs
/// link and inline into each other. Needs the module's own triple; leaves that and the data layout alone.
void normalize(llvm::Module &module);

/// Whether IR for this triple keeps workgroup memory in this address space.
bool isWorkgroupSpace(const llvm::Triple &triple, unsigned addressSpace);

/// Finishes the linked program: aliases give way to what they stand for, and borrowed definitions become its own.
void adoptGlobals(llvm::Module &module);

} // namespace unpoint::front
