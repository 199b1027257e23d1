#include "front/air/constants.h"

#include "front/air/types.h"
#include "ir/reachable.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Analysis/ConstantFolding.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Utils/CtorUtils.h>
#include <llvm/Transforms/Utils/Evaluator.h>

using namespace llvm;

namespace unpoint::front::air {
namespace {

constexpr StringLiteral listName = "air.function_constants";

struct Declaration {
  GlobalVariable *variable;
  FunctionConstant constant;
  bool isRequired;
};

bool answersTo(const FunctionConstant &constant, StringRef key) {
  uint32_t index = 0;
  return key.getAsInteger(10, index) ? key == constant.name : index == constant.index;
}

std::vector<Declaration> declarationsOf(const Module &module, const Options &options) {
  std::vector<Declaration> declarations;
  if (!hasFunctionConstants(module)) return declarations;
  for (const Node node : module.getNamedMetadata(listName)->operands()) {
    if (!node.number(3)) continue;
    FunctionConstant constant{node.text(2).str(), node.text(1).str(), *node.number(3)};
    for (const auto &[key, value] : options.specialization.constants)
      if (answersTo(constant, key)) constant.value = value;
    declarations.push_back({node.constant<GlobalVariable>(), std::move(constant), node.number(4) == 1U});
  }
  sort(declarations, [](const auto &one, const auto &other) { return one.constant.index < other.constant.index; });
  return declarations;
}

Constant *parseScalar(StringRef text, Type *type, Field::Kind kind) {
  if (type->isFloatingPointTy()) {
    APFloat value(type->getFltSemantics());
    const auto status = expectedToOptional(value.convertFromString(text, APFloat::rmNearestTiesToEven));
    return status && !(*status & APFloat::opOverflow) ? ConstantFP::get(type, value) : nullptr;
  }
  if (!type->isIntegerTy()) return nullptr;
  if (kind == Field::Kind::Bool) {
    const bool isTrue = text == "true" || text == "1";
    return isTrue || text == "false" || text == "0" ? ConstantInt::get(type, isTrue) : nullptr;
  }
  const unsigned width = type->getIntegerBitWidth();
  const bool isHexadecimal = text.consume_front_insensitive("0x");
  if (int64_t value = 0; kind == Field::Kind::Signed && !isHexadecimal)
    return !text.getAsInteger(10, value) && isIntN(width, value) ? ConstantInt::getSigned(type, value) : nullptr;
  uint64_t bits = 0;
  return !text.getAsInteger(isHexadecimal ? 16 : 10, bits) && isUIntN(width, bits) ? ConstantInt::get(type, bits)
                                                                                   : nullptr;
}

/// Null if the text is no value of the type.
Constant *parseValue(const FunctionConstant &constant, Type *type) {
  const std::vector<Field> fields = fieldsOf(constant.type);
  const Field::Kind kind = fields.empty() ? Field::Kind::Signed : fields.front().kind;
  SmallVector<Constant *> lanes;
  for (const StringRef text : split(*constant.value, ','))
    lanes.push_back(parseScalar(text.trim(), type->getScalarType(), kind));
  const auto *vector = dyn_cast<FixedVectorType>(type);
  if (is_contained(lanes, nullptr) || lanes.size() != (vector ? vector->getNumElements() : 1)) return nullptr;
  return vector ? ConstantVector::get(lanes) : lanes.front();
}

void answerWhetherDefined(Module &module, const SmallPtrSetImpl<const Value *> &defined) {
  Function *query = module.getFunction("air.is_function_constant_defined");
  if (!query || !query->getReturnType()->isIntegerTy() || query->arg_size() != 1) return;
  for (User *user : make_early_inc_range(query->users())) {
    auto *call = dyn_cast<CallInst>(user);
    if (!call || call->getCalledFunction() != query) continue;
    const Value *variable = call->getArgOperand(0)->stripPointerCasts();
    if (!isa<GlobalVariable>(variable)) continue;
    call->replaceAllUsesWith(ConstantInt::get(call->getType(), defined.contains(variable)));
    call->eraseFromParent();
  }
}

/// A constant without a value is zero. A GPU divides by it without harm, but LLVM would make all that follows poison.
/// The zero can come by way of memory and calls, so every variable divisor is guarded.
void guardDivisions(Function &function) {
  for (Instruction &instruction : instructions(function)) {
    if (!instruction.isIntDivRem() || isa<ConstantData>(instruction.getOperand(1))) continue;
    IRBuilder<> builder(&instruction);
    Value *divisor = instruction.getOperand(1);
    instruction.setOperand(
        1, builder.CreateSelect(builder.CreateIsNull(divisor), ConstantInt::get(divisor->getType(), 1), divisor));
  }
}

/// LLVM's evaluator gives up at a direct call of an intrinsic, but folds an indirect one. So while this lives, the
/// calls that a constructor may reach go through a cast.
class IndirectIntrinsics {
public:
  explicit IndirectIntrinsics(const Function &constructor) {
    ir::GlobalSet reachable;
    ir::addReachable(constructor, reachable);
    for (const GlobalValue *global : reachable)
      if (const auto *function = dyn_cast<Function>(global))
        for (Instruction &instruction : instructions(const_cast<Function *>(function))) hide(instruction);
  }
  IndirectIntrinsics(const IndirectIntrinsics &) = delete;
  IndirectIntrinsics &operator=(const IndirectIntrinsics &) = delete;

