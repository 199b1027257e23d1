#include "lower/calls/indirect_calls.h"

#include "ir/calls.h"
#include "ir/markers.h"
#include "ir/reachable.h"
#include "ir/source.h"
#include "lower/analysis/points_to.h"

#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/Analysis/ConstantFolding.h>
#include <llvm/Transforms/Utils/Local.h>

using namespace llvm;

namespace unpoint::lower {
namespace {

using Callees = SmallSetVector<Function *, 4>;

/// The call may ignore the result. Careless C also passes too much, which is allowed where the analysis has kept track
/// of the pointer, and so offers no functions that cannot arrive. A sole candidate may even differ in its types.
bool canReceive(const Function &callee, const CallInst &call, bool isTracked, bool isTheOnlyOne) {
  if (call.arg_size() < callee.arg_size()) return false;
  if (call.arg_size() > callee.arg_size() && !isTracked && !isTheOnlyOne) return false;
  const auto fits = [&](Type *from, Type *to) {
    return from == to || (isTheOnlyOne && CastInst::isBitOrNoopPointerCastable(from, to, call.getDataLayout()));
  };
  for (const auto [argument, parameter] : zip(call.args(), callee.args()))
    if (!fits(argument->getType(), parameter.getType()) ||
        call.getAttributes().hasParamAttr(parameter.getArgNo(), Attribute::ByVal) != parameter.hasByValAttr())
      return false;
  return call.use_empty() || fits(callee.getReturnType(), call.getType());
}

/// The analysis does not know where in a virtual table an object's pointer to it points, and so offers every slot.
/// But C++ only ever stores the addresses that the module spells out.
std::optional<Callees> virtualCallees(const CallInst &call, const PointsTo &pointsTo) {
  const auto *slot = dyn_cast<LoadInst>(call.getCalledOperand());
  if (!slot) return std::nullopt;
  const DataLayout &layout = call.getDataLayout();
  APInt distance(layout.getIndexTypeSizeInBits(slot->getPointerOperandType()), 0);
  const auto *table =
      dyn_cast<LoadInst>(slot->getPointerOperand()->stripAndAccumulateConstantOffsets(layout, distance, true));
  if (!table || !loadsVirtualTable(*table)) return std::nullopt;

  Callees callees;
  for (const Region *region : pointsTo.regionsOf(*table)) {
    for (User *user : region->object->users()) {
      if (!isa<ConstantExpr>(user) || !user->getType()->isPointerTy()) continue;
      Constant *entry = ConstantFoldLoadFromConstPtr(cast<Constant>(user), slot->getType(), distance, layout);
      if (auto *callee = dyn_cast_or_null<Function>(entry)) callees.insert(callee);
    }
  }
  return callees;
}

struct Choice {
  Callees callees;
  bool isComplete; ///< the pointer is always one of them
};

Choice choiceAt(const CallInst &call, const PointsTo &pointsTo) {
  const Value &pointer = *call.getCalledOperand();
  const std::optional<Callees> slots = virtualCallees(call, pointsTo);
  const auto regions = pointsTo.regionsOf(pointer);
  Callees callees;
  for (const Region *region : regions)
    if (auto *callee = dyn_cast<Function>(region->object); callee && (!slots || slots->contains(callee)))
      callees.insert(callee);
  const bool isTheOnlyOne = callees.size() == 1;
  const bool isTracked = !pointsTo.mayBeForged(pointer);
  callees.remove_if([&](const Function *callee) { return !canReceive(*callee, call, isTracked, isTheOnlyOne); });
  // A slot of a virtual table holds a function of the call's type, but another kernel may have made the object.
  const bool isCertain = (slots && !pointsTo.mayComeFromHost(pointer)) ||
                         (callees.size() == regions.size() && pointsTo.isAlwaysAddress(pointer));
  return {callees, !callees.empty() && isCertain};
}

Value *callDirectly(Function &callee, const CallInst &call, IRBuilder<> &builder) {
  SmallVector<Value *> arguments;
  for (const auto [argument, parameter] : zip(call.args(), callee.args()))
    arguments.push_back(builder.CreateBitOrPointerCast(argument, parameter.getType()));
  CallInst *result = builder.CreateCall(&callee, arguments);
  // The optimizer looks at the call, not the callee, to learn that an argument is copied.
  for (const llvm::Argument &parameter : callee.args())
    if (parameter.hasByValAttr()) result->addParamAttr(parameter.getArgNo(), parameter.getAttribute(Attribute::ByVal));
  return call.use_empty() ? nullptr : builder.CreateBitOrPointerCast(result, call.getType());
}

/// The place of the pointer among the callees, or else their number. The optimizer would look at every branch of a
/// chain for each of the later ones.
Value *indexAmong(const Callees &callees, Value *pointer, IRBuilderBase &builder) {
  Value *index = builder.getInt32(callees.size());
  for (const auto [number, callee] : enumerate(callees))
    index = builder.CreateSelect(builder.CreateICmpEQ(pointer, callee), builder.getInt32(number), index);
  return index;
}

void resolve(CallInst &call, const Callees &callees, bool checksPointer) {
  if (const auto *named = dyn_cast<Function>(call.getCalledOperand()); named && callees.empty()) {
    return ir::replaceWithUnsupported(call,
                                      {concat("this call does not match the type of '", ir::displayName(*named), "'"),
                                       "declare the function with a prototype that agrees with its definition"});
  }
  BasicBlock *done = call.getParent();
  BasicBlock *head = done->splitBasicBlockBefore(&call);
  head->getTerminator()->eraseFromParent();
  IRBuilder<> builder(&call);
  PHINode *result = call.use_empty() ? nullptr : builder.CreatePHI(call.getType(), callees.size());
  const auto newBlock = [&] { return BasicBlock::Create(call.getContext(), "", done->getParent(), done); };

  builder.SetInsertPoint(head);
  constexpr size_t longestChain = 64;
  SwitchInst *choice = callees.size() > longestChain
                           ? builder.CreateSwitch(indexAmong(callees, call.getCalledOperand(), builder), newBlock())
                           : nullptr;
  for (Function *callee : callees) {
    BasicBlock *otherwise = nullptr;
    if (checksPointer || callee != callees.back()) {
      otherwise = choice ? choice->getDefaultDest() : newBlock();
      BasicBlock *matched = newBlock();
      if (choice)
        choice->addCase(builder.getInt32(choice->getNumCases()), matched);
      else
        builder.CreateCondBr(builder.CreateICmpEQ(call.getCalledOperand(), callee), matched, otherwise);
      builder.SetInsertPoint(matched);
    }
    Value *value = callDirectly(*callee, call, builder);
    if (result) result->addIncoming(value, builder.GetInsertBlock());
    builder.CreateBr(done);
    if (otherwise) builder.SetInsertPoint(otherwise);
  }
  if (checksPointer) {
    ir::markTrap(builder, "call through a pointer that is not to a function of this type");
    builder.CreateUnreachable();
  }
  if (result) call.replaceAllUsesWith(result);
  call.eraseFromParent();
}

/// Inlining a function at each of many places where it only might be called multiplies code that mostly never runs.
void keepFrequentCandidatesApart(ArrayRef<Choice> choices) {
  constexpr unsigned manyCalls = 6;
  constexpr unsigned fewInstructions = 10;
  DenseMap<const Function *, unsigned> calls;
  for (const auto &[callees, isComplete] : choices)
    for (Function *callee : callees)
      if (callees.size() > 1 && ++calls[callee] == manyCalls && callee->getInstructionCount() > fewInstructions &&
          !callee->hasFnAttribute(Attribute::AlwaysInline))
        callee->addFnAttr(Attribute::NoInline);
}

void replaceAddress(Function &function) {
  Type *empty = ArrayType::get(Type::getInt8Ty(function.getContext()), 0);
  auto *token = new GlobalVariable(*function.getParent(), empty, true, GlobalValue::InternalLinkage,
                                   Constant::getNullValue(empty), function.getName() + ".address");
  token->setAlignment(Align(16)); // a pointer to a member function keeps a flag in the lowest bit
  ir::replaceAddressOf(function, token);
}

} // namespace

bool resolveIndirectCalls(Module &module, Context &context) {
  std::vector<CallInst *> calls = ir::instructionsOf<CallInst>(module);
  std::erase_if(calls, [](const CallInst *call) { return call->getCalledFunction(); });
  if (!calls.empty()) {
    const PointsTo &pointsTo = context.analyses.pointsTo(module);
    const auto choices = map_to_vector(calls, [&](const CallInst *call) { return choiceAt(*call, pointsTo); });
    keepFrequentCandidatesApart(choices);
    for (const auto [call, choice] : zip_equal(calls, choices))
      resolve(*call, choice.callees, !choice.isComplete || context.options.checkBounds);
    for (Function *function : ir::calleesFirst(module)) removeUnreachableBlocks(*function);
  }
  bool changed = !calls.empty();
  for (Function &function : module) {
    function.removeDeadConstantUsers();
    if (!function.hasAddressTaken()) continue;
    replaceAddress(function);
    changed = true;
  }
  return changed;
}

} // namespace unpoint::lower
