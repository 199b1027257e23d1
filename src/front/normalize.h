#pragma once

#include <llvm/IR/Module.h>

namespace unpoint::front {

/// A call of a function whose symbol starts so is an error, and the rest says what is lacking. Unlike a marker, it can
/// be stored as bitcode, or declared in a header.
inline constexpr llvm::StringLiteral lackingPrefix = "unpoint lacks ";

/// Takes out of one input all that ties it to a processor or a linker, so that any two inputs
/// link and inline into each other. Needs the module's own triple; leaves that and the data layout alone.
void normalize(llvm::Module &module);

/// Whether IR for this triple keeps workgroup memory in this address space.
bool isWorkgroupSpace(const llvm::Triple &triple, unsigned addressSpace);

/// Finishes the linked program: aliases give way to what they stand for, and borrowed definitions become its own.
void adoptGlobals(llvm::Module &module);

} // namespace unpoint::front
