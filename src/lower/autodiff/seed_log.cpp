#include "lower/autodiff/seed_log.h"

#include "ir/operations.h"
#include "lower/autodiff/claims.h"

#include <llvm/Transforms/Utils/BasicBlockUtils.h>

using namespace llvm;

namespace unpoint::lower::autodiff {

void SeedLog::note(const Step &step) {
  const Place &seed = step.seed;
  if (!seed.pointer) return;
  isShared |= step.kind == Step::Kind::Store && step.isContended;
  Log &log = logs[{seed.type, step.claim ? step.at : nullptr}];
  if (!log.table) {
    Tape::Table &table = tape.addTable();
    log = {&table, tape.addColumn(table, seed.pointer->getType(), "seed_address"),
           tape.addColumn(table, seed.type, "seed"),
           step.claim ? tape.addColumn(table, step.claim->getType(), "claim") : nullptr, seed.alignment};
  }
  log.alignment = std::min(log.alignment, seed.alignment);
  emitter.moveTo(*step.next, step.at);
  Value *row = tape.addRow(*log.table, kernel.loopOf(*step.at), seed.exists);
  tape.write(*log.addresses, row, seed.pointer);
  tape.write(*log.seeds, row, emitter.load(seed));
  if (step.claim) tape.write(*log.claims, row, step.claim);
}

std::pair<Value *, Place> SeedLog::forEachRow(const Log &log, Type *type, Instruction &end) {
  IRBuilder<> &builder = emitter.builder;
  builder.SetInsertPoint(&end);
  Value *rows = builder.CreateLoad(builder.getInt32Ty(), log.table->rows);
  Instruction *some = SplitBlockAndInsertIfThen(builder.CreateIsNotNull(rows), &end, false);
  const auto [body, row] = SplitBlockAndInsertSimpleForLoop(rows, some->getIterator());
  builder.SetInsertPoint(body);
  return {row, {tape.read(*log.addresses, row, builder.getPtrTy()), nullptr, type, log.alignment}};
}

/// A group claims each of its elements once: the shadow is free until its seed is back, so it can hold the group's
/// stamp.
void SeedLog::checkOtherGroups(const Log &log, Type *type, Instruction &end, const Instruction &store) {
  IRBuilder<> &builder = emitter.builder;
  auto [row, place] = forEachRow(log, type->isDoubleTy() ? builder.getFloatTy() : type, end);
  builder.SetCurrentDebugLocation(store.getDebugLoc());
  Value *group = builder.getInt32(0);
  for (const unsigned axis : seq(3U))
    group =
        builder.CreateAdd(builder.CreateMul(group, builder.getInt32(1021)), inputAlong(2 - axis, Op::GroupId, builder));
  // A tiny negative number, as no seed is likely to be.
  const fltSemantics &format = place.type->getFltSemantics();
  group = builder.CreateAnd(group, maxUIntN(APFloat::semanticsPrecision(format) - 1));
  Value *stamp = builder.CreateFMul(builder.CreateUIToFP(builder.CreateAdd(group, builder.getInt32(1)), place.type),
                                    ConstantFP::get(place.type, APFloat::getSmallestNormalized(format, true)));
  Value *isFirst = builder.CreateFCmpUNE(emitter.swap(place, stamp), stamp);
  emitter.trapAtEndIf(
      claim(kernel, emitter, tape.read(*log.claims, row, builder.getInt32Ty()), isFirst),
      "two workgroups store to one element of an output that the kernel reads or adds to, which reverse "
      "mode cannot differentiate; let one of them store it");
}

void SeedLog::restore(Instruction &sweepStart, Instruction &sweepEnd) {
  if (logs.empty()) return;
  IRBuilder<> &builder = emitter.builder;
  // Invocations that synchronize may share an element too.
  for (Instruction *place : {&sweepStart, &sweepEnd}) {
    emitter.moveTo(*place, nullptr);
    if (isShared || kernel.order.hasBarrier()) ir::callOperation(builder, Op::Barrier, builder.getVoidTy());
  }
  const auto isChecked = [](const auto &entry) { return entry.second.claims != nullptr; };
  for (const auto &[key, log] : make_filter_range(logs, isChecked))
    checkOtherGroups(log, key.first, sweepEnd, *key.second);
  emitter.moveTo(sweepEnd, nullptr);
  if (any_of(logs, isChecked)) ir::callOperation(builder, Op::Barrier, builder.getVoidTy());
  for (const auto &[key, log] : logs) {
    const auto [row, place] = forEachRow(log, key.first, sweepEnd);
    emitter.store(place, tape.read(*log.seeds, row, key.first));
  }
}

} // namespace unpoint::lower::autodiff
