#include "front/rust/crates.h"

#include "core/stages.h"
#include "front/entries.h"
#include "front/link.h"
#include "front/normalize.h"
#include "front/rust/loops.h"
#include "front/rust/panics.h"
#include "front/rust/signatures.h"
#include "front/rust/statics.h"
#include "ir/calls.h"
#include "ir/library.h"
#include "ir/maths.h"
#include "ir/reachable.h"
#include "ir/source.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringSet.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>
#include <llvm/Transforms/IPO/GlobalDCE.h>

using namespace llvm;

namespace unpoint::front::rust {
namespace {

/// Only entry points, and symbols that another input could name, stay visible.
void internalize(Module &module, const Unit &unit, const Options &options) {
  StringSet<> entries;
  for (const Candidate &candidate : unit.candidates) {
    if (isChosen(candidate, options))
      entries.insert(candidate.kernel.function);
    else if (candidate.marked)
      module.getFunction(candidate.kernel.function)->setLinkage(GlobalValue::InternalLinkage);
  }
  for (GlobalValue &value : module.global_values()) {
    if (value.isDeclaration() || !value.getName().starts_with("_R") || entries.contains(value.getName())) continue;
    // The standard library calls these: the panic handler and the allocator.
    if (!value.getName().contains("___rustc")) value.setLinkage(GlobalValue::InternalLinkage);
  }
}

void removeDeadCode(Module &module) {
  ModuleAnalysisManager none;
  GlobalDCEPass().run(module, none);
}

void linkStandardLibrary(Module &module, const Toolchain &toolchain) {
  for (const StringRef crate : {"alloc", "core"}) {
    const std::string mangled = concat(crate.size(), crate);
    const auto isWanted = [&](const GlobalValue &value) {
      return value.isDeclaration() && value.getName().contains(mangled);
    };
    if (any_of(module.global_values(), isWanted)) ir::linkLibrary(module, concat(toolchain.cache, '/', crate, ".bc"));
  }
}

/// rustc leaves this marker, which does nothing, to be defined when it links a program.
void defineAllocatorMarker(Module &module) {
  for (Function &function : module)
    if (function.isDeclaration() && function.getName().contains("__rust_no_alloc_shim")) {
      IRBuilder<>(BasicBlock::Create(module.getContext(), "", &function)).CreateRetVoid();
      function.setLinkage(GlobalValue::InternalLinkage);
    }
}

/// `core::hint::spin_loop` is one of these hints to the host's processor.
void dropSpinHints(Module &module) {
  for (const StringRef name : {"llvm.x86.sse2.pause", "llvm.aarch64.isb"})
    if (Function *hint = module.getFunction(name))
      for (CallInst *call : ir::callsOf(*hint)) call->eraseFromParent();
}

void specializeConstants(Module &module, const Options &options, Diagnostics &diagnostics) {
  std::map<uint64_t, uint32_t> values;
  for (const auto &[id, value] : options.constants) {
    uint32_t number = 0;
    if (!to_integer(id, number) || !to_integer(value, values[number]))
      diagnostics.usageError(concat("--constant ", id, '=', value, ": expected two unsigned 32-bit integers"));
  }
  Function *constant = module.getFunction("unpoint_constant");
  if (!constant) return;
  for (User *user : make_early_inc_range(constant->users())) {
    auto *call = dyn_cast<CallInst>(user);
    const auto *id = call && call->arg_size() == 2 ? dyn_cast<ConstantInt>(call->getArgOperand(0)) : nullptr;
    if (!id) continue;
    const auto given = values.find(id->getZExtValue());
    if (given == values.end())
      diagnostics.warning(ir::positionOf(call->getDebugLoc()),
                          concat("specialization constant ", id->getZExtValue(),
                                 " is fixed at its default, and a host cannot change it; --constant gives it a value"));
    call->replaceAllUsesWith(given == values.end() ? call->getArgOperand(1)
                                                   : ConstantInt::get(call->getType(), given->second));
    call->eraseFromParent();
  }
}

/// Lets the maths functions be the device's instructions, which need no tables.
void allowApproximation(Module &module) {
  for (CallInst *call : ir::instructionsOf<CallInst>(module))
    if (const Function *callee = call->getCalledFunction();
        callee && isa<FPMathOperator>(call) && ir::mathsFunctionOf(*callee))
      call->setHasApproxFunc(true);
}

/// rustc gives paths relative to its own working folder, which under Cargo is not the user's.
void resolveFileNames(Module &module) {
  SmallString<128> workingFolder;
  std::ignore = sys::fs::current_path(workingFolder); // if that fails, every path becomes absolute
  SmallPtrSet<DIFile *, 16> seen;
  const auto resolve = [&](DIFile *file) {
    if (!file || !seen.insert(file).second || !sys::path::is_relative(file->getFilename())) return;
    SmallString<128> path = file->getDirectory();
    sys::path::append(path, file->getFilename());
    if (file->getDirectory() != workingFolder || ir::isLibraryFile(path))
      file->replaceOperandWith(0, MDString::get(module.getContext(), path));
  };
  for (const Function &function : module)
    for (const Instruction &instruction : instructions(function))
      for (const DILocation *at = instruction.getDebugLoc(); at; at = at->getInlinedAt()) resolve(at->getFile());
}

/// rustc calls its temporaries `_1`, `_2` and so on, and its constants after a hash of their bytes.
void keepUserNames(Module &module) {
  for (GlobalVariable &variable : module.globals())
    if (variable.hasPrivateLinkage() && variable.isConstant()) variable.setName("constants");
  for (Function &function : module)
    for (Instruction &instruction : instructions(function))
      if (const StringRef name = instruction.getName(); name.size() > 1 && name[0] == '_' && isDigit(name[1]))
        instruction.setName("");
}

} // namespace

Unit assemble(std::unique_ptr<Module> root, ArrayRef<std::string> dependencies, const Toolchain &toolchain,
              const Request &request) {
  Unit unit{.module = std::move(root)};
  Module &module = *unit.module;
  FieldMarks marks;
  collectFieldMarks(module, marks);
  std::vector<std::pair<std::string, std::unique_ptr<Module>>> crates;
  for (const std::string &path : dependencies)
    for (std::unique_ptr<Module> &crate : readRlib(path, request.context, request.diagnostics))
      collectFieldMarks(*crates.emplace_back(path, std::move(crate)).second, marks);

  resolveFileNames(module);
  unit.candidates = candidatesOf(module, marks, request.options);
  const bool draws = any_of(unit.candidates, [&](const Candidate &candidate) {
    return isChosen(candidate, request.options) && unpoint::draws(candidate.kernel.interface.stage);
  });
  const bool approximates =
      (draws && isWrittenForRustGpu(module)) || is_contained(request.options.sourceFlags, "-ffast-math");
  normalize(module);
  for (auto &[path, crate] : crates) {
    resolveFileNames(*crate);
    normalize(*crate);
    linkModule(module, std::move(crate), path, request.diagnostics);
  }
  if (request.diagnostics.failed()) return {};

  shareStaticsWithCells(module);
  internalize(module, unit, request.options);
  removeDeadCode(module);
  linkStandardLibrary(module, toolchain);
  defineAllocatorMarker(module);
  dropSpinHints(module);
  specializeConstants(module, request.options, request.diagnostics);
  replacePanics(module);
  removeDeadCode(module);
  if (approximates) allowApproximation(module);
  markOperationsInLoops(module, request.options);
  keepUserNames(module);
  return unit;
}

} // namespace unpoint::front::rust
