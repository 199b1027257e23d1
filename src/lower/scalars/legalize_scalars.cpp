#include "lower/scalars/legalize_scalars.h"

#include "ir/library.h"
#include "ir/markers.h"
#include "lower/folding_builder.h"
#include "lower/scalars/expansion.h"
#include "lower/scalars/narrow_integers.h"
#include "lower/scalars/split_integers.h"

#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

using namespace llvm;

namespace unpoint::lower {
namespace {

/// The intrinsics that expansion may leave: the device has them, or `splitIntegers` does.
constexpr std::array survivingIntrinsics = std::to_array<Intrinsic::ID>(
    {Intrinsic::umin, Intrinsic::umax, Intrinsic::smin, Intrinsic::smax, Intrinsic::abs, Intrinsic::ctpop,
     Intrinsic::ctlz, Intrinsic::cttz, Intrinsic::bswap, Intrinsic::bitreverse, Intrinsic::fabs, Intrinsic::floor,
     Intrinsic::ceil, Intrinsic::trunc, Intrinsic::roundeven, Intrinsic::sqrt});

void replace(Instruction &instruction, const Replacement &replacement, IRBuilderBase &builder) {
  if (replacement.front() == &instruction) return;
  Value *whole = replacement.front();
  if (whole->getType() != instruction.getType()) {
    for (User *user : make_early_inc_range(instruction.users())) {
      auto *extract = dyn_cast<ExtractValueInst>(user);
      if (!extract) continue;
      extract->replaceAllUsesWith(replacement[extract->getIndices().front()]);
      extract->eraseFromParent();
    }
    whole = PoisonValue::get(instruction.getType());
    for (size_t index = 0; index < replacement.size() && !instruction.use_empty(); ++index)
      whole = builder.CreateInsertValue(whole, replacement[index], index);
  }
  if (isa<Instruction>(whole) && !whole->hasName()) whole->takeName(&instruction);
  instruction.replaceAllUsesWith(whole);
  instruction.eraseFromParent();
}

bool expand(Instruction &instruction, Expansion &expansion) {
  IRBuilderBase &builder = expansion.builder;
  builder.SetInsertPoint(&instruction);
  builder.setFastMathFlags(isa<FPMathOperator>(instruction) ? instruction.getFastMathFlags() : FastMathFlags());
  Replacement replacement = expandFloat(instruction, expansion);
  if (replacement.empty()) replacement = expandInteger(instruction, expansion);
  if (!replacement.empty()) {
    replace(instruction, replacement, builder);
    return true;
  }
  auto *call = dyn_cast<IntrinsicInst>(&instruction);
  if (!call || is_contained(survivingIntrinsics, call->getIntrinsicID())) return false;
  // LLVM's clean-up leaves assumptions of its own.
  if (call->isAssumeLikeIntrinsic() && call->use_empty())
    call->eraseFromParent();
  else
    ir::replaceWithUnsupported(*call,
                               {concat("'", call->getCalledFunction()->getName(), "' has no equivalent on a GPU")});
  return true;
}

/// What an expansion builds is expanded in its turn.
bool expandAll(Module &module, Expansion &expansion) {
  bool changed = false;
  for (Function &function : module) {
    for (BasicBlock &block : function) {
      for (Instruction *next = &block.front(); next;) {
        Instruction *previous = next->getPrevNode();
        if (expand(*next, expansion)) {
          changed = true;
          next = previous ? previous->getNextNode() : &block.front();
        } else {
          next = next->getNextNode();
        }
      }
    }
  }
  return changed;
}

/// Returns whether there were any to link.
bool linkRoutines(Module &module) {
  const auto isRoutine = [](const Function &function) { return function.getName().starts_with(routinePrefix); };
  if (none_of(module, isRoutine)) return false;
  ir::linkLibrary(module, "lib/arithmetic.bc");
  // Their types are about to change, so a later run must not find them by name.
  for (Function &function : make_filter_range(module, isRoutine))
    function.setName(function.getName().drop_front(routinePrefix.size()).str());
  return true;
}

} // namespace

bool legalizeScalars(Module &module, Context &context) {
  bool changed = false;
  for (Function &function : module) {
    if (function.isDeclaration()) continue;
    changed |= EliminateUnreachableBlocks(function);
    if (context.options.optimize) changed |= narrowIntegers(function);
  }

  FoldingBuilder builder(module);
  Expansion expansion = {builder, context};
  changed |= expandAll(module, expansion);
  if (linkRoutines(module)) expandAll(module, expansion);

  changed |= splitIntegers(module, context.target.features);
  return changed;
}

} // namespace unpoint::lower
