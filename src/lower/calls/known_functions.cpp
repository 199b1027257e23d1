#include "lower/calls/known_functions.h"

#include "ir/markers.h"
#include "ir/operations.h"
#include "lower/pointers/lengths.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/Demangle/Demangle.h>
#include <llvm/Transforms/Utils/Local.h>

using namespace llvm;

namespace unpoint::lower {
namespace {

struct Site {
  CallInst &call;
  IRBuilder<> builder;
  const EntryPoint &entry;
};

/// Builds what replaces a call. Returns its value, if it has one.
using Replacement = Value *(*)(Site &);

template <class Component> Value *byDimension(Site &site, uint32_t beyond, Component component) {
  IRBuilder<> &builder = site.builder;
  Value *result = builder.getInt32(beyond);
  if (site.call.arg_size() != 1 || !site.call.getArgOperand(0)->getType()->isIntegerTy())
    return ir::markUnsupported(builder, {"this function takes one integer, the dimension"}, builder.getInt32Ty());
  Value *dimension = builder.CreateZExtOrTrunc(site.call.getArgOperand(0), builder.getInt32Ty());
  if (const auto *fixed = dyn_cast<ConstantInt>(dimension))
    return fixed->getZExtValue() < 3 ? component(fixed->getZExtValue()) : result;
  for (uint32_t axis = 3; axis--;) {
    Value *isAxis = builder.CreateICmpEQ(dimension, builder.getInt32(axis));
    result = builder.CreateSelect(isAxis, component(axis), result);
  }
  return result;
}

template <Op op> Value *builtIn(Site &site) {
  return byDimension(site, op == Op::GroupCount, [&](uint32_t axis) -> Value * {
    const uint32_t size = site.entry.workgroupSize[axis];
    if (op == Op::LocalId && size == 1) return site.builder.getInt32(0);
    CallInst *input = ir::callOperation(site.builder, op, site.builder.getInt32Ty(), {site.builder.getInt32(axis)});
    input->addRetAttr(Attribute::NoUndef);
    if (op == Op::LocalId) input->addRangeRetAttr({APInt(32, 0), APInt(32, size)});
    return input;
  });
}

Value *groupSize(Site &site) {
  return byDimension(site, 1,
                     [&](uint32_t axis) -> Value * { return site.builder.getInt32(site.entry.workgroupSize[axis]); });
}

Value *barrier(Site &site) {
  ir::callOperation(site.builder, Op::Barrier, site.builder.getVoidTy());
  return nullptr;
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
  exception.consume_back("_fmt");
  const std::string text = textArgument(site.call, 0);
  return trap(site, concat("std::", exception, " was thrown", text.empty() ? "" : ": ", text));
}

Value *thrown(Site &site) {
  ir::markUnsupported(site.builder, {"a GPU cannot throw an exception", "return an error value, or stop with abort()"});
  // What builds the exception object would only add more errors.
  changeToUnreachable(site.call.getNextNode());
  return nullptr;
}

constexpr std::pair<StringLiteral, Replacement> replacements[] = {
    {"unpoint_global_id", builtIn<Op::GlobalId>},
    {"unpoint_local_id", builtIn<Op::LocalId>},
    {"unpoint_group_id", builtIn<Op::GroupId>},
    {"unpoint_group_count", builtIn<Op::GroupCount>},
    {"unpoint_group_size", groupSize},
    {"unpoint_barrier", barrier},
    {"abort", aborted},
    {"llvm.trap", trapped},
    {"llvm.debugtrap", trapped},
    {"llvm.ubsantrap", trapped},
    {"__assert_fail", failedAssertion<0>},
    {"_ZSt21__glibcxx_assert_failPKciS0_S0_", failedAssertion<3>},
    {"_ZSt9terminatev", terminated},
    {"__cxa_pure_virtual", pureVirtual},
    {"__cxa_allocate_exception", thrown},
    {"__cxa_rethrow", thrown},
    // An invocation's statics die with it.
    {"__cxa_atexit", nothing},
    {"__cxa_thread_atexit", nothing},
    // Nothing can have been allocated, but every virtual destructor mentions these.
    {"_ZdlPv", nothing},
    {"_ZdlPvm", nothing},
    {"_ZdlPvSt11align_val_t", nothing},
    {"_ZdlPvmSt11align_val_t", nothing},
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
      for (Use &use : function.uses())
        if (auto *call = dyn_cast<CallInst>(use.getUser()); call && call->isCallee(&use))
          calls.emplace_back(call, replacement);

  for (const auto &[handle, replacement] : calls) {
    auto *call = cast_or_null<CallInst>(handle);
    if (!call) continue;
    Site site{*call, IRBuilder<>(call), context.entry};
    Value *value = replacement(site);
    if (isa_and_present<Instruction>(value) && !value->hasName()) value->takeName(call);
    Type *type = call->getType();
    if (value && type->isIntegerTy())
      call->replaceAllUsesWith(site.builder.CreateZExtOrTrunc(value, type));
    else if (!type->isVoidTy())
      call->replaceAllUsesWith(Constant::getNullValue(type));
    call->eraseFromParent();
  }
  return !calls.empty();
}

} // namespace unpoint::lower
