#include "lower/calls/known_functions.h"

#include "core/stages.h"
#include "ir/calls.h"
#include "ir/markers.h"
#include "ir/operations.h"
#include "lower/entry/grid.h"
#include "lower/pointers/lengths.h"
#include "lower/resources.h"
#include "lower/stages/variables.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/Demangle/Demangle.h>

using namespace llvm;

namespace unpoint::lower {
namespace {

struct Site {
  CallInst &call;
  IRBuilder<> builder;
  Context &context;
};

/// Builds what replaces a call. Returns its value, if it has one.
using Replacement = Value *(*)(Site &);

/// One of the grid's ids or sizes, which is `beyond` in a dimension that does not exist.
template <Value *(Grid::*component)(uint32_t), uint32_t beyond> Value *byDimension(Site &site) {
  IRBuilder<> &builder = site.builder;
  Grid grid(builder, site.context);
  Value *result = builder.getInt32(beyond);
  if (site.call.arg_size() != 1 || !site.call.getArgOperand(0)->getType()->isIntegerTy())
    return ir::markUnsupported(builder, {"this function takes one integer, the dimension"}, builder.getInt32Ty());
  Value *dimension = builder.CreateZExtOrTrunc(site.call.getArgOperand(0), builder.getInt32Ty());
  if (const auto *fixed = dyn_cast<ConstantInt>(dimension))
    return fixed->getZExtValue() < 3 ? (grid.*component)(fixed->getZExtValue()) : result;
  for (uint32_t axis = 3; axis--;) {
    Value *isAxis = builder.CreateICmpEQ(dimension, builder.getInt32(axis));
    result = builder.CreateSelect(isAxis, (grid.*component)(axis), result);
  }
  return result;
}

Value *localIndex(Site &site) { return Grid(site.builder, site.context).localIndex(); }

Value *dimensions(Site &site) { return Grid(site.builder, site.context).dimensions(); }

/// Workgroup memory with a constant number of bytes for each invocation. Calls that ask for as many share it.
Value *groupScratch(Site &site) {
  const auto *bytes = site.call.arg_size() == 1 ? dyn_cast<ConstantInt>(site.call.getArgOperand(0)) : nullptr;
  if (!bytes) return ir::markUnsupported(site.builder, {"this function takes one constant"}, site.call.getType());
  Module &module = *site.call.getModule();
  const std::string name = concat("scratch.", bytes->getZExtValue());
  if (GlobalVariable *earlier = module.getNamedGlobal(name)) return earlier;
  const auto [x, y, z] = site.context.signature.workgroupSize;
  return declareMemory(module, ir::Memory::Workgroup, bytes->getZExtValue() * x * y * z, name);
}

Value *barrier(Site &site) {
  ir::callOperation(site.builder, Op::Barrier, site.builder.getVoidTy());
  return nullptr;
}

Value *readClock(Site &site) {
  IRBuilder<> &builder = site.builder;
  if (!site.context.target.has(Feature::Clock))
    return ir::markUnsupported(builder, {"reading a clock needs the feature 'clock', in SPIR-V or GLSL"},
                               builder.getInt64Ty());
  Value *words = ir::callOperation(builder, Op::Clock, StructType::get(builder.getInt32Ty(), builder.getInt32Ty()));
  const auto word = [&](unsigned index) {
    return builder.CreateZExt(builder.CreateExtractValue(words, index), builder.getInt64Ty());
  };
  return builder.CreateOr(word(0), builder.CreateShl(word(1), 32));
}

/// Null if the stage has the ability, which must be one of a fragment stage alone.
Value *refuseWithout(bool StageAbilities::*ability, Site &site, std::string_view deed) {
  if (abilitiesOf(site.context.signature.stage).*ability) return nullptr;
  return ir::markUnsupported(site.builder, {concat("only a fragment stage can ", deed)}, site.call.getType());
}

template <Op op> Value *derivative(Site &site) {
  Type *real = site.builder.getFloatTy();
  if (site.call.getFunctionType() != FunctionType::get(real, real, false))
    return ir::markUnsupported(site.builder, {"this function takes and gives one float"}, site.call.getType());
  if (Value *error = refuseWithout(&StageAbilities::hasQuads, site, "take a derivative between pixels")) return error;
  return ir::callOperation(site.builder, op, real, {site.call.getArgOperand(0)});
}

template <bool endsInvocation> Value *discard(Site &site) {
  if (refuseWithout(&StageAbilities::discards, site, "discard")) return nullptr;
  if (endsInvocation)
    ir::markTrap(site.builder, ir::silentStop);
  else
    ir::callOperation(site.builder, Op::Discard, site.builder.getVoidTy());
  return nullptr;
}

Value *coversSample(Site &site) {
  if (!site.call.getType()->isIntegerTy())
    return ir::markUnsupported(site.builder, {"this function gives an integer"}, site.call.getType());
  if (Value *error = refuseWithout(&StageAbilities::hasQuads, site, "ask whether it is a helper")) return error;
  Value *covers = site.builder.CreateIsNotNull(readSampleMask(site.builder, site.context.layout));
  return site.builder.CreateZExt(covers, site.call.getType());
}

Value *nothing(Site & /*site*/) { return nullptr; }

std::string textArgument(const CallInst &call, unsigned index) {
  StringRef text;
  if (index < call.arg_size()) getConstantStringInfo(call.getArgOperand(index), text);
  return text.str();
}

Value *trap(Site &site, const std::string &message) {
  ir::markTrap(site.builder, ir::escapeTrapMessage(message));
  return nullptr;
}

template <unsigned expression> Value *failedAssertion(Site &site) {
  const std::string text = textArgument(site.call, expression);
  return trap(site, text.empty() ? "assertion failed" : "assertion failed: " + text);
}

Value *aborted(Site &site) { return trap(site, "abort() was called"); }
Value *terminated(Site &site) { return trap(site, "std::terminate() was called"); }
Value *trapped(Site &site) { return trap(site, "a trap was reached"); }
Value *pureVirtual(Site &site) { return trap(site, "a pure virtual function was called"); }

constexpr StringLiteral throwHelper = "std::__throw_";

Value *libraryException(Site &site) {
  const std::string name = demangle(site.call.getCalledOperand()->getName());
  StringRef exception =
      StringRef(name).drop_front(throwHelper.size()).take_until([](char c) { return c == '(' || c == '['; });
  std::string text = textArgument(site.call, 0);
  // Such a format starts with the name of the function, and goes on to numbers that are not at hand.
  if (exception.consume_back("_fmt")) text = StringRef(text).split(": ").first.split('%').first.str();
  return trap(site, concat("std::", exception, " was thrown", text.empty() ? "" : ": ", text));
}

Value *badCast(Site &site) { return trap(site, "std::bad_cast was thrown"); }
Value *badTypeid(Site &site) { return trap(site, "std::bad_typeid was thrown"); }
Value *badArrayLength(Site &site) { return trap(site, "std::bad_array_new_length was thrown"); }

/// `lowerUnwinding` has dealt with a status of 0.
Value *exited(Site &site) {
  if (site.call.arg_size() != 1 || !site.call.getArgOperand(0)->getType()->isIntegerTy())
    return ir::markUnsupported(site.builder, {"this function takes one integer, the status"}, site.call.getType());
  ir::markTrap(site.builder, "exit({i}) was called",
               site.builder.CreateSExtOrTrunc(site.call.getArgOperand(0), site.builder.getInt64Ty()));
  return nullptr;
}

constexpr std::pair<StringLiteral, Replacement> replacements[] = {
    {"unpoint_global_id", byDimension<&Grid::globalId, 0>},
    {"unpoint_global_offset", byDimension<&Grid::globalOffset, 0>},
    {"unpoint_global_size", byDimension<&Grid::globalSize, 1>},
    {"unpoint_global_dimensions", dimensions},
    {"unpoint_local_id", byDimension<&Grid::localId, 0>},
    {"unpoint_local_index", localIndex},
    {"unpoint_group_id", byDimension<&Grid::groupId, 0>},
    {"unpoint_group_count", byDimension<&Grid::groupCount, 1>},
    {"unpoint_group_size", byDimension<&Grid::groupSize, 1>},
    {"unpoint_full_group_size", byDimension<&Grid::fullGroupSize, 1>},
    {"unpoint_group_scratch", groupScratch},
    {"unpoint_barrier", barrier},
    {"unpoint_clock", readClock},
    {"unpoint_covers_sample", coversSample},
    {"unpoint_discard", discard<false>},
    {"unpoint_terminate", discard<true>},
    {"unpoint_dfdx", derivative<Op::DerivativeX>},
    {"unpoint_dfdy", derivative<Op::DerivativeY>},
    {"unpoint_dfdx_fine", derivative<Op::FineDerivativeX>},
    {"unpoint_dfdy_fine", derivative<Op::FineDerivativeY>},
    {"unpoint_dfdx_coarse", derivative<Op::CoarseDerivativeX>},
    {"unpoint_dfdy_coarse", derivative<Op::CoarseDerivativeY>},
    {"abort", aborted},
    {"llvm.trap", trapped},
    {"llvm.debugtrap", trapped},
    {"llvm.ubsantrap", trapped},
    {"__assert_fail", failedAssertion<0>},
    {"_ZSt21__glibcxx_assert_failPKciS0_S0_", failedAssertion<3>},
    {"_ZSt9terminatev", terminated},
    {"__cxa_pure_virtual", pureVirtual},
    {"__cxa_deleted_virtual", pureVirtual},
    {"__cxa_bad_cast", badCast},
    {"__cxa_bad_typeid", badTypeid},
    {"__cxa_throw_bad_array_new_length", badArrayLength},
    {"exit", exited},
    {"_exit", exited},
    {"_Exit", exited},
    {"quick_exit", exited},
    // A CPU would destroy the statics only after its host has read the results.
    {"__cxa_atexit", nothing},
    {"atexit", nothing},
    {"at_quick_exit", nothing},
};

Replacement replacementFor(const Function &function) {
  const StringRef name = function.getName();
  if (name.starts_with("_ZSt") && name.contains("__throw_") && demangle(name).starts_with(throwHelper))
    return libraryException;
  for (const auto &[known, replacement] : replacements)
    if (name == known && function.isDeclaration()) return replacement;
  return nullptr;
}

} // namespace

bool replaceKnownFunctions(Module &module, Context &context) {
  declareLength(module);
  SmallVector<std::pair<WeakVH, Replacement>> calls;
  for (Function &function : module)
    if (const Replacement replacement = replacementFor(function))
      for (CallInst *call : ir::callsOf(function)) calls.emplace_back(call, replacement);

  for (const auto &[handle, replacement] : calls) {
    auto *call = cast_or_null<CallInst>(handle);
    if (!call) continue;
    Site site{*call, IRBuilder<>(call), context};
    Value *value = replacement(site);
    if (isa_and_present<Instruction>(value) && !value->hasName()) value->takeName(call);
    Type *type = call->getType();
    if (value && type->isIntegerTy())
      call->replaceAllUsesWith(site.builder.CreateZExtOrTrunc(value, type));
    else if (value && value->getType() == type)
      call->replaceAllUsesWith(value);
    else if (!type->isVoidTy())
      call->replaceAllUsesWith(Constant::getNullValue(type));
    call->eraseFromParent();
  }
  return !calls.empty();
}

} // namespace unpoint::lower
