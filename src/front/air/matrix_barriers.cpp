#include "front/air/matrix_barriers.h"

#include "front/air/metadata.h"
#include "front/air/simd.h"
#include "ir/paths.h"

#include <llvm/ADT/DenseSet.h>
#include <llvm/IR/CFG.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Operator.h>
#include <llvm/Support/ModRef.h>

using namespace llvm;

namespace unpoint::front::air {
namespace {

StringRef calleeOf(const Instruction &instruction) {
  const auto *call = dyn_cast<CallInst>(&instruction);
  return call && call->getCalledFunction() ? call->getCalledFunction()->getName() : "";
}

bool isMatrixLoad(const Instruction &instruction) {
  return calleeOf(instruction).starts_with("air.simdgroup_matrix_8x8_load");
}

bool isMatrixStore(const Instruction &instruction) {
  return calleeOf(instruction).starts_with("air.simdgroup_matrix_8x8_store");
}

bool isBarrier(const Instruction &instruction) {
  return is_contained({"air.wg.barrier", "air.simdgroup.barrier", "unpoint_subgroup_barrier"}, calleeOf(instruction));
}

bool isIn(const Value &value, unsigned where) {
  return value.getType()->isPointerTy() && value.getType()->getPointerAddressSpace() == where;
}

bool entersCode(const CallInst &call) {
  return !call.getCalledFunction() || !call.getCalledFunction()->isDeclaration();
}

/// What an instruction does through one of its operands. What a function with a body does is found in that body.
ModRefInfo accessThrough(const Use &pointer) {
  const auto &user = *cast<Instruction>(pointer.getUser());
  if (isa<LoadInst>(user) || isMatrixLoad(user)) return ModRefInfo::Ref;
  if (isMatrixStore(user)) return ModRefInfo::Mod;
  if (isa<StoreInst>(user))
    return pointer.getOperandNo() == StoreInst::getPointerOperandIndex() ? ModRefInfo::Mod : ModRefInfo::NoModRef;
  if (const auto *call = dyn_cast<CallInst>(&user)) {
    if (entersCode(*call) || !call->isArgOperand(&pointer)) return ModRefInfo::NoModRef;
    if (call->onlyReadsMemory(pointer.getOperandNo())) return ModRefInfo::Ref;
    return call->onlyWritesMemory(pointer.getOperandNo()) ? ModRefInfo::Mod : ModRefInfo::ModRef;
  }
  return user.mayReadOrWriteMemory() ? ModRefInfo::ModRef : ModRefInfo::NoModRef;
}

bool mayWrite(const Instruction &instruction, unsigned where) {
  if (const auto *call = dyn_cast<CallInst>(&instruction); call && entersCode(*call)) return call->mayWriteToMemory();
  return any_of(instruction.operands(),
                [&](const Use &use) { return isIn(*use, where) && isModSet(accessThrough(use)); });
}

/// Pointers, with all that they derive from.
class Sources {
public:
  void add(const Value *pointer) {
    for (SmallVector<const Value *> work = {pointer}; !work.empty();) {
      const Value *value = work.pop_back_val();
      if (!isa<ConstantData>(value) && values.insert(value).second) hasUnknown |= !appendOrigins(*value, work);
    }
  }

  bool mayShareBufferWith(const Sources &other) const {
    if (values.empty() || other.values.empty()) return false;
    return hasUnknown || other.hasUnknown ||
           any_of(values, [&](const Value *value) { return other.values.contains(value); });
  }

private:
  /// False if the value may point into any buffer.
  static bool appendOrigins(const Value &value, SmallVectorImpl<const Value *> &origins) {
    if (const auto *parameter = dyn_cast<llvm::Argument>(&value)) {
      const Function &function = *parameter->getParent();
      for (const User *user : function.users()) {
        const auto *call = dyn_cast<CallInst>(user);
        if (!call || call->getCalledFunction() != &function) return false;
        origins.push_back(call->getArgOperand(parameter->getArgNo()));
      }
      return true;
    }
    if (!isa<GEPOperator, BitCastOperator, PHINode, SelectInst, FreezeInst>(value)) return false;
    for (const Value *operand : cast<User>(value).operands())
      if (operand->getType()->isPtrOrPtrVectorTy()) origins.push_back(operand);
    return true;
  }

