#include "ir/textures.h"

#include "ir/operations.h"

#include <llvm/IR/Module.h>

using namespace llvm;

namespace unpoint::ir {
namespace {

enum Position : uint8_t { Texture, Sampler, Immediate, Operands };

} // namespace

GlobalVariable *defineSampler(Module &module, const SamplerState &state) {
  const SamplerWords words = packSampler(state);
  Constant *contents = ConstantDataArray::get(module.getContext(), words);
  auto *sampler =
      new GlobalVariable(module, contents->getType(), true, GlobalValue::InternalLinkage, contents, "sampler");
  sampler->setAlignment(Align(4));
  return sampler;
}

CallInst *callTextureOperation(IRBuilderBase &builder, const TextureOperation &operation, Type *result,
                               ArrayRef<Value *> operands) {
  SmallVector<Value *> arguments = {builder.getInt32(operation.texture), builder.getInt32(operation.sampler),
                                    builder.getInt32(operation.immediate)};
  append_range(arguments, operands);
  CallInst *call = callOperation(builder, operation.op, result, arguments);
  // Merging two calls would make variables of their constants.
  call->setCannotMerge();
  return call;
}

TextureOperation textureOperationAt(const CallInst &call) {
  const auto constant = [&](Position position) {
    return static_cast<uint32_t>(cast<ConstantInt>(call.getArgOperand(position))->getZExtValue());
  };
  return {*operationCalledBy(call), constant(Texture), constant(Sampler), constant(Immediate)};
}

ArrayRef<Use> textureOperandsAt(const CallInst &call) { return {call.arg_begin() + Operands, call.arg_end()}; }

} // namespace unpoint::ir
