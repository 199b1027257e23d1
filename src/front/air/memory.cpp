// Atomics, barriers and asynchronous copies.
#include "front/air/intrinsics.h"

using namespace llvm;

namespace unpoint::front::air {
namespace {

/// Any order above relaxed becomes the same fences later, so they need not be told apart.
AtomicOrdering orderingOf(const Value *order) {
  const auto *constant = dyn_cast<Constant>(order);
  return constant && constant->isNullValue() ? AtomicOrdering::Monotonic : AtomicOrdering::SequentiallyConsistent;
}

bool canBeAtomic(const Type *type) { return is_contained({8U, 16U, 32U, 64U}, type->getScalarSizeInBits()); }
Align alignmentOf(const Type *type) { return Align(type->getScalarSizeInBits() / 8); }

Value *load(Site &site) {
  if (!canBeAtomic(site.type)) return nullptr;
  LoadInst *value = site.builder.CreateAlignedLoad(site.type, site[0], alignmentOf(site.type));
  value->setAtomic(orderingOf(site[1]));
  return value;
}

Value *store(Site &site) {
  if (!canBeAtomic(site[1]->getType())) return nullptr;
  site.builder.CreateAlignedStore(site[1], site[0], alignmentOf(site[1]->getType()))->setAtomic(orderingOf(site[2]));
  return site.done();
}

using Update = AtomicRMWInst::BinOp;

template <Update ifSigned, Update ifUnsigned = ifSigned> Value *update(Site &site) {
  Type *type = site[1]->getType();
  if (!canBeAtomic(type)) return nullptr;
  return site.builder.CreateAtomicRMW(site.isSigned() ? ifSigned : ifUnsigned, site[0], site[1], alignmentOf(type),
                                      orderingOf(site[2]));
}

/// Takes the expected value through a pointer, and leaves the old value there as well as returning it.
Value *compareAndExchange(Site &site) {
  if (!canBeAtomic(site.type)) return nullptr;
  IRBuilderBase &builder = site.builder;
  Type *bits = builder.getIntNTy(site.type->getScalarSizeInBits());
  Value *expected = builder.CreateLoad(bits, site[1]);
  Value *outcome = builder.CreateAtomicCmpXchg(site[0], expected, builder.CreateBitCast(site[2], bits),
                                               alignmentOf(bits), orderingOf(site[3]), orderingOf(site[4]));
  Value *old = builder.CreateExtractValue(outcome, 0);
  builder.CreateStore(old, site[1]);
  return builder.CreateBitCast(old, site.type);
}

Value *fence(Site &site) {
  if (const AtomicOrdering ordering = orderingOf(site[1]); ordering != AtomicOrdering::Monotonic)
    site.builder.CreateFence(ordering);
  return site.done();
}

/// Every barrier orders all memory, whichever kinds its flags name.
Value *barrier(Site &site) { return callSymbol(site.builder, "unpoint_barrier", site.type); }

/// A copy is made at once, so its event stands for nothing. `operands` are those of guest/metal/copies.c, in any
/// width and address space, with pairs as vectors.
Value *copyTile(Site &site, ArrayRef<Value *> operands) {
  IRBuilderBase &builder = site.builder;
  SmallVector<Value *> arguments;
  const auto addNumber = [&](Value *number) {
    arguments.push_back(builder.CreateZExtOrTrunc(number, builder.getInt32Ty()));
  };
  for (Value *operand : operands) {
    if (operand->getType()->isPointerTy())
      arguments.push_back(builder.CreateAddrSpaceCast(operand, builder.getPtrTy()));
    else if (operand->getType()->isVectorTy())
      for (const uint64_t lane : {0, 1}) addNumber(builder.CreateExtractElement(operand, lane));
    else
      addNumber(operand);
  }
  callSymbol(builder, "unpoint_metal_copy_tile", builder.getVoidTy(), arguments);
  return Constant::getNullValue(site.type);
}

/// (size, alignment, to, from, count)
Value *copyLine(Site &site) {
  Value *zero = site.builder.getInt32(0);
  Value *one = site.builder.getInt32(1);
  return copyTile(
      site, {site[0], site[1], site[2], zero, one, site[4], one, site[3], zero, one, site[4], one, zero, zero, zero});
}

Value *copyRectangle(Site &site) {
  const auto *pair = dyn_cast<FixedVectorType>(site[5]->getType());
  return pair && pair->getNumElements() == 2 ? copyTile(site, site.operands) : nullptr;
}

Value *waitForCopies(Site &site) { return callSymbol(site.builder, "unpoint_subgroup_barrier", site.type); }

// An atomic's order is followed by its scope and a flag, which change nothing here.
constexpr Expansion table[] = {
    {"atomic.load", "t:pn*", load},
    {"atomic.store", "v:ptn*", store},
    {"atomic.xchg", "t:ptn*", update<Update::Xchg>},
    {"atomic.add", "i:pin*", update<Update::Add>},
    {"atomic.sub", "i:pin*", update<Update::Sub>},
    {"atomic.add", "f:pfn*", update<Update::FAdd>},
    {"atomic.sub", "f:pfn*", update<Update::FSub>},
    {"atomic.and", "i:pin*", update<Update::And>},
    {"atomic.or", "i:pin*", update<Update::Or>},
    {"atomic.xor", "i:pin*", update<Update::Xor>},
    {"atomic.min", "i:pin*", update<Update::Min, Update::UMin>},
    {"atomic.max", "i:pin*", update<Update::Max, Update::UMax>},
    {"atomic.min", "v:pin*", update<Update::Min, Update::UMin>},
    {"atomic.max", "v:pin*", update<Update::Max, Update::UMax>},
    {"atomic.cmpxchg.weak", "t:pptnn*", compareAndExchange, Lanes::Whole},
    {"atomic.fence", "v:nn*", fence},
    {"wg.barrier", "v:*", barrier},
    {"simdgroup_async_copy_1d", "p:nnppn", copyLine},
    {"simdgroup_async_copy_2d", "p:nnpnnIpnnIIn", copyRectangle, Lanes::Whole},
    {"wait_simdgroup_events", "v:np", waitForCopies},
};

} // namespace

Family memoryIntrinsics() { return table; }

} // namespace unpoint::front::air
