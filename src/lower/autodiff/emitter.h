#pragma once

#include "lower/autodiff/steps.h"

#include <map>

namespace unpoint::lower::autodiff {

/// Builds the arithmetic and the accesses that both modes are made of. It adds no block before `finish`, so what is
/// known of the control flow holds until then.
class Emitter {
public:
  Emitter(llvm::LLVMContext &llvm, bool isLastDerivative);

  /// Stands before an instruction, at the source position of another.
  void moveTo(llvm::Instruction &before, const llvm::Instruction *source);

  llvm::Value *scale(llvm::Value *derivative, llvm::Value *factor, bool absorbsInfinity);
  llvm::Value *load(const Place &place);
  void store(const Place &place, llvm::Value *value);
  /// Swaps in a number that has no derivative, atomically, and gives the old one. Takes no double.
  llvm::Value *swap(const Place &place, llvm::Value *value);
  /// Leaves zero behind. Of several invocations that do this, one gets the number.
  llvm::Value *take(const Place &place);
  void add(const Place &place, llvm::Value *value, bool isAtomic);
  /// Calls a subgroup operation on a float of at most 32 bits.
  llvm::Value *exchange(Op op, llvm::Value *value, llvm::Value *sourceLane = nullptr);

  void expectZero(llvm::Value *derivative);
  void trapIf(llvm::Value *condition, llvm::StringRef message);
  /// Lets the invocation finish first, so that it still comes to every barrier.
  void trapAtEndIf(llvm::Value *condition, const std::string &message);
  /// Where it does not run, its result is zero. With no condition, it always runs.
  void runOnlyIf(llvm::Value *condition, llvm::Instruction &instruction);

  void finish();

  llvm::IRBuilder<> builder;
  const bool isLastDerivative;

private:
  struct LateTrap {
    llvm::AllocaInst *isDue;
    llvm::DebugLoc position;
  };

  /// `memcpy` promises none, so the kernel checks what the compiler cannot show.
  llvm::Align alignmentForAtomic(const Place &place);

  std::map<std::string, LateTrap> lateTraps;
  std::vector<std::pair<llvm::WeakTrackingVH, llvm::Instruction *>> conditional;
};

/// Whether `Emitter::swap` made it. All who may get the old number treat it alike, so its derivative may go to another.
bool isSwapOfAdjoint(const llvm::Instruction &instruction);

/// Forbids unrolling the loop that this block ends. One copy of a loop that seldom runs is enough.
void keepRolled(llvm::BasicBlock &latch);

/// The conjunction, where no condition means true.
llvm::Value *both(llvm::Value *one, llvm::Value *other, llvm::IRBuilderBase &builder);

} // namespace unpoint::lower::autodiff
