#include "front/normalize.h"

#include "core/text.h"
#include "front/constructors.h"
#include "front/indirect_results.h"
#include "ir/calls.h"
#include "ir/library.h"
#include "ir/markers.h"
#include "ir/memory.h"
#include "ir/quotients.h"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>

using namespace llvm;

namespace unpoint::front {
namespace {

void dropModuleBaggage(Module &module) {
  for (const StringRef name : {"llvm.used", "llvm.compiler.used", "llvm.global.annotations"})
    if (GlobalVariable *list = module.getNamedGlobal(name)) list->eraseFromParent();
  for (GlobalVariable &variable : make_early_inc_range(module.globals())) {
    variable.removeDeadConstantUsers();
    if (variable.getSection() == "llvm.metadata" && variable.use_empty()) variable.eraseFromParent();
  }
  module.setModuleInlineAsm("");
  if (NamedMDNode *flags = module.getModuleFlagsMetadata()) flags->eraseFromParent();
  module.addModuleFlag(Module::Warning, "Debug Info Version", DEBUG_METADATA_VERSION);
}

void normalizeFunction(Function &function, const Triple &triple) {
  ir::dropTargetAttributes(function);
  for (Instruction &instruction : make_early_inc_range(instructions(function))) {
    instruction.dropDbgRecords();
    // OpenCL C allows what Vulkan does. Unlike metadata, a flag outlasts optimization.
    if (const auto *operation = dyn_cast<FPMathOperator>(&instruction);
        operation && operation->getFPAccuracy() >= 2.5F && ir::dividesOrTakesRoot(instruction))
      instruction.setHasApproxFunc(true);
    // Clang 22 forgets to narrow a `_Bool` that it stores into a lane of a vector.
    if (isa<InsertElementInst>(instruction) && instruction.getType()->isIntOrIntVectorTy(1))
      instruction.setOperand(
          1, IRBuilder<>(&instruction).CreateTrunc(instruction.getOperand(1), instruction.getType()->getScalarType()));
    if (isa<VAStartInst>(instruction) && !triple.isNVPTX())
      ir::replaceWithUnsupported(instruction,
                                 {concat("a variadic function that was compiled for ", triple.getArchName().str()),
                                  "pass its source instead, or compile it with --target=nvptx64"});
  }
}

void refuseWhatIsLacking(Module &module) {
  for (Function &function : module)
    if (StringRef what = GlobalValue::dropLLVMManglingEscape(function.getName()); what.consume_front(lackingPrefix))
      for (CallInst *call : ir::callsOf(function))
        ir::replaceWithUnsupported(*call, {"Unpoint does not have " + what.str()});
}

/// That of OpenCL's `global`.
bool isGlobalSpace(const Triple &triple, unsigned addressSpace) {
  return addressSpace == 1 && (triple.isNVPTX() || triple.isSPIROrSPIRV());
}

} // namespace

void normalize(Module &module) {
  const Triple &triple = module.getTargetTriple();
  listConstructorSections(module);
  dropModuleBaggage(module);
  refuseWhatIsLacking(module);
  // IR that another Clang wrote has the same faults, and must follow the same convention as source code.
  if (triple.isNVPTX()) returnByAddress(module);
  for (Function &function : module) normalizeFunction(function, triple);
  for (GlobalVariable &variable : module.globals()) {
    if (isWorkgroupSpace(triple, variable.getAddressSpace())) variable.setSection(".workgroup");
    if (isGlobalSpace(triple, variable.getAddressSpace())) ir::setSharing(variable, ir::Sharing::Dispatch);
  }
}

bool isWorkgroupSpace(const Triple &triple, unsigned addressSpace) {
  return addressSpace == 3 && (triple.isNVPTX() || triple.isSPIROrSPIRV());
}

void adoptGlobals(Module &module) {
  for (GlobalAlias &alias : module.aliases()) alias.replaceAllUsesWith(alias.getAliasee());
  while (!module.alias_empty()) module.alias_begin()->eraseFromParent();
  for (GlobalObject &object : module.global_objects())
    if (object.hasAvailableExternallyLinkage()) object.setLinkage(GlobalValue::InternalLinkage);
}

} // namespace unpoint::front
