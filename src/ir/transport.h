// A module as bitcode, on its way to another of LLVM's contexts.
#pragma once

#include <llvm/IR/Module.h>

namespace unpoint::ir {

std::string pack(llvm::Module &module);
/// Gives the module without its flags.
std::unique_ptr<llvm::Module> unpack(llvm::StringRef bitcode, llvm::LLVMContext &context);

} // namespace unpoint::ir
