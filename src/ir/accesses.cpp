#include "ir/accesses.h"

using namespace llvm;

namespace unpoint::ir {

std::optional<MemoryAccess> accessAt(const Instruction &instruction) {
  const bool isAtomic = instruction.isAtomic() || instruction.isVolatile();
  if (const auto *load = dyn_cast<LoadInst>(&instruction))
    return MemoryAccess{load->getOperand(0), load->getType(), load->getAlign(), false, isAtomic};
  if (const auto *store = dyn_cast<StoreInst>(&instruction))
    return MemoryAccess{store->getOperand(1), store->getOperand(0)->getType(), store->getAlign(), true, isAtomic};
  if (const auto *update = dyn_cast<AtomicRMWInst>(&instruction))
    return MemoryAccess{update->getOperand(0), update->getType(), update->getAlign(), true, true};
  if (const auto *swap = dyn_cast<AtomicCmpXchgInst>(&instruction))
    return MemoryAccess{swap->getOperand(0), swap->getOperand(1)->getType(), swap->getAlign(), true, true};
  return std::nullopt;
}

} // namespace unpoint::ir
