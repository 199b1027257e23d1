#include "front/rust/crates.h"

#include "core/resources.h"
#include "front/entries.h"
#include "front/link.h"
#include "front/normalize.h"
#include "front/rust/libm.h"
#include "front/rust/loops.h"
#include "front/rust/panics.h"
#include "front/rust/signatures.h"
#include "front/rust/standard_library.h"
#include "front/rust/statics.h"
#include "front/rust/textures.h"
#include "ir/calls.h"
#include "ir/markers.h"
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
void internalize(Module &module, const Unit &unit, const SourceOptions &options) {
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

/// `core::hint::spin_loop` is one of these hints to the host's processor.
void dropSpinHints(Module &module) {
  for (const StringRef name : {"llvm.x86.sse2.pause", "llvm.aarch64.isb"})
    if (Function *hint = module.getFunction(name))
      for (CallInst *call : ir::callsOf(*hint)) call->eraseFromParent();
}

/// A crate that has C or assembly for some processors mostly chooses at run time, and then never calls it. Another
/// input may define these too.
void trapInMachineCode(Module &module, const std::string &rlib) {
  for (const std::string &symbol : machineCodeIn(rlib)) {
    Function *function = module.getFunction(symbol);
    if (!function || !function->isDeclaration()) continue;
    function->setLinkage(GlobalValue::WeakAnyLinkage);
    IRBuilder<> builder(BasicBlock::Create(module.getContext(), "", function));
    ir::markTrap(builder,
                 ir::escapeTrapMessage(concat(
                     '\'', symbol, "' is machine code from a crate's build script; add its source to the command")));
    builder.CreateUnreachable();
  }
}

/// Where the installed copy of one of our crates has this file, so that it counts as a library's wherever a package
/// takes the crate from. Empty for any other code.
std::string installedPathOf(const DILocation &location) {
  constexpr std::pair<StringLiteral, StringLiteral> crates[] = {{"unpoint", "unpoint/src/"},
                                                                {"spirv_std", "spirv-std/src/"}};
  const StringRef path = location.getFilename();
  for (const auto &[name, folder] : crates)
    if (const size_t start = path.rfind(folder);
        start != StringRef::npos && crateOf(*location.getScope()->getSubprogram()) == name)
      return resourcePath(concat("rust/", path.substr(start)));
  return {};
}

/// rustc gives paths relative to its own working folder, which under Cargo is not the user's.
void resolveFileNames(Module &module) {
  SmallString<128> workingFolder;
  std::ignore = sys::fs::current_path(workingFolder); // if that fails, every path becomes absolute
  SmallPtrSet<DIFile *, 16> seen;
  const auto resolve = [&](const DILocation &location) {
    DIFile *file = location.getFile();
    if (!file || !seen.insert(file).second) return;
    if (const std::string installed = installedPathOf(location); !installed.empty())
      return file->replaceOperandWith(0, MDString::get(module.getContext(), installed));
    if (!sys::path::is_relative(file->getFilename())) return;
    SmallString<128> path = file->getDirectory();
    sys::path::append(path, file->getFilename());
    if (file->getDirectory() != workingFolder || ir::isLibraryFile(path))
      file->replaceOperandWith(0, MDString::get(module.getContext(), path));
  };
  for (const Function &function : module)
    for (const Instruction &instruction : instructions(function))
      for (const DILocation *at = instruction.getDebugLoc(); at; at = at->getInlinedAt()) resolve(*at);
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
              const Request &request, GlamVectors vectors) {
  Unit unit{.module = std::move(root)};
  Module &module = *unit.module;
  FieldMarks marks;
  collectFieldMarks(module, marks);
  std::vector<std::pair<std::string, std::unique_ptr<Module>>> crates;
  for (const std::string &path : dependencies)
    for (std::unique_ptr<Module> &crate : readRlib(path, request.context, request.diagnostics))
      collectFieldMarks(*crates.emplace_back(path, std::move(crate)).second, marks);

  resolveFileNames(module);
  unit.candidates = candidatesOf(module, marks, vectors, request.options, request.diagnostics);
  unit.dialect = isWrittenForRustGpu(module) ? Unit::Dialect::RustGpu : Unit::Dialect::Rust;
  normalize(module);
  for (auto &[path, crate] : crates) {
    resolveFileNames(*crate);
    normalize(*crate);
    linkModule(module, std::move(crate), path, request.diagnostics);
  }
  if (request.diagnostics.failed()) return {};

  for (const std::string &path : dependencies) trapInMachineCode(module, path);
  if (unit.dialect == Unit::Dialect::RustGpu) replaceLibmCrate(module);
  shareStaticsWithCells(module);
  internalize(module, unit, request.options);
  removeDeadCode(module);
  expandFieldCopies(module, vectors);
  linkStandardLibrary(module, toolchain);
  dropSpinHints(module);
  replacePanics(module);
  removeDeadCode(module);
  leaveDepthsOpen(unit);
  markOperationsInLoops(module, request.options);
  keepUserNames(module);
  return unit;
}

} // namespace unpoint::front::rust
