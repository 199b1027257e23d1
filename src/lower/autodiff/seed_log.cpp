#include "lower/autodiff/seed_log.h"

#include "ir/operations.h"

#include <llvm/Transforms/Utils/BasicBlockUtils.h>

using namespace llvm;

namespace unpoint::lower::autodiff {

void SeedLog::note(const Step &step) {
  const Place &seed = step.seed;
  if (!seed.pointer) return;
  isShared |= step.kind == Step::Kind::Store && step.isContended;
  Log &log = logs[seed.type];
  if (!log.table) {
    Tape::Table &table = tape.addTable();
    log = {&table, tape.addColumn(table, seed.pointer->getType(), "seed_address"),
           tape.addColumn(table, seed.type, "seed"), seed.alignment};
  }
  log.alignment = std::min(log.alignment, seed.alignment);
  emitter.moveTo(*step.next, step.at);
  Value *row = tape.addRow(*log.table, kernel.loopOf(*step.at), seed.exists);
  tape.write(*log.addresses, row, seed.pointer);
  tape.write(*log.seeds, row, emitter.load(seed));
}

void SeedLog::restore(Instruction &sweepStart, Instruction &sweepEnd) {
  if (logs.empty()) return;
  IRBuilder<> &builder = emitter.builder;
  // Invocations that meet may share an element too.
  for (Instruction *place : {&sweepStart, &sweepEnd}) {
    emitter.moveTo(*place, nullptr);
    if (isShared || kernel.order.hasBarrier()) ir::callOperation(builder, Op::Barrier, builder.getVoidTy());
  }
  for (const auto &[type, log] : logs) {
    builder.SetInsertPoint(&sweepEnd);
    Value *rows = builder.CreateLoad(builder.getInt32Ty(), log.table->rows);
    Instruction *some = SplitBlockAndInsertIfThen(builder.CreateIsNotNull(rows), &sweepEnd, false);
    const auto [body, row] = SplitBlockAndInsertSimpleForLoop(rows, some->getIterator());
    builder.SetInsertPoint(body);
    emitter.store({tape.read(*log.addresses, row, builder.getPtrTy()), nullptr, type, log.alignment},
                  tape.read(*log.seeds, row, type));
  }
}

} // namespace unpoint::lower::autodiff
