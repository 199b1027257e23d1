#include "front/cuda/device_code.h"

#include "front/cuda/ptx.h"
#include "front/host_variables.h"
#include "ir/in_step.h"
#include "ir/reachable.h"
#include "ir/source.h"

#include <llvm/IR/Constants.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Operator.h>

using namespace llvm;

namespace unpoint::front::cuda {
namespace {

constexpr unsigned globalSpace = 1, constantSpace = 4;

void allowApproximations(Function &function) {
  function.setSection("");
  for (Instruction &instruction : instructions(function)) {
    if (!isa<FPMathOperator>(instruction)) continue;
    instruction.setHasApproxFunc(true);
    instruction.setHasAllowReciprocal(true);
  }
}

} // namespace

bool isDeviceVariable(const GlobalVariable &variable) {
  // Clang calls every `__constant__` variable a constant, and says in this way that the host may write it.
  return is_contained({globalSpace, constantSpace}, variable.getAddressSpace()) && variable.hasInitializer() &&
         (!variable.isConstant() || variable.isExternallyInitialized());
}

void markAsHostVariable(GlobalVariable &variable) {
  const std::string name = ir::displayName(variable);
  variable.addAttribute(hostVariableMark, name.substr(name.rfind(':') + 1));
}

void adoptDeviceCode(Module &module, function_ref<bool(StringRef symbol)> isFileLocal) {
  LLVMContext &llvm = module.getContext();
  for (GlobalObject &object : module.global_objects())
    if (!object.isDeclaration() && isFileLocal(object.getName()))
      object.setMetadata(fileLocalKey, MDNode::get(llvm, {}));
  for (Function &function : module)
    if (function.getSection() == "unpoint_rough") allowApproximations(function);
  // Code from before Volta passes values among a warp's lanes in this way, with no barrier.
  for (StoreInst *store : ir::instructionsOf<StoreInst>(module))
    if (store->isVolatile()) store->setMetadata(ir::inStepKey, MDNode::get(llvm, {}));
  expandPtx(module);

  for (Function &kernel : module) {
    if (kernel.getCallingConv() != CallingConv::PTX_Kernel || kernel.isDeclaration()) continue;
    if (kernel.isDiscardableIfUnused())
      kernel.setLinkage(kernel.hasLocalLinkage() ? GlobalValue::ExternalLinkage : GlobalValue::WeakODRLinkage);
    kernel.setMetadata("intel_reqd_sub_group_size",
                       MDNode::get(llvm, ConstantAsMetadata::get(ConstantInt::get(Type::getInt32Ty(llvm), warpSize))));
  }
  for (GlobalVariable &variable : make_filter_range(module.globals(), isDeviceVariable))
    if (variable.getAddressSpace() == constantSpace && variable.isExternallyInitialized() &&
        variable.getInitializer()->isNullValue())
      markAsHostVariable(variable);
}

} // namespace unpoint::front::cuda
