#include "lower/autodiff/claims.h"

#include "lower/resources.h"
#include "lower/traps/lower_traps.h"

using namespace llvm;

namespace unpoint::lower::autodiff {
namespace {

/// The longest buffer that every device can bind.
constexpr uint32_t maxOutputBytes = 128 << 20;

} // namespace

uint32_t Claims::reserve(uint32_t bits) {
  const ir::Resource resource = statusBuffer(kernel.context);
  InternalBuffer &status = kernel.context.layout.internal[resource.index];
  const uint32_t first = 8 * status.size;
  status.size += bits / 8;
  GlobalVariable *variable = variableFor(kernel.module(), resource);
  if (!variable) variable = declareMemory(kernel.module(), ir::Memory::Buffer, 0, "status");
  // Only a new initializer can change the type of a variable.
  variable->replaceInitializer(UndefValue::get(ArrayType::get(emitter.builder.getInt8Ty(), status.size)));
  variable->setInitializer(nullptr);
  ir::setResource(*variable, resource);
  return first;
}

Value *Claims::bitFor(const Region &output, unsigned floatSize, Value *offset, Value *exists) {
  IRBuilder<> &builder = emitter.builder;
  const auto [first, isNew] = firstBits.try_emplace(&output);
  if (isNew) first->second = reserve(maxOutputBytes / floatSize);
  Value *isBeyond = builder.CreateICmpUGE(offset, builder.getInt32(maxOutputBytes));
  emitter.trapAtEndIf(both(exists, isBeyond, builder),
                      concat("reverse mode cannot prove that one invocation alone stores each element of '",
                             kernel.accesses.roleOf(output).argument->name, "', and can keep track only of its first ",
                             maxOutputBytes >> 20, " MiB"));
  offset = builder.CreateAnd(offset, maxOutputBytes - 1);
  return builder.CreateAdd(builder.CreateLShr(offset, Log2_32(floatSize)), builder.getInt32(first->second));
}

Value *claim(const Kernel &kernel, Emitter &emitter, Value *bit, Value *exists) {
  IRBuilder<> &builder = emitter.builder;
  GlobalVariable *status = variableFor(kernel.module(), statusBuffer(kernel.context));
  Value *word = builder.CreateInBoundsGEP(builder.getInt32Ty(), status, builder.CreateLShr(bit, 5));
  Value *mask = builder.CreateShl(builder.getInt32(1), builder.CreateAnd(bit, 31));
  Instruction *old = builder.CreateAtomicRMW(AtomicRMWInst::Or, word, mask, Align(4), AtomicOrdering::Monotonic);
  emitter.runOnlyIf(exists, *old);
  return builder.CreateIsNotNull(builder.CreateAnd(old, mask));
}

} // namespace unpoint::lower::autodiff
