#include "lower/shields.h"

#include "ir/memory.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>

using namespace llvm;

namespace unpoint::lower {
namespace {

constexpr StringLiteral anyShield = "unpoint.shield.";
constexpr StringLiteral comparedShield = "unpoint.shield.compared.";
constexpr StringLiteral firstShield = "unpoint.shield.first.";

bool calls(const Value &value, StringRef shield) {
  const auto *call = dyn_cast<CallInst>(&value);
  return call && call->getCalledOperand()->getName().starts_with(shield);
}

Intrinsic::ID intrinsicAt(const Value &value) {
  const auto *call = dyn_cast<IntrinsicInst>(&value);
  return call ? call->getIntrinsicID() : Intrinsic::not_intrinsic;
}

bool compares(const Value &value) {
  return isa<CmpInst, SwitchInst>(value) || intrinsicAt(value) == Intrinsic::is_fpclass;
}

bool choosesExtreme(const Value &value) {
  return is_contained({Intrinsic::minnum, Intrinsic::maxnum, Intrinsic::minimum, Intrinsic::maximum,
                       Intrinsic::minimumnum, Intrinsic::maximumnum},
                      intrinsicAt(value));
}

/// The values of a function that may be floats with a derivative, or may have been computed from their bits.
class Carriers {
public:
  explicit Carriers(Function &function) {
    for (const llvm::Argument &parameter : function.args()) add(parameter);
    for (const Instruction &instruction : instructions(function))
      if (comesFromOutside(instruction)) add(instruction);
    size_t next = 0;
    while (next < values.size())
      for (const User *user : values[next++]->users())
        if (!isa<FPToSIInst, FPToUIInst>(user) && !calls(*user, comparedShield)) add(*user);
  }

  bool has(const Value *value) const { return values.contains(value); }
  bool hasOperandOf(const User &user) const {
    return any_of(user.operand_values(), [&](const Value *operand) { return has(operand); });
  }

private:
  static bool comesFromOutside(const Instruction &instruction) {
    if (const auto *load = dyn_cast<LoadInst>(&instruction)) {
      const auto *variable = dyn_cast<GlobalVariable>(getUnderlyingObject(load->getPointerOperand()));
      return !variable ||
             (ir::memoryOf(*variable) != ir::Memory::Constant && ir::memoryOf(*variable) != ir::Memory::Parameters);
    }
    const auto *call = dyn_cast<CallBase>(&instruction);
    const Function *callee = call ? call->getCalledFunction() : nullptr;
    return instruction.mayReadFromMemory() || (call && (!callee || !callee->isDeclaration()));
  }

  void add(const Value &value) {
    const Type *type = value.getType()->getScalarType();
    if (!type->isVoidTy() && !type->isPointerTy() && !type->isIntegerTy(1)) values.insert(&value);
  }

  SetVector<const Value *> values;
};

/// Lane by lane, so that the passes that split vectors need not know of shields.
Value *shielded(Value *value, StringRef shield, IRBuilderBase &builder) {
  Type *type = value->getType();
  if (const auto *vector = dyn_cast<FixedVectorType>(type)) {
    Value *result = PoisonValue::get(type);
    for (const unsigned lane : seq(vector->getNumElements()))
      result = builder.CreateInsertElement(result, shielded(builder.CreateExtractElement(value, lane), shield, builder),
                                           lane);
    return result;
  }
  std::string name;
  raw_string_ostream(name) << shield << *type;
  auto *function =
      cast<Function>(builder.GetInsertBlock()->getModule()->getOrInsertFunction(name, type, type).getCallee());
  if (!function->isSpeculatable()) {
    function->setDoesNotAccessMemory();
    function->setDoesNotThrow();
    function->setWillReturn();
    function->setSpeculatable();
    function->addFnAttr("call-inline-cost", "0");
  }
  return builder.CreateCall(function, value);
}

} // namespace

bool addShields(Module &module, Context &context) {
  if (context.specialization.derivatives.empty()) return false;
  module.getOrInsertNamedMetadata(anyShield);
  for (Function &function : module) {
    const Carriers carriers(function);
    for (Instruction &instruction : instructions(function)) {
      IRBuilder<> builder(&instruction);
      if (choosesExtreme(instruction) && carriers.hasOperandOf(instruction) &&
          !calls(*instruction.getOperand(0), firstShield))
        instruction.setOperand(0, shielded(instruction.getOperand(0), firstShield, builder));
      if (!compares(instruction)) continue;
      for (Use &operand : instruction.operands())
        if (carriers.has(operand)) operand = shielded(operand, comparedShield, builder);
    }
  }
  return true;
}

PreservedAnalyses LiftShields::run(Function &function, FunctionAnalysisManager & /*analyses*/) {
  if (!function.getParent()->getNamedMetadata(anyShield)) return PreservedAnalyses::all();
  const Carriers carriers(function);
  for (Instruction &shield : make_early_inc_range(instructions(function))) {
    if (!calls(shield, anyShield) || carriers.has(shield.getOperand(0))) continue;
    const bool keepsOrder = calls(shield, firstShield);
    shield.replaceUsesWithIf(shield.getOperand(0),
                             [&](const Use &use) { return !keepsOrder || !carriers.has(use.getUser()); });
    if (shield.use_empty()) shield.eraseFromParent();
  }
  return PreservedAnalyses::allInSet<CFGAnalyses>();
}

bool dropShields(Module &module, Context & /*context*/) {
  if (NamedMDNode *mark = module.getNamedMetadata(anyShield)) mark->eraseFromParent();
  for (Function &shield : make_early_inc_range(module)) {
    if (!shield.getName().starts_with(anyShield)) continue;
    for (User *call : make_early_inc_range(shield.users())) {
      call->replaceAllUsesWith(call->getOperand(0));
      cast<Instruction>(call)->eraseFromParent();
    }
    shield.eraseFromParent();
  }
  return true;
}

} // namespace unpoint::lower
