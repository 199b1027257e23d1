#pragma once

#include <llvm/IR/Module.h>

namespace unpoint::front {

/// Adds the functions in `.preinit_array`, `.init_array` and `.ctors` to `llvm.global_ctors`, in the order that an ELF
/// linker and loader give them. Those of `.preinit_array` get the priority -1. Those of `llvm.global_dtors`,
/// `.fini_array` and `.dtors` get a constructor that hands them to `atexit`.
void listConstructorSections(llvm::Module &module);

} // namespace unpoint::front