  ~IndirectIntrinsics() {
    for (Instruction *cast : casts) {
      cast->replaceAllUsesWith(cast->getOperand(0));
      cast->eraseFromParent();
    }
  }

private:
  void hide(Instruction &instruction) {
    auto *call = dyn_cast<IntrinsicInst>(&instruction);
    Function *callee = call ? call->getCalledFunction() : nullptr;
    if (callee && canConstantFoldCallTo(call, callee))
      call->setCalledOperand(casts.emplace_back(new BitCastInst(callee, callee->getType(), "", call->getIterator())));
  }

  std::vector<Instruction *> casts;
};

} // namespace

bool hasFunctionConstants(const Module &module) { return module.getNamedMetadata(listName); }

std::vector<FunctionConstant> assignConstants(Module &module, const Request &request) {
  for (GlobalVariable &variable : module.globals()) {
    if (variable.getSection() != "air.fc_initializer" || !variable.getValueType()->isSized()) continue;
    variable.setInitializer(Constant::getNullValue(variable.getValueType()));
    variable.setExternallyInitialized(false);
    variable.setSection("");
  }
  std::vector<FunctionConstant> constants;
  SmallPtrSet<const Value *, 8> defined;
  for (const auto &[variable, constant, isRequired] : declarationsOf(module, request.options)) {
    if (constants.empty() || constants.back().index != constant.index) constants.push_back(constant);
    if (!variable || !constant.value) continue;
    defined.insert(variable);
    if (Constant *value = parseValue(constant, variable->getValueType()))
      variable->setInitializer(value);
    else
      request.diagnostics.usageError(concat("invalid value '", *constant.value, "' for the function constant '",
                                            constant.name, "': expected ", constant.type));
  }
  answerWhetherDefined(module, defined);
  if (!constants.empty())
    for (Function &function : module) guardDivisions(function);
  return constants;
}

std::vector<std::string> missingConstants(const Module &module, const Options &options) {
  std::vector<std::string> names;
  for (const auto &[variable, constant, isRequired] : declarationsOf(module, options))
    if (isRequired && !constant.value) names.push_back(constant.name);
  return names;
}

void runConstructors(Module &module) {
  bool ranAll = true;
  optimizeGlobalCtorsList(module, [&](uint32_t /*priority*/, Function *constructor) {
    const IndirectIntrinsics foldable(*constructor);
    Evaluator evaluator(module.getDataLayout(), nullptr);
    Constant *result = nullptr;
    ranAll = ranAll && !constructor->isDeclaration() &&
             evaluator.EvaluateFunction(constructor, result, SmallVector<Constant *>());
    if (ranAll)
      for (const auto &[variable, value] : evaluator.getMutatedInitializers()) variable->setInitializer(value);
    return ranAll;
  });
  GlobalVariable *list = module.getNamedGlobal("llvm.global_ctors");
  if (list && list->hasInitializer() && !list->getInitializer()->isNullValue()) return;
  if (list) list->eraseFromParent();
  for (GlobalVariable &variable : module.globals())
    if (variable.getAddressSpace() == space::constant) variable.setConstant(true);
}

std::optional<uint32_t> settledNumber(Node node) {
  const auto *variable = node.constant<GlobalVariable>();
  if (!variable) return node.number();
  const auto *value = variable->isConstant() && variable->hasInitializer()
                          ? dyn_cast<ConstantInt>(variable->getInitializer())
                          : nullptr;
  return value ? std::optional<uint32_t>(value->getLimitedValue(UINT32_MAX)) : std::nullopt;
}

void checkConstantOptions(ArrayRef<FunctionConstant> constants, const Options &options, Diagnostics &diagnostics) {
  for (const std::string &key : make_first_range(options.specialization.constants)) {
    if (any_of(constants, [&](const FunctionConstant &constant) { return answersTo(constant, key); })) continue;
    const std::string message = concat("--constant: no entry point has a function constant '", key, '\'');
    // Metal lets a host give one set of indices to every function.
    if (all_of(key, isDigit))
      diagnostics.warning({}, message);
    else
      diagnostics.usageError(message + "; `unpoint inspect` lists them");
  }
}

} // namespace unpoint::front::air
