// Every front end turns its dialect into the same kind of module, so nothing later asks which language it was:
//
// 1. It is valid, not yet optimized, and little-endian with 64-bit pointers. Address spaces carry no meaning.
// 2. It reaches the GPU only through the C symbols of <unpoint/gpu.h> and the functions of ir/operations.h.
// 3. Workgroup variables, and statics that are shared or private by their type, are marked as ir/memory.h says. A
//    workgroup variable that has no initializer in the source starts undefined. Constructors are in
//    `llvm.global_ctors`.
// 4. Line tables give each instruction its source position, where the input has one.
// 5. What cannot be compiled is an undefined function, or a marker from ir/markers.h. Neither is an error yet.
#pragma once

#include "core/diagnostics.h"
#include "unpoint/compiler.h"

#include <llvm/IR/Module.h>

#include <memory>
#include <span>

namespace unpoint::front {

struct Kernel {
  /// Returns nothing, and has one parameter for each argument of the signature. That of a buffer or workgroup argument
  /// is a pointer. That of a value is the value, or a pointer to a copy of it.
  ///
  /// A vertex or fragment stage then has one pointer for each input of the signature, and one for each output. Each
  /// points to that variable's 32-bit lanes, in private memory that is aligned and padded to 16 bytes. Outputs start as
  /// zeros, and count as they stand when the function returns.
  std::string function;
  Signature signature;
};

struct Program {
  std::unique_ptr<llvm::Module> module;
  std::vector<Kernel> kernels; ///< those that the options choose, in source order
  std::vector<std::string> dependencies;
  std::vector<std::string> absentFiles; ///< where a header was looked for in vain
};

/// Reads and links the inputs. The result is of no use if `diagnostics` has failed.
Program load(std::span<const std::string> paths, const Options &options, llvm::LLVMContext &context,
             Diagnostics &diagnostics);

/// The same in two steps. The first fills the result's program and its lists of files, and the second reads no file.
void parse(std::span<const std::string> paths, const SourceOptions &options, Result &result, Diagnostics &diagnostics);
Program load(const ParsedProgram &parsed, const Options &options, llvm::LLVMContext &context, Diagnostics &diagnostics);

} // namespace unpoint::front
