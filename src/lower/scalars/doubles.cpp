#include "lower/scalars/doubles.h"

#include "ir/maths.h"
#include "ir/reachable.h"
#include "ir/source.h"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/IntrinsicInst.h>

using namespace llvm;

namespace unpoint::lower {
namespace {

bool isDouble(const Value *value) { return value->getType()->getScalarType()->isDoubleTy(); }

bool computesWithDoubles(const Instruction &instruction) {
  const auto *call = dyn_cast<CallInst>(&instruction);
  const Function *callee = call ? call->getCalledFunction() : nullptr;
  const bool computes = isa<BinaryOperator, FCmpInst, UIToFPInst, SIToFPInst, FPToUIInst, FPToSIInst>(instruction) ||
                        (callee && (callee->isIntrinsic() || ir::mathsFunctionOf(*callee)));
  return computes && (isDouble(&instruction) || any_of(instruction.operand_values(), isDouble));
}

Value *asFloat(Value *value, IRBuilder<> &builder) {
  const auto *widened = dyn_cast<FPExtInst>(value);
  return builder.CreateFPCast(widened ? widened->getOperand(0) : value, builder.getFloatTy());
}

/// A choice between doubles counts as arithmetic, or a loop would convert its variables on every iteration.
bool isDemoted(const Instruction &instruction) {
  if (instruction.getType()->isStructTy()) return false; // such intrinsics only move bits
  return computesWithDoubles(instruction) ||
         (isa<PHINode, SelectInst, UnaryOperator, FreezeInst>(instruction) && isDouble(&instruction));
}

void demote(Instruction &instruction) {
  IRBuilder<> builder(&instruction);
  auto *phi = dyn_cast<PHINode>(&instruction);
  for (Use &operand : instruction.operands()) {
    if (!isDouble(operand)) continue;
    if (phi) builder.SetInsertPoint(phi->getIncomingBlock(operand)->getTerminator());
    Value *narrow = asFloat(operand, builder);
    if (phi)
      phi->setIncomingValueForBlock(phi->getIncomingBlock(operand), narrow);
    else
      operand.set(narrow);
  }
  if (isDouble(&instruction)) {
    auto *widened = new FPExtInst(PoisonValue::get(builder.getFloatTy()), instruction.getType(), "",
                                  *instruction.getInsertionPointAfterDef());
    widened->setDebugLoc(instruction.getDebugLoc());
    instruction.replaceAllUsesWith(widened);
    instruction.mutateType(builder.getFloatTy());
    widened->setOperand(0, &instruction);
  }
  if (auto *call = dyn_cast<IntrinsicInst>(&instruction)) {
    SmallVector<Type *> types;
    for (const Value *argument : call->args()) types.push_back(argument->getType());
    call->setCalledFunction(
        Intrinsic::getOrInsertDeclaration(call->getModule(), call->getIntrinsicID(), call->getType(), types));
  }
}

} // namespace

bool demoteDoubles(Module &module, Context &context) {
  if (!context.options.demoteDoubles) return false;
  std::vector<Instruction *> work = ir::instructionsOf<Instruction>(module);
  std::erase_if(work, [](const Instruction *instruction) {
    return !isDemoted(*instruction) || (isa<CallInst>(instruction) && !isa<IntrinsicInst>(instruction));
  });
  for (Instruction *instruction : work) demote(*instruction);
  return !work.empty();
}

bool warnOfSoftDoubles(Module &module, Context &context) {
  if (context.target.has(Feature::F64) || context.options.demoteDoubles) return false;
  std::optional<SourcePosition> first;
  for (const Instruction *instruction : ir::instructionsOf<Instruction>(module)) {
    if (!computesWithDoubles(*instruction)) continue;
    const SourcePosition position = ir::userPositionOf(*instruction);
    const auto rank = [](const SourcePosition &at) {
      return std::tuple(at.line == 0 || ir::isLibraryFile(at.file), at);
    };
    if (!first || rank(position) < rank(*first)) first = position;
  }
  if (!first) return false;
  context.diagnostics.warning(first->file.empty() ? context.signature.position : *first,
                              "arithmetic on 'double' is done in software, which is exact but slow; use 'float' (a "
                              "literal needs the suffix 'f'), --features f64, or --f64=demote");
  return false;
}

} // namespace unpoint::lower
