#include "lower/autodiff/replay.h"

#include "lower/autodiff/bit_sources.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/PostDominators.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/Support/KnownBits.h>

using namespace llvm;

namespace unpoint::lower::autodiff {
namespace {

using Instructions = SetVector<const Instruction *>;

/// Those that run, or not, as the branch says, and the phis where its ways meet. A way that only traps is no choice.
void addControlled(const Instruction &branch, const Kernel &kernel, Instructions &found) {
  const auto goesOn = [](const BasicBlock *block) { return !isa<UnreachableInst>(block->getTerminator()); };
  if (count_if(successors(&branch), goesOn) < 2) return;
  const BasicBlock *join = kernel.postDominators.getNode(branch.getParent())->getIDom()->getBlock();
  SetVector<const BasicBlock *> blocks(from_range, successors(&branch));
  for (size_t next = 0; next < blocks.size(); ++next) {
    const BasicBlock *block = blocks[next];
    if (block == join) {
      found.insert_range(make_pointer_range(block->phis()));
    } else {
      found.insert_range(make_pointer_range(*block));
      blocks.insert_range(successors(block));
    }
  }
}

Instructions findOrderDependent(const Kernel &kernel) {
  const Accesses &accesses = kernel.accesses;
  Instructions found;
  const auto addUsers = [&](const Instruction &instruction) {
    for (const User *user : instruction.users()) found.insert(cast<Instruction>(user));
  };
  for (const Touch &touch : accesses.all())
    if (touch.at->isAtomic() && !touch.reachesOnly(ir::Memory::Private)) addUsers(*touch.at);
  for (size_t next = 0; next < found.size(); ++next) {
    const Instruction &instruction = *found[next];
    addUsers(instruction);
    if (instruction.isTerminator()) addControlled(instruction, kernel, found);
    const Touch *touch = accesses.at(instruction);
    if (!touch || !touch->writes()) continue;
    for (const Region *region : touch->regions)
      for (const Touch *reader : accesses.readersOf(*region))
        if (reader->overlaps(*touch)) found.insert(reader->at);
  }
  return found;
}

/// A random number has a fixed exponent, and a scale a fixed fraction. Neither was ever a float.
bool hasFreeBits(const Instruction &bits, const Lane &lane) {
  const KnownBits known = computeKnownBits(&bits, bits.getDataLayout());
  const APInt fixed = (known.Zero | known.One).extractBits(lane.width() - 1, lane.bit);
  const unsigned fractionBits = lane.type->getFPMantissaWidth() - 1;
  return fixed.countr_one() < fractionBits && fixed.countl_one() < fixed.getBitWidth() - fractionBits;
}

bool decodesInput(Instruction &instruction, const Kernel &kernel, const Lanes &lanes) {
  const auto isInput = [&](const Region *region) { return kernel.accesses.roleOf(*region).isInput; };
  return instruction.getType()->isIntegerTy() && any_of(lanes.of(instruction), [&](const Lane &lane) {
           const APInt bits =
               APInt::getBitsSet(instruction.getType()->getIntegerBitWidth(), lane.bit, lane.bit + lane.width());
           return isMadeOfBits(lane, bitMovesOf(instruction)) && hasFreeBits(instruction, lane) &&
                  comesFromLoad(instruction, bits, &BitMove::used, kernel, lanes,
                                [&](const Touch &load) { return any_of(load.regions, isInput); });
         });
}

} // namespace

DenseMap<const Instruction *, ir::Unsupported> obstaclesToReplay(const Kernel &kernel, const Lanes &lanes,
                                                                 const Activity &activity) {
  DenseMap<const Instruction *, ir::Unsupported> obstacles;
  const auto isOutput = [&](const Region *region) { return kernel.accesses.roleOf(*region).isOutput; };
  for (const Instruction *instruction : findOrderDependent(kernel))
    if (const Touch *touch = kernel.accesses.at(*instruction);
        touch && touch->writes() && !lanes.of(*instruction).empty() && any_of(touch->regions, isOutput))
      obstacles[instruction] = {"this output depends on the order of atomic operations, so a tape cannot run it again",
                                "store their results, such as slots, in an array by a launch of their own"};
  for (Instruction *instruction : kernel.order.instructions())
    if (activity.isUseful(*instruction) && decodesInput(*instruction, kernel, lanes))
      obstacles[instruction] = {"a tape cannot follow a float that is put together from the bits of integers",
                                "pass it between launches as a half, a float or a double"};
  return obstacles;
}

} // namespace unpoint::lower::autodiff
