#include "front/clang/tidy.h"

#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>

using namespace llvm;

namespace unpoint::front {
namespace {

template <class Holder> void dropByValue(Holder &holder, const SmallPtrSetImpl<Type *> &classes) {
  for (unsigned index = 0; index < holder.arg_size(); ++index)
    if (classes.contains(holder.getParamByValType(index))) holder.removeParamAttr(index, Attribute::ByVal);
}

/// The variable that a stack slot holds, if any. Clang's own slots have a dot or a dash in their names, with few
/// exceptions.
StringRef variableIn(const AllocaInst &slot) {
  const auto [name, suffix] = slot.getName().split('.');
  const bool isOwn = name.starts_with("__") || name.contains('-') ||
                     is_contained({"retval", "coerce", "saved_stack", "vla", "nrvo"}, name.rtrim("0123456789"));
  return !isOwn && (suffix.empty() || suffix.starts_with("addr")) ? name : "";
}

/// The length of the array that `step` subscripts, if that is a member of a struct and not its last; else 0.
uint64_t lengthOfInnerMember(const GetElementPtrInst &step) {
  const auto *array = dyn_cast<ArrayType>(step.getSourceElementType());
  const auto *member = dyn_cast<GetElementPtrInst>(step.getPointerOperand());
  if (!array || !member || step.getNumIndices() != 2 || member->getNumIndices() != 2 ||
      !member->hasAllConstantIndices() || member->getResultElementType() != array)
    return 0;
  const auto *record = dyn_cast<StructType>(member->getSourceElementType());
  if (!record) return 0;
  // Clang spells the padding at the end as bytes.
  const auto isData = [](const Type *type) {
    return !(type->isArrayTy() ? type->getArrayElementType() : type)->isIntegerTy(8);
  };
  const uint64_t position = cast<ConstantInt>(member->getOperand(2))->getZExtValue();
  return any_of(record->elements().drop_front(position + 1), isData) ? array->getNumElements() : 0;
}

} // namespace

void mergeKernelStubs(Module &module) {
  for (Function &body : make_early_inc_range(module)) {
    StringRef name = body.getName();
    if (!name.consume_front("__clang_ocl_kern_imp_")) continue;
    Function *stub = module.getFunction(name);
    if (!stub || stub->getFunctionType() != body.getFunctionType()) continue;
    body.replaceAllUsesWith(stub);
    if (!body.isDeclaration()) {
      stub->deleteBody();
      stub->setAttributes(body.getAttributes());
      stub->removeFnAttr(Attribute::AlwaysInline);
      stub->splice(stub->end(), &body);
      for (auto [from, to] : zip(body.args(), stub->args())) from.replaceAllUsesWith(&to);
      stub->setSubprogram(body.getSubprogram());
      if (DISubprogram *source = stub->getSubprogram()) source->replaceLinkageName(nullptr);
    }
    body.eraseFromParent();
  }
}

void passByAddress(Module &module, const SmallPtrSetImpl<Type *> &classes) {
  for (Function &function : module) {
    // A host does copy the arguments of a kernel bit by bit.
    if (function.getCallingConv() != CallingConv::PTX_Kernel) dropByValue(function, classes);
    for (Instruction &instruction : instructions(function))
      if (auto *call = dyn_cast<CallBase>(&instruction)) dropByValue(*call, classes);
  }
}

void assumeSubscriptsInRange(Module &module) {
  for (Function &function : module) {
    for (Instruction &access : instructions(function)) {
      // The address one past the end is valid until it is used.
      if (!isa<LoadInst, StoreInst>(access)) continue;
      for (auto *step = dyn_cast<GetElementPtrInst>(getLoadStorePointerOperand(&access)); step;
           step = dyn_cast<GetElementPtrInst>(step->getPointerOperand())) {
        // Arithmetic on the pointer may have stepped back from the end.
        if (step->getNumIndices() != 2) break;
        const uint64_t length = lengthOfInnerMember(*step);
        Value *index = step->getOperand(2);
        if (length < 2 || isa<Constant>(index)) continue;
        IRBuilder<> builder(&access);
        builder.CreateAssumption(builder.CreateICmpULT(index, ConstantInt::get(index->getType(), length)));
      }
    }
  }
}

void keepUserNames(Module &module) {
  for (Function &function : module) {
    for (Instruction &instruction : instructions(function)) {
      const auto *slot = dyn_cast<AllocaInst>(&instruction);
      const std::string name = slot ? variableIn(*slot).str() : "";
      if (name != instruction.getName()) instruction.setName(name.empty() ? name : name + '.');
    }
    for (Instruction &instruction : instructions(function)) {
      auto *store = dyn_cast<StoreInst>(&instruction);
      if (!store || !isa<AllocaInst>(store->getPointerOperand()) || !store->getPointerOperand()->hasName()) continue;
      Value *value = store->getValueOperand();
      if (isa<Instruction>(value) && !isa<AllocaInst>(value) && !value->hasName())
        value->setName(store->getPointerOperand()->getName().split('.').first + ".");
    }
  }
}

} // namespace unpoint::front