  DenseSet<const Value *> values;
  bool hasUnknown = false;
};

class Placer {
public:
  Placer(Module &module, bool hasAliases) : hasAliases(hasAliases) {
    for (Function &function : module)
      for (Instruction &instruction : instructions(function))
        for (const Use &operand : instruction.operands()) note(operand);
  }

  void run() {
    for (const Use *pointer : accesses)
      if (isContended(*pointer)) contended.insert(pointer->getUser());
    for (const Use *pointer : accesses) {
      auto &access = *cast<Instruction>(pointer->getUser());
      const unsigned where = pointer->get()->getType()->getPointerAddressSpace();
      // Where nothing is read, a store must still keep its place among the other writes.
      if (!contended.contains(&access) && !isMatrixStore(access)) continue;
      const bool mayBeRead = isMatrixStore(access) && contended.contains(&access);
      IRBuilder<> builder(&access);
      if (mayBeRead || mayFollowWrite(access, where)) synchronizeLanes(builder);
      builder.SetInsertPoint(access.getParent(), std::next(access.getIterator()));
      if (mayBeRead || mayPrecedeWrite(access, where)) synchronizeLanes(builder);
    }
  }

private:
  void note(const Use &operand) {
    if (!isIn(*operand, space::device) && !isIn(*operand, space::threadgroup)) return;
    const auto &user = *cast<Instruction>(operand.getUser());
    if (isMatrixLoad(user) || isMatrixStore(user)) accesses.push_back(&operand);
    if (!isIn(*operand, space::device)) return;
    const ModRefInfo access = accessThrough(operand);
    if (isRefSet(access)) read.add(operand);
    if (isModSet(access)) written.add(operand);
  }

  bool isContended(const Use &pointer) const {
    if (hasAliases || isIn(*pointer, space::threadgroup)) return true;
    Sources own;
    own.add(pointer);
    return own.mayShareBufferWith(isModSet(accessThrough(pointer)) ? read : written);
  }

  /// Whether the lanes synchronize here, or at least between here and any write to this space on either side.
  bool separates(const Instruction &instruction, unsigned where) const {
    const auto isThere = [&](const Use &operand) { return isIn(*operand, where); };
    return isBarrier(instruction) || (contended.contains(&instruction) && any_of(instruction.operands(), isThere));
  }

  bool mayFollowWrite(const Instruction &access, unsigned where) const {
    const bool hasCallers = !access.getFunction()->use_empty();
    DenseSet<const BasicBlock *> seen;
    for (SmallVector<const Instruction *> work = {&access}; !work.empty();) {
      const Instruction &later = *work.pop_back_val();
      if (const Instruction *earlier = later.getPrevNode()) {
        if (separates(*earlier, where)) continue;
        if (mayWrite(*earlier, where)) return true;
        work.push_back(earlier);
        continue;
      }
      if (hasCallers && later.getParent()->isEntryBlock()) return true;
      for (const BasicBlock *from : predecessors(later.getParent()))
        if (seen.insert(from).second) work.push_back(from->getTerminator());
    }
    return false;
  }

  bool mayPrecedeWrite(const Instruction &access, unsigned where) const {
    const bool hasCallers = !access.getFunction()->use_empty();
    const auto writes = [&](const Instruction &later) {
      return mayWrite(later, where) || (hasCallers && isa<ReturnInst>(later));
    };
    return ir::mayReach(*access.getNextNode(), writes,
                        [&](const Instruction &later) { return separates(later, where); });
  }

  bool hasAliases;                   ///< parameters may then share a buffer
  SmallVector<const Use *> accesses; ///< the pointer of each matrix load and store
  DenseSet<const User *> contended;  ///< those of them whose memory may be both read and written
  Sources read, written;             ///< in device memory
};

} // namespace

void addMatrixBarriers(Module &module, const Options &options) {
  const auto isAboutMatrices = [](const Function &function) {
    return function.getName().starts_with("air.simdgroup_matrix_");
  };
  if (any_of(module, isAboutMatrices)) Placer(module, !options.specialization.aliasedArguments.empty()).run();
}

} // namespace unpoint::front::air
