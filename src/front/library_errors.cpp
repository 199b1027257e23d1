#include "front/library_errors.h"

#include "ir/calls.h"
#include "ir/maths.h"
#include "ir/reachable.h"

#include <cerrno>

using namespace llvm;

namespace unpoint::front {
namespace {

/// The function of <math.h> that it stands for, if that can fail.
StringRef fallibleFunctionAt(const Instruction &instruction) {
  if (!instruction.getType()->isFloatingPointTy()) return "";
  if (instruction.getOpcode() == Instruction::FRem) return "fmod";
  const auto *call = dyn_cast<CallInst>(&instruction);
  const ir::MathsFunction *maths =
      call && call->getCalledFunction() ? ir::mathsFunctionOf(*call->getCalledFunction()) : nullptr;
  if (!maths) return "";
  const bool canFail = maths->approximates || maths->intrinsic == Intrinsic::ldexp ||
                       is_contained({"sqrt", "fmod", "remainder", "fdim"}, maths->name);
  return canFail ? maths->name : "";
}

bool canUnderflowToZero(StringRef name) {
  return is_contained({"atan2", "exp", "exp2", "exp10", "pow", "erfc", "tgamma", "ldexp", "scalbn", "scalbln"}, name);
}

void setErrnoIf(Value *condition, int number, IRBuilderBase &builder, Function &location) {
  Value *address = builder.CreateCall(&location);
  Value *old = builder.CreateLoad(builder.getInt32Ty(), address);
  builder.CreateStore(builder.CreateSelect(condition, builder.getInt32(number), old), address);
}

void setErrno(Instruction &result, StringRef name, Function &location) {
  IRBuilder<> builder(result.getNextNode());
  builder.SetCurrentDebugLocation(result.getDebugLoc());
  Value *areNumbers = builder.getTrue(), *areFinite = builder.getTrue();
  for (Value *operand : result.operand_values()) {
    if (!operand->getType()->isFloatingPointTy()) continue;
    areNumbers = builder.CreateAnd(builder.createIsFPClass(operand, ~fcNan), areNumbers);
    areFinite = builder.CreateAnd(builder.createIsFPClass(operand, fcFinite), areFinite);
  }
  Value *isOutOfRange = builder.createIsFPClass(&result, fcInf);
  if (canUnderflowToZero(name))
    isOutOfRange =
        builder.CreateOr(isOutOfRange, builder.CreateAnd(builder.createIsFPClass(&result, fcZero),
                                                         builder.createIsFPClass(result.getOperand(0), ~fcZero)));
  setErrnoIf(builder.CreateAnd(areFinite, isOutOfRange), ERANGE, builder, location);
  setErrnoIf(builder.CreateAnd(areNumbers, builder.createIsFPClass(&result, fcNan)), EDOM, builder, location);
}

/// Its last parameter is a size.
bool allocates(const Function &function) {
  return function.isDeclaration() && function.getReturnType()->isPointerTy() && !function.arg_empty() &&
         is_contained({"malloc", "calloc", "realloc", "reallocarray", "aligned_alloc", "memalign"}, function.getName());
}

/// Those whose errors do not show as the others' do.
void setErrnoAfter(CallInst &call, Function &location) {
  const Function *callee = call.getCalledFunction();
  if (!callee) return;
  IRBuilder<> builder(call.getNextNode());
  builder.SetCurrentDebugLocation(call.getDebugLoc());
  if (allocates(*callee)) {
    Value *wanted = builder.CreateIsNotNull(call.getArgOperand(call.arg_size() - 1));
    setErrnoIf(builder.CreateAnd(builder.CreateIsNull(&call), wanted), ENOMEM, builder, location);
  } else if (const ir::MathsFunction *maths = ir::mathsFunctionOf(*callee); maths && maths->name == "ilogb") {
    setErrnoIf(builder.createIsFPClass(call.getArgOperand(0), fcZero | fcInf | fcNan), EDOM, builder, location);
  } else if (maths && maths->name == "nextafter" && call.getType()->isFloatingPointTy()) {
    Value *from = call.getArgOperand(0);
    Value *moves =
        builder.CreateAnd(builder.CreateFCmpONE(from, call.getArgOperand(1)), builder.createIsFPClass(from, ~fcZero));
    setErrnoIf(builder.CreateAnd(moves, builder.createIsFPClass(&call, fcInf | fcSubnormal | fcZero)), ERANGE, builder,
               location);
  } else if (maths && maths->name == "sincos" && call.getArgOperand(0)->getType()->isFloatingPointTy()) {
    setErrnoIf(builder.createIsFPClass(call.getArgOperand(0), fcInf), EDOM, builder, location);
  } else if (callee->isDeclaration() && is_contained({"lgamma_r", "lgammaf_r"}, callee->getName())) {
    if (call.getType()->isFloatingPointTy()) setErrno(call, "lgamma", location);
  }
}

} // namespace

void reportLibraryErrors(Module &module) {
  const auto isUsed = [&](StringRef name) {
    return module.getFunction(name) && !module.getFunction(name)->use_empty();
  };
  if (!isUsed("__errno_location") && !isUsed("perror")) return;
  auto *location = dyn_cast<Function>(
      module.getOrInsertFunction("__errno_location", PointerType::getUnqual(module.getContext())).getCallee());
  if (!location || !location->arg_empty() || !location->getReturnType()->isPointerTy()) return;
  for (Function *function : to_vector(make_pointer_range(module)))
    if (allocates(*function) || ir::mathsFunctionOf(*function)) ir::callDirectlyFromPointers(*function);
  for (Instruction *instruction : ir::instructionsOf<Instruction>(module)) {
    // Under fast maths, a CPU reports nothing either.
    if (const StringRef name = fallibleFunctionAt(*instruction); !name.empty() && !instruction->hasNoNaNs())
      setErrno(*instruction, name, *location);
    else if (auto *call = dyn_cast<CallInst>(instruction))
      setErrnoAfter(*call, *location);
  }
}

} // namespace unpoint::front
