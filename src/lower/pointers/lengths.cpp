#include "lower/pointers/lengths.h"

#include "ir/operations.h"
#include "ir/reachable.h"
#include "lower/folding_builder.h"
#include "lower/pointers/points_to.h"
#include "lower/resources.h"

using namespace llvm;

namespace unpoint::lower {
namespace {

constexpr StringLiteral lengthSymbol = "unpoint_length";

FunctionType *lengthType(LLVMContext &llvm) {
  return FunctionType::get(Type::getInt32Ty(llvm), {PointerType::getUnqual(llvm), Type::getInt32Ty(llvm)}, false);
}

/// The size of a region, which may be rounded down to a multiple of `unit`.
Value *bytesIn(const Region &region, uint32_t unit, IRBuilderBase &builder, Context &context) {
  if (region.memory != ir::Memory::Buffer) return builder.getInt32(static_cast<uint32_t>(region.size));
  if (unit >= 4 && traitsOf(context.options.target).knowsBufferLength) {
    Value *units =
        ir::callOperation(builder, Op::ArrayLength, builder.getInt32Ty(), {region.object, builder.getInt32(unit)});
    return builder.CreateNUWMul(units, builder.getInt32(unit));
  }
  auto &buffer = cast<GlobalVariable>(*region.object);
  const std::vector<Argument> &arguments = context.entry.arguments;
  const auto argument = std::ranges::find(arguments, ir::bindingOf(buffer), &Argument::binding) - arguments.begin();
  return builder.CreateLoad(builder.getInt32Ty(), implicitParameter(*buffer.getParent(), context.entry,
                                                                    ImplicitParameter::Role::ByteLength, argument));
}

struct Query {
  CallInst *call;
  SmallVector<const Region *, 4> regions;
  Align alignment;
};

void expand(const Query &query, Context &context) {
  CallInst &call = *query.call;
  FoldingBuilder builder(&call);
  Value *elementSize = call.getArgOperand(1);
  const auto *fixedSize = dyn_cast<ConstantInt>(elementSize);
  const uint32_t unit = fixedSize ? MinAlign(fixedSize->getZExtValue() | 16, query.alignment.value()) : 1;

  Value *address = builder.CreatePtrToInt(call.getArgOperand(0), builder.getInt64Ty());
  Value *room = builder.getInt32(0);
  for (const Region *region : query.regions) {
    Value *bytes = bytesIn(*region, unit, builder, context);
    Value *offset = builder.CreateSub(address, builder.CreatePtrToInt(region->object, builder.getInt64Ty()));
    Value *isInside = builder.CreateICmpULE(offset, builder.CreateZExt(bytes, builder.getInt64Ty()));
    room = builder.CreateSelect(isInside, builder.CreateSub(bytes, builder.CreateTrunc(offset, builder.getInt32Ty())),
                                room);
  }
  call.replaceAllUsesWith(builder.CreateUDiv(room, elementSize));
  call.eraseFromParent();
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
    local->replaceAllUsesWith(ConstantExpr::getPointerBitCastOrAddrSpaceCast(global, local->getType()));
    local->eraseFromParent();
  }
  return !locals.empty();
}

} // namespace

FunctionCallee declareLength(Module &module) {
  FunctionCallee callee = module.getOrInsertFunction(lengthSymbol, lengthType(module.getContext()));
  if (auto *function = dyn_cast<Function>(callee.getCallee())) {
    function->setDoesNotAccessMemory();
    function->setDoesNotThrow();
    function->setWillReturn();
  }
  return callee;
}

bool isLength(const Function &function) {
  return function.getName() == lengthSymbol && function.getFunctionType() == lengthType(function.getContext());
}

bool expandLengths(Module &module, Context &context) {
  const Function *length = module.getFunction(lengthSymbol);
  if (!length || length->use_empty() || !isLength(*length)) return false;
  const PointsTo pointsTo(module);
  std::vector<Query> queries;
  for (CallInst *call : ir::instructionsOf<CallInst>(module)) {
    if (call->getCalledFunction() != length) continue;
    const Value &pointer = *call->getArgOperand(0);
    queries.push_back({call, pointsTo.targetsOf(pointer, false), pointsTo.offsets.of(pointer).alignment()});
  }
  if (exposeLocals(queries, module)) return expandLengths(module, context);
  for (const Query &query : queries) expand(query, context);
  return true;
}

} // namespace unpoint::lower
