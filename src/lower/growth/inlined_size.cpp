#include "lower/growth/inlined_size.h"

#include "ir/memory.h"
#include "ir/operations.h"
#include "ir/reachable.h"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>

using namespace llvm;

namespace unpoint::lower {
namespace {

/// A driver may inline up to this many instructions, or a few times the module's own if that is more.
constexpr uint64_t leastBudget = 20000;
constexpr uint64_t allowedGrowth = 3;
constexpr uint64_t manyBranches = 700;

/// A private variable may end up in registers.
bool needsMemory(const Instruction &instruction) {
  return ir::operationCalledBy(instruction) && instruction.getOperand(0)->getType()->isPointerTy() &&
         ir::memoryOf(*instruction.getOperand(0)) != ir::Memory::Private;
}

/// Whether a driver can turn it into selects: its arms only compute, and then meet.
bool isFlat(const Instruction &choice) {
  SmallPtrSet<const BasicBlock *, 2> ends;
  for (const BasicBlock *arm : successors(&choice)) {
    if (isa<UnreachableInst>(arm->front())) continue;
    const bool computes = arm->getSinglePredecessor() && arm->getSingleSuccessor() &&
                          none_of(*arm, std::mem_fn(&Instruction::mayReadOrWriteMemory));
    ends.insert(computes ? arm->getSingleSuccessor() : arm);
  }
  return ends.size() < 2;
}

InlinedSizes inlinedCounts(ArrayRef<Function *> calleesFirst, uint64_t (*weightOf)(const Instruction &)) {
  InlinedSizes sizes;
  for (const Function *function : calleesFirst) {
    uint64_t total = 0;
    for (const Instruction &instruction : instructions(*function)) {
      const auto *call = dyn_cast<CallInst>(&instruction);
      total = SaturatingAdd<uint64_t>(total, weightOf(instruction), call ? sizes.lookup(call->getCalledFunction()) : 0);
    }
    sizes[function] = total;
  }
  return sizes;
}

bool exceedsBudget(Module &module, const InlinedSizes &sizes) {
  return sizes.lookup(&ir::entryOf(module)) > std::max(leastBudget, allowedGrowth * module.getInstructionCount());
}

} // namespace

InlinedSizes inlinedSizes(ArrayRef<Function *> calleesFirst) {
  return inlinedCounts(calleesFirst, [](const Instruction &) { return uint64_t{1}; });
}

uint64_t branchesOf(const Instruction &instruction) {
  if (!instruction.isTerminator() || isFlat(instruction)) return 0;
  const auto *choice = dyn_cast<SwitchInst>(&instruction);
  if (!choice) return 1;
  SmallPtrSet<const BasicBlock *, 8> arms;
  for (const auto &each : choice->cases())
    if (any_of(*each.getCaseSuccessor(), needsMemory)) arms.insert(each.getCaseSuccessor());
  return std::max<uint64_t>(arms.size(), 1);
}

InlinedSizes inlinedBranches(Module &module) { return inlinedCounts(ir::calleesFirst(module), branchesOf); }

uint64_t branchesForDriver(Module &module) {
  const InlinedSizes branches = inlinedBranches(module);
  const InlinedSizes sizes = inlinedSizes(ir::calleesFirst(module));
  if (!exceedsBudget(module, sizes)) return branches.lookup(&ir::entryOf(module));
  uint64_t total = 0;
  for (const Function &function : module) {
    if (sizes.lookup(&function) < leastSharedSize) continue;
    for (const Instruction &instruction : instructions(function)) {
      const auto *call = dyn_cast<CallInst>(&instruction);
      const Function *callee = call ? call->getCalledFunction() : nullptr;
      // The return from a shared function is one more state to choose.
      total += branchesOf(instruction) + (sizes.lookup(callee) < leastSharedSize ? branches.lookup(callee) : 1);
    }
  }
  return total;
}

bool hasTooManyBranches(Module &module) {
  const auto chooses = [](const Instruction &instruction) -> uint64_t {
    return instruction.isTerminator() && instruction.getNumSuccessors() > 1;
  };
  return inlinedCounts(ir::calleesFirst(module), chooses).lookup(&ir::entryOf(module)) > manyBranches;
}

bool isTooLargeInlined(Module &module) { return exceedsBudget(module, inlinedSizes(ir::calleesFirst(module))); }

} // namespace unpoint::lower
