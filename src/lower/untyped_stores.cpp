#include "lower/untyped_stores.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/MemorySSA.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/InstIterator.h>

using namespace llvm;

namespace unpoint::lower {
namespace {

constexpr StringLiteral oneTypeMark = "unpoint.one_type";

bool mayBeReused(Type *whole) {
  SmallSetVector<Type *, 8> types;
  types.insert(whole);
  for (size_t next = 0; next < types.size(); ++next) types.insert_range(types[next]->subtypes());
  return any_of(types, [](const Type *type) {
    if (const auto *record = dyn_cast<StructType>(type))
      return !record->hasName() || record->getName().starts_with("union.");
    return type->isArrayTy() && type->getArrayElementType()->isIntegerTy(8);
  });
}

bool keepsItsType(const Value *pointer) {
  const auto *local = dyn_cast<AllocaInst>(getUnderlyingObject(pointer));
  return local && local->hasMetadata(oneTypeMark);
}

/// Whether it depends on a phi of the loop, and so cannot be hoisted.
bool varies(const Value *value, const Loop &loop, unsigned depth = 0) {
  const auto *instruction = dyn_cast<Instruction>(value);
  if (!instruction || !loop.contains(instruction) || depth > MaxAnalysisRecursionDepth) return false;
  return isa<PHINode>(instruction) ||
         any_of(instruction->operand_values(), [&](const Value *operand) { return varies(operand, loop, depth + 1); });
}

} // namespace

void markLocalsOfOneType(Function &function) {
  for (Instruction &instruction : function.getEntryBlock())
    if (auto *local = dyn_cast<AllocaInst>(&instruction);
        local && local->getAllocatedType()->isStructTy() && !mayBeReused(local->getAllocatedType()))
      local->setMetadata(oneTypeMark, MDNode::get(function.getContext(), {}));
}

PreservedAnalyses UntypeLoopStores::run(Function &function, FunctionAnalysisManager &analyses) {
  const LoopInfo &loops = analyses.getResult<LoopAnalysis>(function);
  PreservedAnalyses preserved = PreservedAnalyses::all();
  for (Instruction &instruction : instructions(function)) {
    const auto *store = dyn_cast<StoreInst>(&instruction);
    const Loop *loop =
        store && store->hasMetadata(LLVMContext::MD_tbaa) ? loops.getLoopFor(store->getParent()) : nullptr;
    if (!loop || keepsItsType(store->getPointerOperand()) || varies(store->getPointerOperand(), *loop)) continue;
    instruction.setMetadata(LLVMContext::MD_tbaa, nullptr);
    preserved.abandon<MemorySSAAnalysis>();
  }
  return preserved;
}

} // namespace unpoint::lower
