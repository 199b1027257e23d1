#include "lower/statics/errno_flow.h"

#include "ir/calls.h"
#include "ir/markers.h"
#include "ir/reachable.h"
#include "ir/unwinding.h"
#include "lower/statics/footprints.h"

#include <llvm/IR/InstIterator.h>

using namespace llvm;

namespace unpoint::lower {

class ErrnoFlow::Search {
public:
  /// With `returns`, the search goes on in the callers of the functions that it starts in.
  Search(const ErrnoFlow &flow, bool returns) : flow(flow), returns(returns) {}

  void start(Instruction &at) { places.insert({&at, returns}); }

  bool findsUse() {
    // NOLINTNEXTLINE(modernize-loop-convert): the list grows
    for (size_t next = 0; next < places.size(); ++next)
      if (isUsedInBlock(places[next])) return true;
    return false;
  }

private:
  /// Where `errno` holds the value, and whether to follow that out of the function.
  using Place = PointerIntPair<Instruction *, 1, bool>;

  bool isUsedInBlock(Place place) {
    const bool goesUp = place.getInt();
    BasicBlock &block = *place.getPointer()->getParent();
    for (Instruction &instruction : make_range(place.getPointer()->getIterator(), block.end())) {
      if (auto *store = dyn_cast<StoreInst>(&instruction); store && isOnlyErrno(*store)) return false;
      if (readsErrno(instruction) && isUsed(instruction, goesUp)) return true;
      if (Function *callee = ir::definedCallee(instruction); callee && !passedThrough.contains(callee)) {
        places.insert({&callee->front().front(), false});
        afterCalls[callee].emplace_back(instruction.getNextNode(), goesUp);
        return false;
      }
    }
    for (BasicBlock *successor : successors(&block)) places.insert({&successor->front(), goesUp});
    if (isa<ReturnInst>(block.getTerminator())) leave(*block.getParent(), goesUp);
    return false;
  }

  void leave(Function &function, bool goesUp) {
    if (goesUp)
      for (CallInst *call : ir::callsOf(function)) places.insert({call->getNextNode(), true});
    else if (passedThrough.insert(&function).second)
      places.insert_range(afterCalls[&function]);
  }

  bool isUsed(Instruction &read, bool goesUp) {
    SetVector<Instruction *> copies;
    copies.insert(&read);
    for (size_t next = 0; next < copies.size(); ++next) {
      // What `memcpy` or a print has read cannot be followed.
      if (isa<CallInst>(copies[next])) return true;
      for (User *user : copies[next]->users()) {
        if (isa<PHINode, SelectInst, FreezeInst>(user)) {
          copies.insert(cast<Instruction>(user));
          continue;
        }
        auto *store = dyn_cast<StoreInst>(user);
        if (!store) return true;
        for (const Region *region : flow.pointsTo.targetsOf(*store->getPointerOperand(), true)) {
          if (region->object == flow.variable)
            putBack(*store, read, goesUp);
          else if (!isa<AllocaInst>(region->object))
            return true;
          else if (const auto saved = flow.readers.find(region->object); saved != flow.readers.end())
            copies.insert_range(saved->second);
        }
      }
    }
    return false;
  }

  /// Through a local, the value may come back in a function that the search has not followed a call into.
  void putBack(StoreInst &store, const Instruction &read, bool goesUp) {
    places.insert({store.getNextNode(), goesUp || store.getFunction() != read.getFunction()});
  }

  bool readsErrno(Instruction &instruction) const {
    const auto found = flow.readers.find(flow.variable);
    return found != flow.readers.end() && found->second.contains(&instruction);
  }

  bool isOnlyErrno(const StoreInst &store) const {
    const auto targets = flow.pointsTo.targetsOf(*store.getPointerOperand(), true);
    return targets.size() == 1 && targets.front()->object == flow.variable;
  }

  const ErrnoFlow &flow;
  bool returns;
  SetVector<Place> places;
  SmallPtrSet<const Function *, 8> passedThrough;            ///< those that may return with the value still there
  DenseMap<const Function *, SmallVector<Place>> afterCalls; ///< of the others
};

ErrnoFlow::ErrnoFlow(Module &module, const PointsTo &pointsTo) : pointsTo(pointsTo) {
  const auto found = find_if(module.globals(), ir::isErrno);
  if (found == module.global_end()) return;
  variable = &*found;
  for (Instruction *instruction : ir::instructionsOf<Instruction>(module))
    forEachAccess(*instruction, [&](const Value &pointer, bool reads, bool /*writes*/) {
      if (!reads) return;
      for (const Region *region : pointsTo.targetsOf(pointer, false))
        if (region->object == variable || isa<AllocaInst>(region->object)) readers[region->object].insert(instruction);
    });
}

bool ErrnoFlow::entersInto(Function &initializer) const {
  if (!variable) return false;
  Search search(*this, false);
  search.start(initializer.front().front());
  return search.findsUse();
}

bool ErrnoFlow::leaves(Function &initializer) const {
  const auto setsErrno = [&](const Instruction &instruction) {
    return isa<StoreInst>(instruction) && any_of(pointsTo.targetsOf(*instruction.getOperand(1), true),
                                                 [&](const Region *region) { return region->object == variable; });
  };
  if (!variable || none_of(calledFrom(initializer, true),
                           [&](Function *called) { return any_of(instructions(*called), setsErrno); }))
    return false;
  Search search(*this, true);
  for (CallInst *call : ir::callsOf(initializer)) search.start(*call->getNextNode());
  return search.findsUse();
}

void ErrnoFlow::trapIfChangedBy(Function &initializer) const {
  for (CallInst *call : ir::callsOf(initializer)) {
    IRBuilder<> builder(call);
    Value *before = builder.CreateLoad(variable->getValueType(), variable);
    builder.SetInsertPoint(call->getParent(), std::next(call->getIterator()));
    builder.SetCurrentDebugLocation(call->getDebugLoc());
    ir::markTrapIf(
        builder, builder.CreateICmpNE(builder.CreateLoad(variable->getValueType(), variable), before),
        "this initializer changed errno, which only the first invocation to come should see; restore errno in it");
  }
}

} // namespace unpoint::lower
