#pragma once

#include "lower/autodiff/tape.h"

namespace unpoint::lower::autodiff {

/// The sweep uses an output's shadow for its own adjoints where the kernel overwrites the output, or reads it back.
/// This notes those seeds on the way forward, and puts them back at the end, so that the host can use them again.
class SeedLog {
public:
  SeedLog(const Kernel &kernel, Tape &tape, Emitter &emitter) : kernel(kernel), tape(tape), emitter(emitter) {}

  void note(const Step &step);
  /// Adds blocks.
  void restore(llvm::Instruction &sweepStart, llvm::Instruction &sweepEnd);

private:
  struct Log {
    Tape::Table *table = nullptr;
    llvm::AllocaInst *addresses;
    llvm::AllocaInst *seeds;
    llvm::AllocaInst *claims; ///< only if no other group may store to these elements
    llvm::Align alignment;
  };

  /// Leaves the emitter in a loop over the rows, before `end`, and gives the row and the place of its seed.
  std::pair<llvm::Value *, Place> forEachRow(const Log &log, llvm::Type *type, llvm::Instruction &end);
  void checkOtherGroups(const Log &log, llvm::Type *type, llvm::Instruction &end, const llvm::Instruction &store);

  const Kernel &kernel;
  Tape &tape;
  Emitter &emitter;
  llvm::MapVector<std::pair<llvm::Type *, const llvm::Instruction *>, Log>
      logs;              ///< a store that is checked has its own
  bool isShared = false; ///< several invocations may store to one element
};

} // namespace unpoint::lower::autodiff
