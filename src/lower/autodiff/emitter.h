#pragma once

#include "lower/autodiff/steps.h"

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
  void add(const Place &place, llvm::Value *value, bool isAtomic);
  /// Calls a subgroup operation on a float of at most 32 bits.
  llvm::Value *exchange(Op op, llvm::Value *value, llvm::Value *sourceLane = nullptr);

  void expectZero(llvm::Value *derivative);
  void trapIf(llvm::Value *condition, llvm::StringRef message);
  /// Its result must not be used. With no condition, it always runs.
  void runOnlyIf(llvm::Value *condition, llvm::Instruction &instruction);

  void finish();

  llvm::IRBuilder<> builder;
  const bool isLastDerivative;

private:
  std::vector<std::pair<llvm::WeakTrackingVH, llvm::Instruction *>> conditional;
};

} // namespace unpoint::lower::autodiff
