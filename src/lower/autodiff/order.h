#pragma once

#include <llvm/Analysis/LoopInfo.h>

namespace unpoint::lower::autodiff {

/// Numbers a function's instructions so that only a loop's back edge leads to a lower number, and each loop is one run.
/// Instructions that are added later have no number.
class Order {
public:
  Order(llvm::Function &function, const llvm::LoopInfo &loops);

  llvm::ArrayRef<llvm::BasicBlock *> blocks() const { return blockList; }
  llvm::ArrayRef<llvm::Instruction *> instructions() const { return instructionList; }

  bool has(const llvm::Instruction &instruction) const { return numbers.contains(&instruction); }
  unsigned of(const llvm::Instruction &instruction) const { return numbers.at(&instruction); }
  unsigned startOf(const llvm::BasicBlock &block) const { return starts.at(&block); }
  unsigned endOf(const llvm::Loop &loop) const { return ends.at(&loop); }
  /// The lowest number of what may run after the instruction, or its own.
  unsigned earliestAfter(const llvm::Instruction &instruction) const;
  /// Whether `later` may run after `earlier`. In a loop, an instruction follows itself.
  bool mayFollow(const llvm::Instruction &later, const llvm::Instruction &earlier) const;
  /// Whether invocations synchronize at some instruction with a number from `from` up to `upTo`.
  bool hasBarrierBetween(unsigned from, unsigned upTo) const;
  bool hasBarrier() const { return !barriers.empty(); }

private:
  using Members = llvm::DenseMap<const llvm::Loop *, llvm::SmallVector<llvm::BasicBlock *>>;
  void add(const llvm::Loop *loop, const Members &members);

  const llvm::LoopInfo &loops;
  std::vector<llvm::BasicBlock *> blockList;
  std::vector<llvm::Instruction *> instructionList;
  std::vector<unsigned> barriers;
  llvm::DenseMap<const llvm::Instruction *, unsigned> numbers;
  llvm::DenseMap<const llvm::BasicBlock *, unsigned> starts;
  llvm::DenseMap<const llvm::Loop *, unsigned> ends;
};

/// Whether it is a workgroup's barrier or a subgroup's.
bool isBarrier(const llvm::Instruction &instruction);

} // namespace unpoint::lower::autodiff
