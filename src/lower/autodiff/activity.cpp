#include "lower/autodiff/activity.h"

#include "ir/operations.h"
#include "lower/autodiff/rules.h"

using namespace llvm;

namespace unpoint::lower::autodiff {

Activity::Activity(const Kernel &kernel, const Lanes &lanes)
    : kernel(kernel), lanes(lanes), successors(parts * kernel.order.instructions().size()),
      predecessors(successors.size()) {
  for (Instruction *instruction : kernel.order.instructions()) {
    if (kernel.accesses.at(*instruction)) continue;
    linkArithmetic(*instruction);
    linkBits(*instruction);
  }
  std::vector<Node> inputs;
  std::vector<Node> outputs;
  for (const Touch &touch : kernel.accesses.all()) {
    if (lanes.cutsFloat(touch)) cutting.insert(&touch);
    if (touch.stored) linkStored(touch);
    for (const Region *region : touch.regions) {
      const Role &role = kernel.accesses.roleOf(*region);
      if (role.isOutput && touch.stored) outputs.push_back(nodeOf(*touch.at, StoredFloats));
      if (const auto seen = seenAs(touch, StoredFloats); seen && role.isInput && touch.reads()) inputs.push_back(*seen);
    }
  }
  varied = spread(std::move(inputs), true);
  useful = spread(std::move(outputs), false);

  for (const Touch &touch : kernel.accesses.all())
    if (const auto seen = seenAs(touch, StoredFloats); seen && touch.reads() && useful[*seen])
      for (const Region *region : touch.regions)
        if (findsVaried(touch, *region)) activeReads.insert({&touch, region});
}

bool Activity::isIn(const BitVector &set, const Value &value, Part part) const {
  return isa<Instruction>(value) && set[nodeOf(cast<Instruction>(value), part)];
}

bool Activity::findsVaried(const Touch &touch, const Region &region) const {
  const Accesses &accesses = kernel.accesses;
  return accesses.roleOf(region).isInput || any_of(accesses.writersOf(region), [&](const Touch *writer) {
           return isVaried(*writer->at, StoredFloats) && accesses.comesBackTo(touch, *writer);
         });
}

bool Activity::isReadBack(const Touch &touch, const Region &region) const {
  return any_of(kernel.accesses.readersOf(region), [&](const Touch *reader) {
    return kernel.accesses.comesBackTo(*reader, touch) && readsActive(*reader, region);
  });
}

void Activity::link(const Value &from, Part fromPart, const Instruction &to, Part toPart) {
  if (!isa<Instruction>(from)) return;
  const Node source = nodeOf(cast<Instruction>(from), fromPart);
  successors[source].push_back(nodeOf(to, toPart));
  predecessors[nodeOf(to, toPart)].push_back(source);
}

void Activity::linkArithmetic(Instruction &instruction) {
  if (const Rule *rule = ruleFor(instruction)) {
    for (const Value *operand : smoothOperands(*rule, instruction)) link(*operand, Floats, instruction, Floats);
    return;
  }
  // A texture's coordinates, or a subgroup's numbers. Any other function is undefined, which is reported later.
  const auto *call = dyn_cast<CallInst>(&instruction);
  if (const auto *part = dyn_cast<ExtractValueInst>(&instruction))
    call = dyn_cast<CallInst>(part->getAggregateOperand());
  if (!call || !instruction.getType()->isFloatingPointTy()) return;
  if (!call->getCalledFunction()->isIntrinsic() && !ir::operationCalledBy(*call)) return;
  for (const Value *argument : call->args()) {
    if (argument->getType()->isFloatingPointTy()) link(*argument, Floats, instruction, Floats);
    if (ir::operationCalledBy(*call) != Op::TextureRead || !isa<GlobalVariable>(argument)) continue;
    for (const User *write : argument->users())
      if (ir::operationCalledBy(*write) == Op::TextureWrite)
        for (const Value *channel : write->operand_values()) link(*channel, Floats, instruction, Floats);
  }
}

void Activity::linkBits(Instruction &instruction) {
  const SmallVector<BitMove, 2> moves = bitMovesOf(instruction);
  for (const BitMove &move : moves) {
    const ArrayRef<Lane> given = lanes.of(*move.operand);
    if (any_of(given, [&](const Lane &lane) { return move.carries(lane); }))
      link(*move.operand, Floats, instruction, Floats);
    if (any_of(given, [&](const Lane &lane) { return move.mangles(lane); }))
      link(*move.operand, Floats, instruction, Bits);
    if (!move.operand->getType()->isFloatingPointTy()) link(*move.operand, Bits, instruction, Bits);
  }
  if (any_of(lanes.of(instruction), [&](const Lane &lane) { return isMadeOfBits(lane, moves); }))
    link(instruction, Bits, instruction, Floats);
}

void Activity::linkStored(const Touch &touch) {
  if (!lanes.of(*touch.at).empty()) link(*touch.stored, Floats, *touch.at, StoredFloats);
  if (touch.type->isFloatingPointTy()) return;
  link(*touch.stored, Bits, *touch.at, StoredBits);
  if (!cutting.contains(&touch) && !lanes.isPiece(touch)) return;
  link(*touch.stored, Floats, *touch.at, StoredFloats);
  link(*touch.stored, Bits, *touch.at, StoredFloats);
}

std::optional<Activity::Node> Activity::seenAs(const Touch &reader, Part stored) const {
  if (!reader.type) return std::nullopt;
  if (stored == StoredFloats && !lanes.of(*reader.at).empty()) return nodeOf(*reader.at, Floats);
  const bool asBits = stored == StoredFloats ? cutting.contains(&reader) : !reader.type->isFloatingPointTy();
  return asBits ? std::optional(nodeOf(*reader.at, Bits)) : std::nullopt;
}

/// The links through memory are not kept, since there may be one for every pair of accesses.
BitVector Activity::spread(std::vector<Node> work, bool forwards) const {
  const Accesses &accesses = kernel.accesses;
  BitVector reached(successors.size());
  while (!work.empty()) {
    const Node node = work.back();
    work.pop_back();
    if (reached[node]) continue;
    reached.set(node);
    append_range(work, forwards ? successors[node] : predecessors[node]);

    const Touch *touch = accesses.at(*kernel.order.instructions()[node / parts]);
    const auto part = static_cast<Part>(node % parts);
    if (!touch || forwards != (part >= StoredFloats)) continue;
    for (const Region *region : touch->regions) {
      for (const Touch *other : forwards ? accesses.readersOf(*region) : accesses.writersOf(*region)) {
        const Touch &reader = forwards ? *other : *touch;
        const Touch &writer = forwards ? *touch : *other;
        if (!accesses.comesBackTo(reader, writer)) continue;
        for (const Part stored : {StoredFloats, StoredBits}) {
          const std::optional<Node> seen = seenAs(reader, stored);
          const Node written = nodeOf(*writer.at, stored);
          if (seen && node == (forwards ? written : *seen) && !reached[forwards ? *seen : written])
            work.push_back(forwards ? *seen : written);
        }
      }
    }
  }
  return reached;
}

} // namespace unpoint::lower::autodiff
