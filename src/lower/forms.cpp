#include "lower/forms.h"

#include "core/text.h"
#include "ir/calls.h"
#include "ir/markers.h"
#include "ir/operations.h"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/Analysis/CFG.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>

using namespace llvm;

namespace unpoint::lower {
namespace {

template <class Subject> struct Rule {
  Forms form;
  std::string_view fault;
  bool (*isBrokenBy)(Subject &);
};

bool hasCpuControl(const Instruction &instruction) {
  const auto *call = dyn_cast<CallBase>(&instruction);
  return isa<IndirectBrInst>(instruction) || (call && (!isa<CallInst>(call) || call->isInlineAsm()));
}

bool isIndirectCall(const Instruction &instruction) {
  return isa<CallBase>(instruction) && !cast<CallBase>(instruction).getCalledFunction();
}

bool isDynamicAlloca(const Instruction &instruction) {
  return isa<AllocaInst>(instruction) && !cast<AllocaInst>(instruction).isStaticAlloca();
}

bool isOtherAtomic(const Instruction &instruction) {
  if (!isa<AtomicRMWInst, AtomicCmpXchgInst>(instruction)) return isa<FenceInst>(instruction);
  const Type *type = instruction.getOperand(1)->getType();
  return !type->isIntegerTy(32) && !type->isIntegerTy(64) && !type->isFloatTy();
}

bool isNotFlat(const Instruction &instruction) {
  const Type *type = instruction.getType();
  return type->isArrayTy() || (type->isVectorTy() && !isa<LoadInst, InsertElementInst, BitCastInst>(instruction));
}

bool usesPointer(const Instruction &instruction) {
  if (instruction.getType()->isPointerTy() && !isa<AllocaInst>(instruction)) return true;
  const auto *call = dyn_cast<CallInst>(&instruction);
  return any_of(call ? call->args() : instruction.operands(), [&](const Use &operand) {
    if (!operand->getType()->isPointerTy()) return false;
    return !ir::operationCalledBy(instruction) || operand.getOperandNo() || !isa<GlobalVariable, AllocaInst>(operand);
  });
}

bool hasAssumptions(Function &function) {
  return (function.hasFnAttribute(Attribute::Memory) && !function.doesNotAccessMemory()) ||
         function.getAttributes().hasAttrSomewhere(Attribute::ByVal);
}

bool isIrreducible(Function &function) {
  const DominatorTree dominators(function);
  ReversePostOrderTraversal<const Function *> order(&function);
  return containsIrreducibleCFG<const BasicBlock *>(order, LoopInfo(dominators));
}

constexpr Rule<const Instruction> instructionRules[] = {
    {form::plainControl, "control flow that only a CPU has", hasCpuControl},
    {form::directCalls, "an indirect call", isIndirectCall},
    {form::fixedAllocas, "a dynamic alloca", isDynamicAlloca},
    {form::noMemoryIntrinsics, "a memory intrinsic", [](const Instruction &it) { return isa<MemIntrinsic>(it); }},
    {form::wordAtomics, "an atomic that a GPU lacks", isOtherAtomic},
    {form::flat, "an array or vector value", isNotFlat},
    {form::noPointers, "a pointer", usesPointer},
    {form::noTraps, "a trap", [](const Instruction &it) { return ir::trapMessageAt(it).has_value(); }},
};

constexpr Rule<Function> functionRules[] = {
    {form::directCalls, "its address taken", [](Function &it) { return it.hasAddressTaken(); }},
    {form::noAssumptions, "attributes that describe memory", hasAssumptions},
    {form::reducible, "irreducible control flow", isIrreducible},
};

std::string checkFunction(Function &function, Forms forms) {
  for (const auto &rule : functionRules)
    if ((forms & rule.form) && rule.isBrokenBy(function)) return std::string(rule.fault);
  for (const Instruction &instruction : instructions(function)) {
    for (const auto &rule : instructionRules) {
      if (!(forms & rule.form) || !rule.isBrokenBy(instruction)) continue;
      std::string fault = concat(rule.fault, ':');
      raw_string_ostream(fault) << instruction;
      return fault;
    }
  }
  return {};
}

} // namespace

std::string checkForms(Module &module, Forms forms) {
  for (Function &function : module) {
    const std::string fault = function.isDeclaration() ? "" : checkFunction(function, forms);
    if (!fault.empty()) return concat("function '", function.getName(), "' has ", fault);
  }
  if (!(forms & form::noRecursion)) return {};
  const std::vector<ir::RecursiveCycle> cycles = ir::recursiveCycles(module);
  return cycles.empty() ? "" : concat("function '", cycles.front().front()->getName(), "' is recursive");
}

} // namespace unpoint::lower
