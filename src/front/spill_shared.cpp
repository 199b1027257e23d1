#include "front/spill_shared.h"

#include "core/text.h"
#include "front/host_variables.h"
#include "front/normalize.h"
#include "ir/reachable.h"
#include "ir/static_names.h"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/ReplaceConstant.h>

using namespace llvm;

namespace unpoint::front {
namespace {

Value *indexOfWorkgroup(IRBuilder<> &builder) {
  const auto along = [&](StringRef symbol, uint32_t axis) {
    Module &module = *builder.GetInsertBlock()->getModule();
    return builder.CreateCall(module.getOrInsertFunction(symbol, builder.getInt32Ty(), builder.getInt32Ty()),
                              builder.getInt32(axis));
  };
  Value *index = along("unpoint_group_id", 2);
  for (const uint32_t axis : {1, 0})
    index = builder.CreateAdd(builder.CreateMul(index, along("unpoint_group_count", axis)),
                              along("unpoint_group_id", axis));
  return builder.CreateZExt(index, builder.getInt64Ty());
}

void moveTo(GlobalVariable &buffer, uint64_t stride, uint64_t offset, GlobalVariable &variable) {
  convertUsersOfConstantsToInstructions(&variable);
  DenseMap<Function *, Value *> addresses;
  for (Use &use : make_early_inc_range(variable.uses())) {
    auto *user = dyn_cast<Instruction>(use.getUser());
    if (!user) continue;
    Value *&address = addresses[user->getFunction()];
    if (!address) {
      BasicBlock &start = user->getFunction()->getEntryBlock();
      IRBuilder<> builder(&start, start.getFirstNonPHIOrDbgOrAlloca());
      Value *own = builder.CreateMul(indexOfWorkgroup(builder), builder.getInt64(stride));
      address = builder.CreateAddrSpaceCast(
          builder.CreateInBoundsPtrAdd(&buffer, builder.CreateAdd(own, builder.getInt64(offset))), variable.getType());
    }
    use.set(address);
  }
}

} // namespace

void spillShared(Module &module, std::span<Kernel> kernels, const Specialization &specialization,
                 Diagnostics &diagnostics) {
  const uint32_t stride = specialization.spilledSharedBytes;
  if (!stride) return;
  auto *buffer = new GlobalVariable(module, ArrayType::get(Type::getInt8Ty(module.getContext()), 0), false,
                                    GlobalValue::ExternalLinkage, nullptr, "unpoint.spilled_shared");
  ir::GlobalSet reached;
  for (auto &[symbol, signature] : kernels) {
    ir::addReachable(*module.getFunction(symbol), reached);
    addBuffer(signature, "spilled_shared", {.variable = buffer->getName().str()});
  }
  uint64_t end = 0;
  for (GlobalVariable &variable : module.globals()) {
    if (!reached.contains(&variable) || !isWorkgroupSpace(module.getTargetTriple(), variable.getAddressSpace()))
      continue;
    if (!isAligned(variable.getAlign().valueOrOne(), stride))
      diagnostics.error({}, concat("the shared variable '", ir::nameOfStatic(variable), "' is aligned to ",
                                   variable.getAlign()->value(), " bytes, which the buffer that holds it cannot give"));
    const uint64_t offset = alignTo(end, variable.getAlign().valueOrOne());
    end = offset + module.getDataLayout().getTypeAllocSize(variable.getValueType());
    moveTo(*buffer, stride, offset, variable);
  }
  if (end > stride)
    diagnostics.error({}, concat("shared memory takes ", end, " bytes, but only ", stride, " were set aside"));
}

} // namespace unpoint::front
