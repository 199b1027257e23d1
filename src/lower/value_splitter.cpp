#include "lower/value_splitter.h"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/IR/CFG.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

using namespace llvm;

namespace unpoint::lower {
namespace {

void inheritName(const Value &original, ArrayRef<Value *> parts) {
  if (!original.hasName()) return;
  for (Value *part : parts)
    if (isa<Instruction, llvm::Argument>(part) && !part->hasName()) part->setName(original.getName() + ".");
}

} // namespace

ValueSplitter::ValueSplitter(Module &module) : module(module), builder(module) {}

bool ValueSplitter::splitsOrHolds(Type *type) const {
  if (splits(type)) return true;
  return type->isStructTy() && any_of(type->subtypes(), [&](Type *member) { return splits(member); });
}

PartTypes ValueSplitter::flatTypes(Type *type) const {
  if (splits(type)) return partTypes(type);
  if (type->isVoidTy()) return {};
  if (!splitsOrHolds(type)) return {type};
  PartTypes types;
  for (Type *member : type->subtypes()) types.append(flatTypes(member));
  return types;
}

Type *ValueSplitter::resultType(Type *type) const {
  const PartTypes types = flatTypes(type);
  if (types.empty()) return Type::getVoidTy(module.getContext());
  return types.size() == 1 ? types.front() : StructType::get(module.getContext(), types);
}

bool ValueSplitter::needsRewrite(const Instruction &instruction) const {
  if (splitsOrHolds(instruction.getType())) return true;
  const auto *call = dyn_cast<CallInst>(&instruction);
  return any_of(call ? call->args() : instruction.operands(),
                [&](const Use &operand) { return splitsOrHolds(operand->getType()); });
}

Parts ValueSplitter::partsOf(Value *value) {
  if (const auto found = replacements.find(value); found != replacements.end()) return found->second;
  auto *constant = dyn_cast<Constant>(value);
  if (!constant || !splitsOrHolds(value->getType())) return {value};
  Parts parts;
  if (isa<UndefValue>(constant)) {
    // Zero, because the parts of a value can have to keep an invariant, and an undefined one would not.
    for (Type *type : flatTypes(value->getType())) parts.push_back(Constant::getNullValue(type));
  } else if (splits(value->getType())) {
    parts = splitConstant(*constant);
  } else {
    for (unsigned member = 0; member < value->getType()->getStructNumElements(); ++member)
      parts.append(partsOf(constant->getAggregateElement(member)));
  }
  return parts;
}

Parts ValueSplitter::repeat(Instruction &instruction) {
  Instruction *copy = builder.Insert(instruction.clone());
  if (copy->getType()->isVoidTy()) return {};
  if (!copy->getType()->isStructTy()) return {copy};
  Parts parts;
  for (unsigned member = 0; member < copy->getType()->getStructNumElements(); ++member)
    parts.push_back(builder.CreateExtractValue(copy, member));
  return parts;
}

Parts ValueSplitter::refuse(Instruction &instruction, const ir::Unsupported &error) {
  const ir::Unsupported reported = ir::unsupportedAt(instruction).value_or(error);
  const PartTypes types = flatTypes(instruction.getType());
  if (types.empty()) ir::markUnsupported(builder, reported);
  // Not constants, from which later passes could conclude that the way here is never taken.
  Parts parts;
  for (Type *type : types) parts.push_back(ir::markUnsupported(builder, reported, type));
  return parts;
}

bool ValueSplitter::run() {
  SmallVector<Function *> functions;
  for (Function &function : module)
    if (!function.isDeclaration()) functions.push_back(&function);
  for (Function *function : functions) declareReplacement(*function);
  for (Function *function : functions) rewriteBody(*function);

  // Backwards, because the folder can answer with an earlier original, or a stand-in, that is itself to be replaced.
  for (Instruction *instruction : reverse(rewritten)) {
    if (!instruction->getType()->isVoidTy() && !splitsOrHolds(instruction->getType()))
      instruction->replaceAllUsesWith(replacements[instruction].front());
  }
  for (const auto &[standIn, phi] : phiStandIns) {
    phi->takeName(standIn);
    standIn->replaceAllUsesWith(phi);
    standIn->eraseFromParent();
  }
  for (Instruction *instruction : rewritten) instruction->dropAllReferences();
  for (Instruction *instruction : rewritten) instruction->eraseFromParent();
  for (const auto &[old, replacement] : newFunctions) replaceFunction(*old, *replacement);
  for (Function &function : make_early_inc_range(module))
    if (function.isDeclaration() && function.use_empty()) function.eraseFromParent();
  return !rewritten.empty() || !newFunctions.empty();
}

// Bodies stay in the old functions until the end, so that a subclass's analyses of them remain valid.
void ValueSplitter::declareReplacement(Function &function) {
  if (none_of(function.getFunctionType()->subtypes(), [&](Type *type) { return splitsOrHolds(type); })) return;
  PartTypes parameters;
  for (Type *type : function.getFunctionType()->params()) parameters.append(flatTypes(type));
  Function *replacement = Function::Create(FunctionType::get(resultType(function.getReturnType()), parameters, false),
                                           function.getLinkage());
  module.getFunctionList().insert(function.getIterator(), replacement);
  replacement->addFnAttrs(AttrBuilder(module.getContext(), function.getAttributes().getFnAttrs()));
  newFunctions[&function] = replacement;

  llvm::Argument *next = replacement->arg_begin();
  for (llvm::Argument &parameter : function.args()) {
    Parts &parts = replacements[&parameter];
    if (!splitsOrHolds(parameter.getType())) {
      AttrBuilder attributes(module.getContext(), parameter.getAttributes());
      next->addAttrs(attributes.removeAttribute(Attribute::Returned));
    }
    for (size_t count = flatTypes(parameter.getType()).size(); count; --count) parts.push_back(next++);
    inheritName(parameter, parts);
  }
}

void ValueSplitter::replaceFunction(Function &old, Function &replacement) {
  for (llvm::Argument &parameter : old.args())
    if (!splitsOrHolds(parameter.getType())) parameter.replaceAllUsesWith(replacements[&parameter].front());
  replacement.splice(replacement.begin(), &old);
  replacement.takeName(&old);
  replacement.copyMetadata(&old, 0);
  old.replaceAllUsesWith(&replacement);
  old.eraseFromParent();
}

void ValueSplitter::rewriteBody(Function &function) {
  EliminateUnreachableBlocks(function);
  // In reverse post-order every operand comes before its users, but for those of a phi.
  std::vector<Instruction *> work;
  for (BasicBlock *block : ReversePostOrderTraversal<Function *>(&function)) {
    for (Instruction &instruction : *block) {
      const auto *call = dyn_cast<CallInst>(&instruction);
      if (needsRewrite(instruction) || (call && newFunctions.contains(call->getCalledFunction())))
        work.push_back(&instruction);
    }
  }
  for (Instruction *instruction : work) {
    builder.SetInsertPoint(instruction);
    builder.setFastMathFlags(isa<FPMathOperator>(instruction) ? instruction->getFastMathFlags() : FastMathFlags());
    std::optional<Parts> parts = rewriteMove(*instruction);
    if (!parts) parts = rewrite(*instruction);
    inheritName(*instruction, *parts);
    replacements[instruction] = std::move(*parts);
    rewritten.push_back(instruction);
  }
  builder.clearFastMathFlags();
  for (Instruction *instruction : work)
    if (auto *phi = dyn_cast<PHINode>(instruction)) completePhi(*phi);
}

std::optional<Parts> ValueSplitter::rewriteMove(Instruction &instruction) {
  Parts parts;
  if (auto *phi = dyn_cast<PHINode>(&instruction)) {
    // The folder would draw conclusions from a phi that lacks its inputs. It knows nothing of a load.
    builder.SetInsertPoint(phi->getParent()->getFirstInsertionPt());
    for (Type *type : flatTypes(phi->getType()))
      parts.push_back(builder.CreateLoad(type, PoisonValue::get(builder.getPtrTy())));
    return parts;
  }
  if (auto *select = dyn_cast<SelectInst>(&instruction); select && !select->getCondition()->getType()->isVectorTy()) {
    const Parts ifTrue = partsFor(select->getTrueValue(), *select);
    const Parts ifFalse = partsFor(select->getFalseValue(), *select);
    for (const auto [one, other] : zip_equal(ifTrue, ifFalse))
      parts.push_back(builder.CreateSelect(wholeOf(select->getCondition()), one, other));
    return parts;
  }
  if (isa<FreezeInst>(instruction)) {
    for (Value *part : partsOf(instruction.getOperand(0))) parts.push_back(builder.CreateFreeze(part));
    return parts;
  }
  if (auto *exit = dyn_cast<ReturnInst>(&instruction)) {
    rewriteReturn(*exit);
    return parts;
  }
  if (auto *call = dyn_cast<CallInst>(&instruction); call && newFunctions.contains(call->getCalledFunction()))
    return rewriteCall(*call, *call->getCalledFunction());

  const bool extracts = isa<ExtractValueInst>(instruction);
  if (!extracts && !isa<InsertValueInst>(instruction)) return std::nullopt;
  const ArrayRef<unsigned> path =
      extracts ? cast<ExtractValueInst>(instruction).getIndices() : cast<InsertValueInst>(instruction).getIndices();
  Type *type = instruction.getOperand(0)->getType();
  size_t first = 0;
  for (const unsigned index : path) {
    if (type->isArrayTy()) first += index * flatTypes(type->getArrayElementType()).size();
    for (unsigned member = 0; type->isStructTy() && member < index; ++member)
      first += flatTypes(type->getStructElementType(member)).size();
    type = GetElementPtrInst::getTypeAtIndex(type, index);
  }
  parts = partsOf(instruction.getOperand(0));
  if (extracts) return Parts(ArrayRef(parts).slice(first, flatTypes(type).size()));
  copy(partsFor(instruction.getOperand(1), instruction), parts.begin() + first);
  return parts;
}

Parts ValueSplitter::rewriteCall(CallInst &call, Function &callee) {
  Parts arguments;
  for (llvm::Argument &parameter : callee.args())
    arguments.append(partsFor(call.getArgOperand(parameter.getArgNo()), parameter));
  CallInst *result = builder.CreateCall(newFunctions[&callee], arguments);
  const size_t count = flatTypes(call.getType()).size();
  if (count == 1) return {result};
  Parts parts;
  for (unsigned index = 0; index < count; ++index) parts.push_back(builder.CreateExtractValue(result, index));
  return parts;
}

void ValueSplitter::rewriteReturn(ReturnInst &exit) {
  const Parts parts = partsFor(exit.getReturnValue(), *exit.getFunction());
  if (parts.size() < 2) {
    builder.Insert(ReturnInst::Create(module.getContext(), parts.empty() ? nullptr : parts.front()));
    return;
  }
  Value *results = PoisonValue::get(resultType(exit.getReturnValue()->getType()));
  for (const auto [index, part] : enumerate(parts)) results = builder.CreateInsertValue(results, part, index);
  builder.CreateRet(results);
}

void ValueSplitter::completePhi(PHINode &phi) {
  SmallVector<PHINode *> phis;
  builder.SetInsertPoint(&phi);
  for (Value *standIn : replacements[&phi]) {
    phis.push_back(builder.CreatePHI(standIn->getType(), phi.getNumIncomingValues()));
    phiStandIns.emplace_back(cast<Instruction>(standIn), phis.back());
  }
  SmallDenseMap<BasicBlock *, Parts> fromBlock; // several edges from one block must carry the very same values
  for (const auto [block, value] : zip_equal(phi.blocks(), phi.incoming_values())) {
    const auto [incoming, isNew] = fromBlock.try_emplace(block);
    if (isNew) {
      // A rewritten terminator still stands behind its replacement.
      Instruction *end = block->getTerminator();
      builder.SetInsertPoint(end->getPrevNode() && end->getPrevNode()->isTerminator() ? end->getPrevNode() : end);
      incoming->second = partsFor(value, phi);
    }
    for (const auto [part, input] : zip_equal(phis, incoming->second)) part->addIncoming(input, block);
  }
}

} // namespace unpoint::lower
