#include "lower/statics/footprints.h"

#include "ir/calls.h"
#include "ir/unwinding.h"
#include "lower/prints/mark_prints.h"
#include "lower/statics/marks.h"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>

using namespace llvm;

namespace unpoint::lower {
namespace {

void addUses(Instruction &instruction, const PointsTo &pointsTo, std::vector<VariableUse> &uses) {
  const auto add = [&](const Value &pointer, bool reads, bool writes) {
    for (const Region *region : pointsTo.targetsOf(pointer, writes && !reads))
      if (auto *variable = dyn_cast<GlobalVariable>(region->object); variable && !ir::carriesErrors(*variable))
        uses.push_back({&instruction, variable, reads, writes && region->isWritable(),
                        instruction.isAtomic() || instruction.isVolatile(), pointsTo.mayComeFromHost(pointer),
                        pointsTo.mayComeFromOthers(pointer)});
  };
  forEachAccess(instruction, add);
}

} // namespace

void forEachAccess(Instruction &instruction, function_ref<void(const Value &, bool, bool)> visit) {
  if (const std::optional<MemoryAccess> access = accessAt(instruction))
    return visit(*access->pointer, !isa<StoreInst>(instruction), access->writes);
  const auto *call = dyn_cast<CallInst>(&instruction);
  if (!call || ir::definedCallee(*call) || call->doesNotAccessMemory() || isAssumeLikeIntrinsic(call)) return;
  const bool isPrint = call->getCalledOperand()->getName().starts_with(printMarkerPrefix);
  for (const auto [index, argument] : enumerate(call->args()))
    if (argument->getType()->isPointerTy())
      visit(*argument, !call->onlyWritesMemory(index), !isPrint && !call->onlyReadsMemory(index));
}

void Footprint::add(const VariableUse &use) {
  if (use.reads) reads.insert(use.variable);
  if (use.writes) writes.insert(use.variable);
}

bool Footprint::touches(ir::Memory memory) const {
  const auto isIn = [&](const GlobalVariable *variable) { return ir::memoryOf(*variable) == memory; };
  return any_of(reads, isIn) || any_of(writes, isIn);
}

bool Footprint::conflictsWith(const Footprint &other) const {
  return any_of(writes, [&](GlobalVariable *own) { return other.reads.contains(own) || other.writes.contains(own); }) ||
         any_of(reads, [&](GlobalVariable *own) { return other.writes.contains(own); });
}

SetVector<Function *> calledFrom(Function &root, bool withInitializers) {
  SetVector<Function *> functions;
  functions.insert(&root);
  for (size_t next = 0; next < functions.size(); ++next)
    for (const Instruction &instruction : instructions(*functions[next]))
      if (Function *callee = ir::definedCallee(instruction); callee && (withInitializers || !isInitializer(*callee)))
        functions.insert(callee);
  return functions;
}

Footprints::Footprints(Module &module, const PointsTo &pointsTo) {
  for (Function &function : module)
    for (Instruction &instruction : instructions(function)) addUses(instruction, pointsTo, uses[&function]);
}

ArrayRef<VariableUse> Footprints::usesIn(const Function &function) const {
  const auto found = uses.find(&function);
  return found == uses.end() ? ArrayRef<VariableUse>() : ArrayRef(found->second);
}

Footprint Footprints::of(Function &function) const {
  Footprint footprint;
  for (const Function *called : calledFrom(function, true))
    for (const VariableUse &use : usesIn(*called)) footprint.add(use);
  return footprint;
}

} // namespace unpoint::lower
