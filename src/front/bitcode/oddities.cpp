#include "front/bitcode/oddities.h"

#include "core/text.h"
#include "ir/markers.h"

#include <llvm/IR/InstIterator.h>

using namespace llvm;

namespace unpoint::front {
namespace {

bool isListOfConstructors(const GlobalVariable &list) {
  if (!list.hasInitializer() || list.getInitializer()->isNullValue()) return true;
  const auto *entries = dyn_cast<ConstantArray>(list.getInitializer());
  return entries && all_of(entries->operand_values(), [](const Value *entry) {
           return isa<ConstantStruct>(entry) && isa<ConstantInt>(cast<ConstantStruct>(entry)->getOperand(0));
         });
}

/// A resolver would choose among versions for a CPU.
void undefineIndirectFunctions(Module &module) {
  for (GlobalIFunc &indirect : make_early_inc_range(module.ifuncs())) {
    Function *undefined = Function::Create(FunctionType::get(Type::getVoidTy(module.getContext()), false),
                                           GlobalValue::ExternalLinkage, indirect.getAddressSpace(), "", &module);
    undefined->takeName(&indirect);
    indirect.replaceAllUsesWith(undefined);
    indirect.eraseFromParent();
  }
}

/// These say how a CPU links or signs the address of a symbol.
void unwrapSymbols(Module &module) {
  for (GlobalValue &global : module.global_values()) {
    SmallVector<WeakTrackingVH> users(global.users());
    for (Value *user : users)
      if (isa_and_nonnull<NoCFIValue, DSOLocalEquivalent, ConstantPtrAuth>(user))
        user->replaceAllUsesWith(cast<Constant>(user)->getOperand(0));
    global.removeDeadConstantUsers();
  }
}

/// A position, or a name with at most one number. LLVM's passes assume that a count has its number.
bool isSoundHint(const Metadata *operand) {
  const auto *hint = dyn_cast_or_null<MDNode>(operand);
  if (!hint || isa<DILocation>(hint)) return hint;
  const auto *name = hint->getNumOperands() ? dyn_cast_or_null<MDString>(hint->getOperand(0)) : nullptr;
  if (!name || hint->getNumOperands() > 2) return false;
  if (hint->getNumOperands() == 1) return !name->getString().ends_with("count");
  const auto *number = mdconst::dyn_extract_or_null<ConstantInt>(hint->getOperand(1));
  return number && number->getBitWidth() <= 32;
}

/// A loop's node starts with itself. The branches of one loop share it.
MDNode *withSoundHints(MDNode &loop) {
  if (!loop.getNumOperands() || loop.getOperand(0) != &loop) return nullptr;
  SmallVector<Metadata *> operands = {nullptr};
  copy_if(drop_begin(loop.operands()), std::back_inserter(operands), isSoundHint);
  if (operands.size() == loop.getNumOperands()) return &loop;
  MDNode *sound = MDNode::getDistinct(loop.getContext(), operands);
  sound->replaceOperandWith(0, sound);
  return sound;
}

class InstructionCleaner {
public:
  void clean(Instruction &instruction) {
    if (MDNode *loop = instruction.getMetadata(LLVMContext::MD_loop)) {
      const auto [known, isNew] = loops.try_emplace(loop);
      if (isNew) known->second = withSoundHints(*loop);
      instruction.setMetadata(LLVMContext::MD_loop, known->second);
    }
    if (const std::string reason = obstacleIn(instruction); !reason.empty()) {
      IRBuilder<> builder(instruction.getParent(), isa<PHINode>(instruction)
                                                       ? instruction.getParent()->getFirstInsertionPt()
                                                       : instruction.getIterator());
      builder.SetCurrentDebugLocation(instruction.getDebugLoc());
      ir::markUnsupported(builder, {reason});
      if (instruction.isTerminator()) return;
      if (!instruction.use_empty()) instruction.replaceAllUsesWith(PoisonValue::get(instruction.getType()));
      instruction.eraseFromParent();
    }
  }

private:
  std::string obstacleIn(const Instruction &instruction) {
    if (isa<VAArgInst>(instruction)) return "the instruction 'va_arg' is not supported";
    SmallVector<Type *> types = {instruction.getType()};
    for (const Value *operand : instruction.operand_values()) types.push_back(operand->getType());
    if (const auto *variable = dyn_cast<AllocaInst>(&instruction)) types.push_back(variable->getAllocatedType());
    if (const auto *step = dyn_cast<GetElementPtrInst>(&instruction)) types.push_back(step->getSourceElementType());
    const auto *odd = find_if(types, [&](Type *type) { return isForeign(type); });
    std::string name;
    if (odd != types.end()) raw_string_ostream(name) << **odd;
    return name.empty() ? name : concat("the type '", name, "' is not supported");
  }

  /// Whether it has a part whose size or meaning only some other processor knows.
  bool isForeign(Type *type) {
    if (isa<ScalableVectorType, TargetExtType>(type)) return true;
    if (!type->isAggregateType()) return false;
    if (const auto known = aggregates.find(type); known != aggregates.end()) return known->second;
    const bool verdict = any_of(type->subtypes(), [&](Type *part) { return isForeign(part); });
    return aggregates[type] = verdict;
  }

  DenseMap<const MDNode *, MDNode *> loops;
  DenseMap<const Type *, bool> aggregates;
};

} // namespace

std::string findOddFault(const Module &module) {
  for (const GlobalValue &global : module.global_values()) {
    const StringRef name = global.getName();
    if (name.starts_with("unpoint.")) return concat("the name '", name, "' is reserved");
    if (!isa<Function>(global) && name.starts_with("llvm.") && !global.use_empty())
      return concat("code refers to '", name, '\'');
  }
  for (const StringRef name : {"llvm.global_ctors", "llvm.global_dtors"})
    if (const GlobalVariable *list = module.getNamedGlobal(name); list && !isListOfConstructors(*list))
      return concat('\'', name, "' is malformed");
  return "";
}

void removeOddities(Module &module) {
  unwrapSymbols(module);
  undefineIndirectFunctions(module);
  InstructionCleaner cleaner;
  for (Function &function : module)
    for (Instruction &instruction : make_early_inc_range(instructions(function))) cleaner.clean(instruction);
}

} // namespace unpoint::front
