#include "ir/maths.h"

#include "core/diagnostics.h"

using namespace llvm;

namespace unpoint::ir {
namespace {

constexpr StringLiteral deferredPrefix = "unpoint.maths.";
constexpr Intrinsic::ID none = Intrinsic::not_intrinsic;

// clang-format off
constexpr MathsFunction functions[] = {
    {"sin", Intrinsic::sin}, {"cos", Intrinsic::cos}, {"tan", Intrinsic::tan}, {"sincos", Intrinsic::sincos},
    {"asin", Intrinsic::asin}, {"acos", Intrinsic::acos}, {"atan", Intrinsic::atan}, {"atan2", Intrinsic::atan2},
    {"sinpi"}, {"cospi"}, {"tanpi"}, {"asinpi"}, {"acospi"}, {"atanpi"}, {"atan2pi"},
    {"sinh", Intrinsic::sinh}, {"cosh", Intrinsic::cosh}, {"tanh", Intrinsic::tanh}, {"asinh"}, {"acosh"}, {"atanh"},
    {"exp", Intrinsic::exp}, {"exp2", Intrinsic::exp2}, {"exp10", Intrinsic::exp10}, {"expm1"},
    {"log", Intrinsic::log}, {"log2", Intrinsic::log2}, {"log10", Intrinsic::log10}, {"log1p"},
    {"pow", Intrinsic::pow}, {"powi", Intrinsic::powi}, {"pown"}, {"powr"}, {"rootn"}, {"cbrt"}, {"hypot"},
    {"rsqrt"}, {"erf"}, {"erfc"}, {"lgamma"}, {"tgamma"},

    {"fabs", Intrinsic::fabs, false}, {"copysign", Intrinsic::copysign, false}, {"sqrt", Intrinsic::sqrt, false},
    {"fma", Intrinsic::fma, false}, {"fmin", Intrinsic::minnum, false}, {"fmax", Intrinsic::maxnum, false},
    {"floor", Intrinsic::floor, false}, {"ceil", Intrinsic::ceil, false}, {"trunc", Intrinsic::trunc, false},
    {"round", Intrinsic::round, false}, {"roundeven", Intrinsic::roundeven, false}, {"rint", Intrinsic::rint, false},
    {"nearbyint", Intrinsic::nearbyint, false}, {"lround", Intrinsic::lround, false},
    {"llround", Intrinsic::llround, false}, {"lrint", Intrinsic::lrint, false}, {"llrint", Intrinsic::llrint, false},
    {"ldexp", Intrinsic::ldexp, false}, {"scalbn", Intrinsic::ldexp, false}, {"scalbln", Intrinsic::ldexp, false},
    {"frexp", Intrinsic::frexp, false}, {"modf", Intrinsic::modf, false},
    {"fmod", none, false}, {"remainder", none, false}, {"remquo", none, false}, {"fdim", none, false},
    {"nextafter", none, false}, {"logb", none, false}, {"ilogb", none, false},
};
// clang-format on

const MathsFunction *named(StringRef name) {
  const auto *found = std::ranges::find(functions, name, &MathsFunction::name);
  return found == std::end(functions) ? nullptr : found;
}

/// The name of a function at global scope, from its symbol.
StringRef unmangled(StringRef symbol) {
  size_t length = 0;
  return !symbol.consume_front("_Z") || symbol.consumeInteger(10, length) ? "" : symbol.take_front(length);
}

Function *declareDeferred(Module &module, const MathsFunction &maths, FunctionType *type) {
  SmallVector<Type *> overloads;
  if (maths.intrinsic != none && Intrinsic::getIntrinsicSignature(maths.intrinsic, type, overloads))
    return Intrinsic::getOrInsertDeclaration(&module, maths.intrinsic, overloads);
  std::string name;
  raw_string_ostream(name) << deferredPrefix << maths.name << '.' << *type;
  auto *function = cast<Function>(module.getOrInsertFunction(name, type).getCallee());
  const bool stores = type->params().back()->isPointerTy();
  function->setMemoryEffects(stores ? MemoryEffects::argMemOnly() : MemoryEffects::none());
  function->setDoesNotThrow();
  function->setWillReturn();
  return function;
}

/// An exact function that libclc writes out for `double` waits too: with `--f64=demote`, that code would be wrong.
bool mustWait(const MathsFunction &maths, const FunctionType &type, bool forDerivatives) {
  const Type *operand = type.getNumParams() ? type.getParamType(0)->getScalarType() : nullptr;
  if (!operand || !operand->isFloatingPointTy()) return false;
  const bool scales = maths.intrinsic == Intrinsic::ldexp || maths.intrinsic == Intrinsic::frexp;
  if (forDerivatives && scales) return !type.getReturnType()->isVectorTy();
  return maths.approximates || (maths.intrinsic == none && (operand->isDoubleTy() || forDerivatives));
}

/// `sincos` returns the sine and stores the cosine. Apart, they leave the variable free to become a value.
void splitSineAndCosine(Function &function) {
  for (User *user : make_early_inc_range(function.users())) {
    auto *call = dyn_cast<CallInst>(user);
    if (!call || call->arg_size() != 2) continue;
    IRBuilder<> builder(call);
    Value *angle = call->getArgOperand(0);
    builder.CreateStore(builder.CreateUnaryIntrinsic(Intrinsic::cos, angle, call), call->getArgOperand(1));
    call->replaceAllUsesWith(builder.CreateUnaryIntrinsic(Intrinsic::sin, angle, call));
    call->eraseFromParent();
  }
  if (function.use_empty()) function.eraseFromParent();
}

/// The exact forms rescale their operand against overflow, which a call that allows approximation does not need.
void relaxGeometry(Function &function, StringRef name) {
  if (!is_contained({"length", "distance", "normalize"}, name)) return;
  if (!function.getReturnType()->getScalarType()->isFloatTy()) return;
  const std::string fast = "fast_" + name.str();
  const std::string symbol = ("_Z" + Twine(fast.size()) + fast + function.getName().split(name).second).str();
  for (User *user : make_early_inc_range(function.users()))
    if (auto *call = dyn_cast<CallInst>(user); call && call->hasApproxFunc())
      call->setCalledFunction(function.getParent()->getOrInsertFunction(symbol, function.getFunctionType()));
}

} // namespace

const MathsFunction *mathsFunctionOf(const Function &function) {
  if (!function.isDeclaration() || function.arg_empty() || !function.getArg(0)->getType()->isFPOrFPVectorTy())
    return nullptr;
  if (function.isIntrinsic()) {
    const auto *found = std::ranges::find(functions, function.getIntrinsicID(), &MathsFunction::intrinsic);
    return found == std::end(functions) || found->intrinsic == none ? nullptr : found;
  }
  StringRef name = function.getName();
  if (name.consume_front(deferredPrefix)) return named(name.split('.').first);
  if (function.getArg(0)->getType()->isFloatTy()) return name.consume_back("f") ? named(name) : nullptr;
  const MathsFunction *forDouble = named(name);
  return forDouble || !name.consume_back("l") ? forDouble : named(name);
}

CallInst *callMaths(IRBuilderBase &builder, StringRef name, Type *result, ArrayRef<Value *> arguments) {
  const MathsFunction *maths = named(name);
  if (!maths) internalError("there is no maths function '", name, '\'');
  SmallVector<Type *> types;
  for (const Value *argument : arguments) types.push_back(argument->getType());
  Module &module = *builder.GetInsertBlock()->getModule();
  return builder.CreateCall(declareDeferred(module, *maths, FunctionType::get(result, types, false)), arguments);
}

void deferOpenClMaths(Module &module, bool forDerivatives) {
  for (Function &function : make_early_inc_range(module)) {
    StringRef name = function.isDeclaration() ? unmangled(function.getName()) : "";
    relaxGeometry(function, name);
    const bool isNative = name.consume_front("native_");
    name.consume_front("half_"); // these may be less accurate than the others, but need not
    const MathsFunction *maths = named(name);
    FunctionType *type = function.getFunctionType();
    if (!maths || !mustWait(*maths, *type, forDerivatives)) continue;
    if (maths->intrinsic == Intrinsic::sincos) {
      splitSineAndCosine(function);
      continue;
    }
    Function *deferred = declareDeferred(module, *maths, type);
    for (User *user : function.users()) {
      auto *call = dyn_cast<CallInst>(user);
      if (call) call->setAttributes({});
      if (call && isNative) call->setHasApproxFunc(true);
    }
    function.replaceAllUsesWith(deferred);
    function.eraseFromParent();
  }
}

bool isDeferredMaths(const Function &function) { return function.getName().starts_with(deferredPrefix); }

} // namespace unpoint::ir
