#include "lower/autodiff/prepare.h"

#include "ir/memory.h"
#include "ir/reachable.h"
#include "lower/analysis/llvm_analyses.h"
#include "lower/folding_builder.h"
#include "lower/pointers/memory_intrinsics.h"

#include <llvm/Analysis/ScalarEvolution.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/PatternMatch.h>
#include <llvm/Transforms/Scalar/LoopPassManager.h>
#include <llvm/Transforms/Scalar/LoopRotation.h>
#include <llvm/Transforms/Scalar/LoopUnrollPass.h>
#include <llvm/Transforms/Utils/Cloning.h>
#include <llvm/Transforms/Utils/LCSSA.h>
#include <llvm/Transforms/Utils/Local.h>
#include <llvm/Transforms/Utils/LoopSimplify.h>
#include <llvm/Transforms/Utils/LoopUtils.h>

#include <numeric>

using namespace llvm;

namespace unpoint::lower {
namespace {

constexpr unsigned maxInstructions = 200'000;
constexpr StringLiteral remainderMark = "unpoint.remainder";

bool callsDefinition(const Instruction &instruction) {
  const auto *call = dyn_cast<CallInst>(&instruction);
  return call && !call->getCalledFunction()->isDeclaration();
}

} // namespace

bool inlineAllCalls(Module &module, Context &context) {
  Function &entry = ir::entryOf(module);
  SmallVector<CallBase *> calls;
  for (Instruction &instruction : instructions(entry))
    if (callsDefinition(instruction)) calls.push_back(cast<CallInst>(&instruction));
  const bool hasCalls = !calls.empty();
  unsigned size = entry.getInstructionCount();
  while (!calls.empty() && size <= maxInstructions) {
    CallBase &call = *calls.pop_back_val();
    size += call.getCalledFunction()->getInstructionCount();
    InlineFunctionInfo inlined;
    if (!InlineFunction(call, inlined, false, nullptr, false).isSuccess()) internalError("cannot inline a call");
    copy_if(inlined.InlinedCallSites, std::back_inserter(calls), [](CallBase *next) { return callsDefinition(*next); });
  }
  if (size > maxInstructions)
    context.diagnostics.error(context.signature.position,
                              concat("'", context.signature.name, "' is too large to differentiate: the limit is ",
                                     maxInstructions, " instructions, with every call inlined"));
  return hasCalls;
}

bool expandCopies(Module &module, Context & /*context*/) {
  constexpr uint64_t largestElement = 64;
  constexpr uint64_t largestNumber = 16;
  DenseMap<const Value *, unsigned> elementSizes;
  Analyses analyses;
  for (MemIntrinsic *copy : ir::instructionsOf<MemIntrinsic>(module)) {
    ScalarEvolution &evolution = analyses.functions.getResult<ScalarEvolutionAnalysis>(*copy->getFunction());
    const uint64_t multiple = evolution.getConstantMultiple(evolution.getSCEV(copy->getLength())).getLimitedValue();
    const uint64_t size = multiple && multiple <= largestElement ? multiple : std::gcd(multiple, largestNumber);
    if (size > 1) elementSizes[copy] = size;
  }
  analyses.functions.clear();
  const DenseSet<const Instruction *> own(from_range, ir::instructionsOf<LoadInst>(module));
  const DenseSet<const Instruction *> ownStores(from_range, ir::instructionsOf<StoreInst>(module));
  if (!expandMemoryIntrinsicsBy(module, elementSizes)) return false;
  for (Instruction *access : ir::instructionsOf<Instruction>(module))
    if (isa<LoadInst, StoreInst>(access) && getLoadStoreType(access)->isIntegerTy(8) && !own.contains(access) &&
        !ownStores.contains(access))
      access->setMetadata(remainderMark, MDNode::get(module.getContext(), {}));
  return true;
}

bool splitVectorAccesses(Module &module, Context & /*context*/) {
  FoldingBuilder builder(module);
  SmallVector<WeakTrackingVH> vectors;
  for (Instruction *access : ir::instructionsOf<Instruction>(module)) {
    auto *type = isa<LoadInst, StoreInst>(access) ? dyn_cast<FixedVectorType>(getLoadStoreType(access)) : nullptr;
    if (!type) continue;
    builder.SetInsertPoint(access);
    SmallVector<Value *> loaded;
    for (unsigned lane = 0; lane < type->getNumElements(); ++lane) {
      const unsigned offset = lane * type->getScalarSizeInBits() / 8;
      Value *address =
          builder.CreateConstInBoundsGEP1_32(builder.getInt8Ty(), getLoadStorePointerOperand(access), offset);
      const Align alignment = commonAlignment(getLoadStoreAlignment(access), offset);
      if (isa<LoadInst>(access))
        loaded.push_back(builder.CreateAlignedLoad(type->getElementType(), address, alignment, access->isVolatile()));
      else
        builder.CreateAlignedStore(builder.CreateExtractElement(access->getOperand(0), lane), address, alignment,
                                   access->isVolatile());
    }
    for (User *user : make_early_inc_range(access->users())) {
      user->replaceAllUsesWith(loaded[cast<ConstantInt>(user->getOperand(1))->getZExtValue()]);
      cast<Instruction>(user)->eraseFromParent();
    }
    vectors.emplace_back(access->getOperand(0));
    access->eraseFromParent();
  }
  RecursivelyDeleteTriviallyDeadInstructionsPermissive(vectors);
  return !vectors.empty();
}

bool recoverSelects(Module &module, Context & /*context*/) {
  using namespace PatternMatch;
  SmallVector<WeakTrackingVH> blends;
  for (BinaryOperator *blend : ir::instructionsOf<BinaryOperator>(module)) {
    Value *condition = nullptr;
    Value *ifSo = nullptr;
    Value *ifNot = nullptr;
    if (!match(blend, m_c_Or(m_c_And(m_SExt(m_Value(condition)), m_Value(ifSo)),
                             m_c_And(m_Not(m_SExt(m_Deferred(condition))), m_Value(ifNot)))) ||
        !condition->getType()->isIntegerTy(1))
      continue;
    blend->replaceAllUsesWith(IRBuilder<>(blend).CreateSelect(condition, ifSo, ifNot));
    blends.emplace_back(blend);
  }
  RecursivelyDeleteTriviallyDeadInstructionsPermissive(blends);
  return !blends.empty();
}

bool unrollShortLoops(Module &module, Context &context) {
  if (!context.options.optimize) return false;
  constexpr unsigned maxIterations = 32;
  constexpr unsigned maxUnrolledSize = 512;
  const auto readsSharedFloat = [](const Instruction &instruction) {
    const auto *load = dyn_cast<LoadInst>(&instruction);
    const Value *object = load ? getUnderlyingObject(load->getPointerOperand()) : nullptr;
    return isa_and_present<GlobalVariable>(object) && ir::isShared(ir::memoryOf(*object)) &&
           load->getType()->isFPOrFPVectorTy();
  };
  Function &entry = ir::entryOf(module);
  Analyses analyses;
  FunctionPassManager rotate;
  rotate.addPass(createFunctionToLoopPassAdaptor(LoopRotatePass()));
  rotate.run(entry, analyses.functions);
  ScalarEvolution &evolution = analyses.functions.getResult<ScalarEvolutionAnalysis>(entry);
  for (Loop *loop : analyses.functions.getResult<LoopAnalysis>(entry).getLoopsInPreorder()) {
    const BasicBlock &body = *loop->getHeader();
    const unsigned iterations = evolution.getSmallConstantTripCount(loop);
    if (loop->getNumBlocks() == 1 && iterations && iterations <= maxIterations &&
        iterations * body.size() <= maxUnrolledSize && any_of(body, readsSharedFloat))
      addStringMetadataToLoop(loop, "llvm.loop.unroll.full", 1);
  }
  LoopUnrollPass(LoopUnrollOptions(2, /*OnlyWhenForced=*/true)).run(entry, analyses.functions);
  return true;
}

bool mergeReturns(Module &module, Context & /*context*/) {
  const std::vector<ReturnInst *> returns = ir::instructionsOf<ReturnInst>(module);
  if (returns.empty()) return false;
  BasicBlock *exit = BasicBlock::Create(module.getContext(), "", &ir::entryOf(module));
  ReturnInst::Create(module.getContext(), exit);
  for (ReturnInst *early : returns) {
    IRBuilder<>(early).CreateBr(exit);
    early->eraseFromParent();
  }
  return true;
}

bool canonicalizeLoops(Module &module, Context &context) {
  FunctionPassManager passes;
  // With its test at the end, a loop is mirrored by a plain loop.
  if (context.takesReverseDerivative()) passes.addPass(createFunctionToLoopPassAdaptor(LoopRotatePass()));
  passes.addPass(LoopSimplifyPass());
  passes.addPass(LCSSAPass());
  return runLlvmPasses(module, std::move(passes));
}

bool isRemainderOfCopy(const Instruction &access) { return access.getMetadata(remainderMark) != nullptr; }

} // namespace unpoint::lower
