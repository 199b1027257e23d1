#include "lower/pointers/lengths.h"

#include "core/stages.h"
#include "ir/calls.h"
#include "ir/heap.h"
#include "ir/markers.h"
#include "ir/operations.h"
#include "ir/reachable.h"
#include "lower/analysis/disclosure.h"
#include "lower/analysis/large_buffers.h"
#include "lower/folding_builder.h"
#include "lower/pointers/merge_regions.h"
#include "lower/resources.h"

#include <llvm/Analysis/ValueTracking.h>

using namespace llvm;

namespace unpoint::lower {
namespace {

constexpr StringLiteral lengthSymbol = "unpoint_length";
constexpr StringLiteral regionLengthSymbol = "unpoint.region_length";

FunctionType *lengthType(LLVMContext &llvm) {
  return FunctionType::get(Type::getInt32Ty(llvm), {PointerType::getUnqual(llvm), Type::getInt32Ty(llvm)}, false);
}

FunctionCallee declare(Module &module, StringRef symbol) {
  FunctionCallee callee = module.getOrInsertFunction(symbol, lengthType(module.getContext()));
  if (auto *function = dyn_cast<Function>(callee.getCallee())) {
    function->setDoesNotAccessMemory();
    function->setDoesNotThrow();
    function->setWillReturn();
  }
  return callee;
}

SmallVector<CallInst *> callsOfLength(Module &module, StringRef symbol) {
  Function *function = module.getFunction(symbol);
  return function && isLength(*function) ? ir::callsOf(*function) : SmallVector<CallInst *>();
}

/// The bytes from the call's pointer to the end of an object, or `otherwise` if it does not point into that.
Value *roomIn(Value *object, Value *bytes, CallInst &call, Value *otherwise, IRBuilderBase &builder) {
  Value *address = builder.CreatePtrToInt(call.getArgOperand(0), builder.getInt64Ty());
  Value *offset = builder.CreateSub(address, builder.CreatePtrToInt(object, builder.getInt64Ty()));
  if (auto *distance = dyn_cast<Instruction>(offset))
    distance->setMetadata(boundsTestMark, MDNode::get(call.getContext(), {}));
  Value *isInside = builder.CreateICmpULE(offset, builder.CreateZExt(bytes, builder.getInt64Ty()));
  Value *room = builder.CreateSub(bytes, builder.CreateTrunc(offset, bytes->getType()));
  return builder.CreateSelect(isInside, builder.CreateZExt(room, otherwise->getType()), otherwise);
}

/// A check of bounds only needs to know that there is room, but the program needs the number.
Value *fitInWord(Value *count, CallInst &call, IRBuilderBase &builder) {
  Value *most = builder.getInt64(UINT32_MAX);
  if (call.getCalledOperand()->getName() == lengthSymbol)
    ir::markTrapIf(builder, builder.CreateICmpUGT(count, most),
                   "a length must fit in 32 bits, and this is {u}; pass it as an argument", {count});
  return builder.CreateTrunc(builder.CreateBinaryIntrinsic(Intrinsic::umin, count, most), call.getType());
}

void answer(CallInst &call, Value *room, IRBuilderBase &builder) {
  Value *count = builder.CreateUDiv(room, builder.CreateZExt(call.getArgOperand(1), room->getType()));
  if (count->getType() != call.getType()) count = fitInWord(count, call, builder);
  call.replaceAllUsesWith(count);
  call.eraseFromParent();
}

/// If a local is the pointer's only source, it dominates the call, which means its latest instance.
void measureAtSource(CallInst &call) {
  SmallVector<const Value *> sources;
  getUnderlyingObjects(call.getArgOperand(0), sources, nullptr, 0);
  auto *local = sources.size() == 1 ? dyn_cast<AllocaInst>(const_cast<Value *>(sources.front())) : nullptr;
  if (!local) {
    return ir::replaceWithUnsupported(
        call, {"this pointer may be to a variable-length array or to a local of a recursive function, whose length is "
               "known only where it is declared",
               "take the length there, and pass it along"});
  }
  FoldingBuilder builder(&call);
  const uint64_t elementBytes = call.getDataLayout().getTypeAllocSize(local->getAllocatedType());
  Value *count = builder.CreateZExtOrTrunc(local->getArraySize(), builder.getInt32Ty());
  Value *bytes = builder.CreateMul(count, builder.getInt32(elementBytes));
  answer(call, roomIn(local, bytes, call, builder.getInt32(0), builder), builder);
}

/// The size of a region, which may be rounded down to a multiple of `unit`.
Value *bytesIn(const Region &region, uint32_t unit, IRBuilderBase &builder, Context &context) {
  if (region.memory != ir::Memory::Buffer || region.size) return builder.getInt32(static_cast<uint32_t>(region.size));
  auto &buffer = cast<GlobalVariable>(*region.object);
  const uint32_t argument = ir::resourceOf(buffer).value_or(ir::Resource()).index;
  const auto fromHost = [&](Type *type, ImplicitParameter::Role role) {
    return builder.CreateAlignedLoad(type, implicitParameter(*buffer.getParent(), context, role, argument), Align(4));
  };
  if (isLargeBuffer(buffer)) return fromHost(builder.getInt64Ty(), ImplicitParameter::Role::LargeByteLength);
  // Two stages see the same push constants, so neither can add to them.
  const bool sharesParameters = context.signature.asksForPushConstants && draws(context.signature.stage);
  const bool knowsLength =
      context.target.knowsBufferLength && !context.target.stagesWithoutStorage.has(context.signature.stage);
  if (unit >= 4 && knowsLength && (!context.target.isDeviceAtHand || sharesParameters)) {
    Value *units =
        ir::callOperation(builder, Op::ArrayLength, builder.getInt32Ty(), {region.object, builder.getInt32(unit)});
    return builder.CreateNUWMul(units, builder.getInt32(unit));
  }
  return fromHost(builder.getInt32Ty(), ImplicitParameter::Role::ByteLength);
}

void trapInHeap(const Region &heap, CallInst &call, IRBuilderBase &builder) {
  Value *room = roomIn(heap.object, builder.getInt32(heap.size), call, builder.getInt32(0), builder);
  ir::markTrapIf(builder, builder.CreateIsNotNull(room),
                 "the length of a block of the heap is not known; pass it along");
}

struct Query {
  CallInst *call;
  SmallVector<const Region *, 4> regions;
  Align alignment;
};

void expand(const Query &query, Context &context) {
  CallInst &call = *query.call;
  FoldingBuilder builder(&call);
  const auto *fixedSize = dyn_cast<ConstantInt>(call.getArgOperand(1));
  const uint32_t unit = fixedSize ? MinAlign(fixedSize->getZExtValue() | 16, query.alignment.value()) : 1;

  const bool isLong = any_of(query.regions, [](const Region *region) { return isLargeBuffer(*region->object); });
  Value *room = builder.getIntN(isLong ? 64 : 32, 0);
  for (const Region *region : query.regions) {
    if (ir::isHeap(*region->object) && call.getCalledOperand()->getName() == lengthSymbol)
      trapInHeap(*region, call, builder);
    room = roomIn(region->object, bytesIn(*region, unit, builder, context), call, room, builder);
    if (query.regions.size() > 1) keepEndDistinct(*region->object);
  }
  answer(call, room, builder);
}

/// A query names the regions that it may reach, and only a global can be named from another function.
bool exposeLocals(ArrayRef<Query> queries, Module &module) {
  MapVector<AllocaInst *, uint64_t> locals;
  for (const Query &query : queries)
    for (const Region *region : query.regions)
      if (auto *local = dyn_cast<AllocaInst>(region->object);
          local && local->getFunction() != query.call->getFunction())
        locals[local] = region->size;
  for (const auto &[local, size] : locals) {
    Type *bytes = ArrayType::get(Type::getInt8Ty(module.getContext()), size);
    auto *global = new GlobalVariable(module, bytes, false, GlobalValue::InternalLinkage, UndefValue::get(bytes));
    global->setAlignment(local->getAlign());
    global->takeName(local);
    ir::setSharing(*global, ir::Sharing::Invocation);
    local->replaceAllUsesWith(ConstantExpr::getPointerBitCastOrAddrSpaceCast(global, local->getType()));
    local->eraseFromParent();
  }
  return !locals.empty();
}

} // namespace

FunctionCallee declareLength(Module &module) { return declare(module, lengthSymbol); }
FunctionCallee declareRegionLength(Module &module) { return declare(module, regionLengthSymbol); }

bool isLength(const Function &function) {
  return (function.getName() == lengthSymbol || function.getName() == regionLengthSymbol) &&
         function.getFunctionType() == lengthType(function.getContext());
}

bool measureStackedLocals(Module &module, Context &context) {
  SmallVector<CallInst *> calls = callsOfLength(module, lengthSymbol);
  if (calls.empty()) return false;
  SmallPtrSet<const Function *, 8> recursive;
  for (const ir::RecursiveCycle &cycle : ir::recursiveCycles(module)) recursive.insert_range(cycle);
  const auto isStacked = [&](const AllocaInst *local) {
    return local && (!local->isStaticAlloca() || recursive.contains(local->getFunction()));
  };
  if (none_of(ir::instructionsOf<AllocaInst>(module), isStacked)) return false;

  const PointsTo &pointsTo = context.analyses.pointsTo(module);
  erase_if(calls, [&](const CallInst *call) {
    return none_of(pointsTo.regionsOf(*call->getArgOperand(0)),
                   [&](const Region *region) { return isStacked(dyn_cast<AllocaInst>(region->object)); });
  });
  for (CallInst *call : calls) measureAtSource(*call);
  return !calls.empty();
}

bool expandLengths(Module &module, Context &context) {
  SmallVector<CallInst *> calls = callsOfLength(module, lengthSymbol);
  calls.append(callsOfLength(module, regionLengthSymbol));
  if (calls.empty()) return false;
  const PointsTo &pointsTo = context.analyses.pointsTo(module);
  std::vector<Query> queries;
  for (CallInst *call : reverse(calls)) {
    const Value &pointer = *call->getArgOperand(0);
    queries.push_back({call, pointsTo.targetsOf(pointer, false), pointsTo.offsets.of(pointer).alignment()});
  }
  if (exposeLocals(queries, module)) {
    context.analyses.invalidate();
    return expandLengths(module, context);
  }
  for (const Query &query : queries) expand(query, context);
  return true;
}

} // namespace unpoint::lower
