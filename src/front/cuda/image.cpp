#include "front/cuda/image.h"

#include "core/text.h"
#include "front/cuda/device_code.h"
#include "front/host_variables.h"
#include "front/normalize.h"
#include "ir/reachable.h"
#include "ir/transport.h"

#include <llvm/Support/xxhash.h>

using namespace llvm;

namespace unpoint::front::cuda {
namespace {

/// Only the runtime knows where another variable is, so an address cannot be copied from a table.
void storeConstant(IRBuilder<> &builder, Constant &value, Value *to) {
  Module &module = *builder.GetInsertBlock()->getModule();
  Type *type = value.getType();
  if (value.isNullValue() || isa<UndefValue>(value)) return;
  if (!type->isAggregateType()) {
    builder.CreateAlignedStore(&value, to, Align(1));
  } else if (value.needsRelocation()) {
    for (const unsigned index : seq(value.getNumOperands()))
      storeConstant(builder, *value.getAggregateElement(index), builder.CreateConstInBoundsGEP2_32(type, to, 0, index));
  } else {
    auto *table = new GlobalVariable(module, type, true, GlobalValue::InternalLinkage, &value, "initial");
    builder.CreateMemCpy(to, {}, table, {}, module.getDataLayout().getTypeAllocSize(type));
  }
}

/// Returns the symbol of the kernel, if it needs one.
std::string moveInitializerToKernel(GlobalVariable &variable) {
  Constant *initializer = variable.getInitializer();
  if (initializer->isNullValue() || isa<UndefValue>(initializer)) return "";
  IRBuilder<> builder(variable.getContext());
  Function *kernel = Function::Create(FunctionType::get(builder.getVoidTy(), false), GlobalValue::WeakODRLinkage,
                                      "unpoint_initialize." + variable.getName(), variable.getParent());
  kernel->setCallingConv(CallingConv::PTX_Kernel);
  builder.SetInsertPoint(BasicBlock::Create(variable.getContext(), "", kernel));
  storeConstant(builder, *initializer, &variable);
  builder.CreateRetVoid();
  variable.setInitializer(Constant::getNullValue(variable.getValueType()));
  return kernel->getName().str();
}

uint32_t sharedBytesOf(const Function &kernel) {
  ir::GlobalSet reached;
  ir::addReachable(kernel, reached);
  uint64_t bytes = 0;
  for (const GlobalValue *global : reached)
    if (!global->isDeclaration() && isWorkgroupSpace(kernel.getParent()->getTargetTriple(), global->getAddressSpace()))
      bytes += kernel.getDataLayout().getTypeAllocSize(global->getValueType());
  return bytes;
}

} // namespace

void fillImage(CudaImage &image, Module &module) {
  const bool isRelocatable = image.kind == CudaImage::relocatable;
  const std::string suffix =
      isRelocatable ? concat('.', xxh3_64bits(module.getSourceFileName() + ir::pack(module))) : "";
  const auto keepApart = [&](GlobalObject &object) {
    if (isRelocatable && (object.hasLocalLinkage() || object.getMetadata(fileLocalKey))) {
      object.setComdat(nullptr);
      object.setName(object.getName() + suffix);
    }
    return object.getName().str();
  };
  for (Function &kernel : module) {
    if (kernel.getCallingConv() != CallingConv::PTX_Kernel || kernel.isDeclaration()) continue;
    image.kernels.push_back({kernel.getName().str(), keepApart(kernel), sharedBytesOf(kernel),
                             static_cast<uint32_t>(kernel.getFnAttributeAsParsedInteger("nvvm.maxntid"))});
    kernel.addFnAttr(callsForeignMark);
  }
  for (GlobalVariable *variable : to_vector(make_pointer_range(module.globals()))) {
    if (!isDeviceVariable(*variable)) continue;
    markAsHostVariable(*variable);
    // An image outlives this build.
    variable->setAttributes(variable->getAttributes().removeAttribute(module.getContext(), hostVariableTypeMark));
    variable->setConstant(false);
    image.variables.push_back({variable->getName().str(), keepApart(*variable),
                               module.getDataLayout().getTypeAllocSize(variable->getValueType()),
                               variable->getSection() == "unpoint_managed", moveInitializerToKernel(*variable)});
  }
  image.bitcode = ir::pack(module);
}

std::vector<std::string> doubtfulKernels(const CudaImage &image, const Module &module) {
  const auto isDoubtful = [](const GlobalValue *global) {
    const auto *function = dyn_cast<Function>(global);
    return function && function->isDeclaration() &&
           (function->getName().contains(lackingPrefix) || function->getName().starts_with("_Z"));
  };
  std::vector<std::string> symbols;
  for (const CudaImage::Kernel &kernel : image.kernels) {
    ir::GlobalSet reached;
    ir::addReachable(*module.getFunction(kernel.symbol), reached);
    if (any_of(reached, isDoubtful)) symbols.push_back(kernel.symbol);
  }
  return symbols;
}

} // namespace unpoint::front::cuda
