#include "front/air/intrinsics.h"

#include "core/text.h"
#include "front/air/refusals.h"
#include "front/air/textures.h"
#include "ir/markers.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/ADT/StringExtras.h>

using namespace llvm;

namespace unpoint::front::air {
namespace {

constexpr Family (*families[])() = {
    floatIntrinsics, integerIntrinsics, conversionIntrinsics, memoryIntrinsics,
    simdIntrinsics,  matrixIntrinsics,  fragmentIntrinsics,
};

/// A sign, or a type such as `i32`, `v4bf16` or `p3i8`.
bool isSuffix(StringRef part) {
  if (part == "s" || part == "u" || part == "f") return true;
  unsigned number = 0;
  if (part.consume_front("p")) return !part.consumeInteger(10, number);
  if (part.consume_front("v") && part.consumeInteger(10, number)) return false;
  return (part.consume_front("i") || part.consume_front("f") || part.consume_front("bf")) &&
         !part.getAsInteger(10, number);
}

struct Name {
  explicit Name(StringRef withoutPrefix) : isFast(withoutPrefix.consume_front("fast_")) {
    for (const StringRef part : split(withoutPrefix, '.')) {
      if (isSuffix(part))
        suffixes.push_back(part);
      else if (part != "global" && part != "local") // of an atomic, whose pointer says as much
        stem += concat(stem.empty() ? "" : ".", part);
    }
  }

  bool isFast;
  std::string stem;
  SmallVector<StringRef> suffixes;
};

unsigned laneCount(const Type *type) {
  const auto *vector = dyn_cast<FixedVectorType>(type);
  return vector ? vector->getNumElements() : 0;
}

bool fitsLetter(char letter, Type *type) {
  if (isUpper(letter) && laneCount(type)) type = type->getScalarType();
  const bool isFloat = type->isFloatTy() || type->is16bitFPTy();
  switch (toLower(letter)) {
  case 'f': return isFloat;
  case 'i':
  case 'n': return type->isIntegerTy();
  case 't':
  case 'x': return isFloat || type->isIntegerTy();
  case 'p': return type->isPointerTy();
  case 'v': return type->isVoidTy();
  default: return true;
  }
}

/// One name can have several types, by the version of AIR.
bool fits(const Expansion &row, const FunctionType &type) {
  StringRef signature = row.signature;
  const bool allowsMore = signature.consume_back("*");
  const std::string letters = concat(signature.front(), signature.drop_front(2));
  const ArrayRef<Type *> types = type.subtypes();
  if (types.size() < letters.size() || (types.size() > letters.size() && !allowsMore)) return false;
  if (row.lanes == Lanes::Each && laneCount(type.getReturnType()) && StringRef(letters).contains('p')) return false;

  SmallDenseMap<char, Type *> bound;
  for (auto [letter, whole] : zip(letters, types)) {
    const bool isSplit = row.lanes == Lanes::Each && laneCount(whole);
    if (isSplit && laneCount(whole) != laneCount(type.getReturnType())) return false;
    Type *seen = isSplit ? whole->getScalarType() : whole;
    if (!fitsLetter(letter, seen)) return false;
    if (StringRef("fit").contains(toLower(letter)) && bound.try_emplace(letter, seen).first->second != seen)
      return false;
  }
  return true;
}

const Expansion *findExpansion(StringRef stem, const FunctionType &type) {
  for (const auto family : families)
    for (const Expansion &row : family())
      if (row.stem == stem && fits(row, type)) return &row;
  const Expansion *row = textureExpansion(stem);
  return row && fits(*row, type) ? row : nullptr;
}

Value *expand(CallInst &call, const Expansion &row, const Name &name) {
  IRBuilder<> builder(&call);
  const auto expandAs = [&](Type *type, SmallVector<Value *> operands) {
    builder.setFastMathFlags(isa<FPMathOperator>(call) ? call.getFastMathFlags() : FastMathFlags());
    Site site{builder, name.stem, name.suffixes, name.isFast, type, std::move(operands)};
    return row.expand(site);
  };
  if (row.lanes == Lanes::Whole) return expandAs(call.getType(), SmallVector<Value *>(call.args()));
  return buildLanes(builder, call.getType(), [&](unsigned lane) {
    SmallVector<Value *> operands;
    for (Value *operand : call.args())
      operands.push_back(laneCount(operand->getType()) ? builder.CreateExtractElement(operand, lane) : operand);
    return expandAs(call.getType()->getScalarType(), std::move(operands));
  });
}

void expandCallsOf(Function &function, const Name &name) {
  const Expansion *row = findExpansion(name.stem, *function.getFunctionType());
  SmallSetVector<CallInst *, 8> calls;
  for (User *user : function.users())
    if (auto *call = dyn_cast<CallInst>(user); call && call->getCalledFunction() == &function) calls.insert(call);
  for (CallInst *call : calls) {
    Value *result = row ? expand(*call, *row, name) : nullptr;
    if (!result) {
      const std::optional<Refusal> family = refusalFor(name.stem);
      ir::replaceWithUnsupported(*call, {family ? concat(family->subject, " not supported")
                                                : concat("the intrinsic '", function.getName(), "' is not supported")});
      continue;
    }
    if (!call->getType()->isVoidTy()) call->replaceAllUsesWith(result);
    call->eraseFromParent();
  }
}

} // namespace

void expandIntrinsics(Module &module) {
  for (Function &function : make_early_inc_range(module)) {
    StringRef name = function.getName();
    if (!function.isDeclaration() || !name.consume_front("air.")) continue;
    expandCallsOf(function, Name(name));
    if (function.use_empty()) function.eraseFromParent();
  }
}

CallInst *callSymbol(IRBuilderBase &builder, StringRef name, Type *result, ArrayRef<Value *> arguments) {
  SmallVector<Type *> types;
  for (const Value *argument : arguments) types.push_back(argument->getType());
  Module &module = *builder.GetInsertBlock()->getModule();
  return builder.CreateCall(module.getOrInsertFunction(name, FunctionType::get(result, types, false)), arguments);
}

Value *buildLanes(IRBuilderBase &builder, Type *type, function_ref<Value *(unsigned)> lane) {
  if (!laneCount(type)) return lane(0);
  Value *vector = PoisonValue::get(type);
  for (unsigned index = 0; index < laneCount(type); ++index) {
    Value *element = lane(index);
    if (!element) return nullptr;
    vector = builder.CreateInsertElement(vector, element, index);
  }
  return vector;
}

} // namespace unpoint::front::air
