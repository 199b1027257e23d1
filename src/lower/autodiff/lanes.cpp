#include "lower/autodiff/lanes.h"

#include <numeric>

using namespace llvm;

namespace unpoint::lower::autodiff {
namespace {

bool overlap(const Lane &one, const Lane &other) {
  return one.bit < other.bit + other.width() && other.bit < one.bit + one.width();
}

/// Where a float at `floats` may start, counted from the start of the access, if the two share a byte.
SmallVector<int64_t> placesIn(const Touch &touch, const Offset &floats, int64_t size) {
  const int64_t period = std::gcd(touch.offset.stride, floats.stride);
  const int64_t distance = floats.bias - touch.offset.bias;
  SmallVector<int64_t> places;
  if (!period && distance > -size && distance < touch.size) places.push_back(distance);
  if (!period) return places;
  for (int64_t place = mod(distance + size - 1, period) - size + 1; place < touch.size; place += period)
    places.push_back(place);
  return places;
}

bool isPlainMove(const Touch &touch) { return isa<LoadInst, StoreInst>(touch.at); }

/// The stores of an integer that is loaded, if they are all that uses it.
SmallVector<const Touch *, 1> copiesOf(const Touch &load, const Accesses &accesses) {
  if (!isa<LoadInst>(load.at) || load.at->isAtomic() || !load.type->isIntegerTy()) return {};
  SmallVector<const Touch *, 1> stores;
  for (const User *user : load.at->users()) {
    const auto *store = dyn_cast<StoreInst>(user);
    if (!store || store->isAtomic() || !accesses.at(*store)) return {};
    stores.push_back(accesses.at(*store));
  }
  return stores;
}

/// The floats that a type declares, in every member of its unions.
struct DeclaredFloats {
  void add(const DataType &type, int64_t offset) {
    using Kind = DataType::Kind;
    if (type.kind == Kind::Opaque || (type.kind == Kind::Array && !type.count) || ++parts > mostParts) {
      isComplete = false;
    } else if (type.kind == Kind::Array) {
      for (int64_t index = 0; index < type.count && isComplete; ++index)
        add(type.parts.front(), offset + index * type.stride);
    } else if (type.kind == Kind::Struct || type.kind == Kind::Union) {
      for (const DataType &member : type.parts) add(member, offset + member.offset);
    } else if (type.isBfloat || (type.kind == Kind::Float && type.size <= sizeof(double))) {
      floats.emplace_back(offset, type.isBfloat    ? Type::getBFloatTy(llvm)
                                  : type.size == 2 ? Type::getHalfTy(llvm)
                                  : type.size == 4 ? Type::getFloatTy(llvm)
                                                   : Type::getDoubleTy(llvm));
    } else {
      hasOthers = true;
    }
  }

  static constexpr unsigned mostParts = 16384;
  LLVMContext &llvm;
  std::vector<std::pair<int64_t, Type *>> floats;
  unsigned parts = 0;
  bool isComplete = true, hasOthers = false;
};

} // namespace

Lanes::Lanes(const Kernel &kernel) : kernel(kernel), contents(kernel.accesses.regions().size() + 1) {
  for (const Region &region : kernel.accesses.regions()) declare(region);
  for (Instruction *instruction : kernel.order.instructions()) {
    const Touch *touch = kernel.accesses.at(*instruction);
    Type *type = touch ? touch->type : instruction->getType();
    if (!type->isFloatingPointTy()) continue;
    lanes[instruction] = {{0, type, true}};
    if (touch) teachMemory(*touch);
  }
  do {
    hasChanged = false;
    for (const Region &region : kernel.accesses.regions()) findOnlyFloats(region);
    for (Instruction *instruction : kernel.order.instructions()) spreadThrough(*instruction);
    for (Instruction *instruction : reverse(kernel.order.instructions())) spreadThrough(*instruction);
    for (const Touch &load : kernel.accesses.all()) {
      for (const Touch *store : copiesOf(load, kernel.accesses)) {
        teachByPiece(load, *store);
        teachByPiece(*store, load);
      }
    }
  } while (hasChanged);
  for (const Touch &load : kernel.accesses.all()) findPieces(load);
}

void Lanes::declare(const Region &region) {
  Contents &content = contents[region.number];
  const Argument *argument = kernel.accesses.roleOf(region).argument;
  if (!argument) return;
  DeclaredFloats declared{kernel.function.getContext()};
  declared.add(argument->data().type, 0);
  if (!declared.isComplete) return;
  for (const auto &[offset, type] : declared.floats) add(region, {{argument->data().size(), offset}, type});
  // A buffer of bytes or words may be cast to anything.
  content.isDeclared = !content.floats.empty();
  content.hasOnlyFloats = content.isDeclared && !declared.hasOthers;
}

void Lanes::findOnlyFloats(const Region &region) {
  Contents &content = contents[region.number];
  const auto *variable = dyn_cast<GlobalVariable>(region.object);
  const bool startsFilled = variable && variable->hasInitializer() && !variable->getInitializer()->isNullValue();
  if (content.hasOnlyFloats || content.floats.empty() || startsFilled || !region.isWritable() ||
      kernel.accesses.isBound(region))
    return;
  const auto writesFloats = [&](const Touch *writer) {
    if (!writer->stored) return false;
    int64_t bytes = 0;
    for (const Lane &lane : of(*writer->at)) bytes += lane.isCertain ? bytesOf(lane.type) : 0;
    return bytes == writer->size || (isa<Constant>(writer->stored) && cast<Constant>(writer->stored)->isNullValue());
  };
  content.hasOnlyFloats = all_of(kernel.accesses.writersOf(region), writesFloats);
  hasChanged |= content.hasOnlyFloats;
}

ArrayRef<Lane> Lanes::of(const Value &value) const {
  const auto found = lanes.find(&value);
  return found == lanes.end() ? ArrayRef<Lane>() : found->second;
}

bool Lanes::isAmbiguous(const Value &value) const {
  const ArrayRef<Lane> all = of(value);
  for (const auto [index, lane] : enumerate(all))
    if (any_of(all.take_front(index), [&](const Lane &other) { return overlap(lane, other); })) return true;
  return false;
}

APInt Lanes::otherBitsOf(const Touch &touch) const {
  APInt bits = APInt::getAllOnes(touch.at->getDataLayout().getTypeSizeInBits(touch.type));
  for (const Lane &lane : of(*touch.at))
    bits.clearBits(lane.bit, std::min(lane.bit + lane.width(), bits.getBitWidth()));
  return bits;
}

bool Lanes::reachesOnlyFloats(const Touch &touch) const {
  return all_of(touch.regions, [&](const Region *region) { return holdsOnlyFloats(*region); });
}

Type *Lanes::floatAround(const Touch &touch) const {
  Type *whole = nullptr;
  for (const Region *region : touch.regions) {
    for (const auto &[offset, type] : contents[region->number].floats) {
      if ((whole && type != whole) || offset.stride % bytesOf(type) || offset.bias % bytesOf(type)) return nullptr;
      whole = type;
    }
  }
  return whole && touch.size < bytesOf(whole) && bytesOf(whole) % touch.size == 0 ? whole : nullptr;
}

bool Lanes::cutsFloat(const Touch &touch) const {
  if (!touch.type || touch.type->isFloatingPointTy() || isPiece(touch)) return false;
  for (const Region *region : touch.regions) {
    for (const auto &[offset, type] : contents[region->number].floats) {
      for (const int64_t place : placesIn(touch, offset, bytesOf(type))) {
        const auto covers = [&](const Lane &lane) { return lane.bit == 8 * std::max<int64_t>(place, 0); };
        const bool sticksOut = place < 0 || place + bytesOf(type) > touch.size;
        if (!isPlainMove(touch) || (sticksOut && none_of(of(*touch.at), covers))) return true;
      }
    }
  }
  return false;
}

void Lanes::add(const Value &value, Lane lane) {
  if (!isa<Instruction>(value) || value.getType()->isFloatingPointTy()) return;
  SmallVector<Lane, 1> &known = lanes[&value];
  auto *same = find_if(known, [&](const Lane &other) { return other.bit == lane.bit && other.type == lane.type; });
  if (same != known.end() && (same->isCertain || !lane.isCertain)) return;
  hasChanged = true;
  if (same == known.end())
    known.push_back(lane);
  else
    same->isCertain = true;
}

void Lanes::add(const Region &region, const Floats &floats) {
  Contents &content = contents[region.number];
  if (content.isDeclared) return;
  if (!content.known.insert({floats.offset.stride, floats.offset.bias, floats.type->getTypeID()}).second) return;
  content.floats.push_back(floats);
  hasChanged = true;
}

void Lanes::spreadThrough(Instruction &instruction) {
  SmallVector<BitMove, 2> moves;
  if (const Touch *touch = kernel.accesses.at(instruction)) {
    if (touch->type->isFloatingPointTy() || !isPlainMove(*touch)) return;
    teachMemory(*touch);
    learnFromMemory(*touch);
    if (!touch->stored) return;
    const APInt all = APInt::getAllOnes(instruction.getDataLayout().getTypeSizeInBits(touch->type));
    moves.push_back({touch->stored, 0, all, all});
  } else if (!of(instruction).empty() ||
             any_of(instruction.operand_values(), [&](const Value *operand) { return !of(*operand).empty(); })) {
    moves = bitMovesOf(instruction);
  }
  for (const BitMove &move : moves) {
    for (const Lane &lane : to_vector(of(*move.operand)))
      if (move.carries(lane)) add(instruction, {lane.bit + move.shift, lane.type, lane.isCertain});
    for (const Lane &lane : to_vector(of(instruction)))
      if (const std::optional<Lane> source = move.sourceOf(lane)) add(*move.operand, *source);
  }
}

/// Where the floats of two types may lie, as in a struct with an array, the better-known place decides.
void Lanes::learnFromMemory(const Touch &touch) {
  const auto vagueness = [](const Floats &floats) { return floats.offset.stride ? -floats.offset.stride : INT64_MIN; };
  const auto bits = static_cast<int64_t>(touch.at->getDataLayout().getTypeSizeInBits(touch.type));
  SmallVector<std::pair<Lane, int64_t>> candidates;
  for (const Region *region : touch.regions)
    for (const Floats &floats : contents[region->number].floats)
      for (const int64_t place : placesIn(touch, floats.offset, bytesOf(floats.type)))
        if (place >= 0 && 8 * (place + bytesOf(floats.type)) <= bits)
          candidates.push_back({{static_cast<unsigned>(8 * place), floats.type}, vagueness(floats)});
  const bool isCertain = touch.reads() && reachesOnlyFloats(touch);
  for (const auto &[lane, doubt] : candidates) {
    const auto overrules = [&](const auto &other) { return other.second < doubt && overlap(other.first, lane); };
    if (none_of(candidates, overrules)) add(*touch.at, {lane.bit, lane.type, isCertain});
  }
}

void Lanes::teachMemory(const Touch &touch) {
  for (const Lane &lane : of(*touch.at))
    for (const Region *region : touch.regions)
      add(*region, {touch.offset.movedTo(touch.offset.stride, touch.offset.bias + lane.bit / 8), lane.type});
}

/// Floats may pass through an array of bytes. Nothing is learnt of a buffer that cannot hold their derivatives.
void Lanes::teachByPiece(const Touch &from, const Touch &to) {
  Type *whole = floatAround(from);
  if (!whole || !cutsFloat(from)) return;
  for (const Region *region : to.regions) {
    const bool mayHaveShadow = region->memory != ir::Memory::Buffer || kernel.accesses.roleOf(*region).shadow;
    if (region->isWritable() && mayHaveShadow && !holdsFloats(*region))
      add(*region, {to.offset.movedTo(bytesOf(whole), 0), whole});
  }
}

void Lanes::findPieces(const Touch &load) {
  SmallVector<const Touch *, 2> move = copiesOf(load, kernel.accesses);
  Type *whole = move.empty() ? nullptr : floatAround(load);
  const auto takesIt = [&](const Touch *store) {
    return floatAround(*store) == whole && (load.isAligned() || store->isAligned()) &&
           all_of(store->regions, [&](const Region *region) { return holdsFloats(*region); });
  };
  if (!whole || !all_of(move, takesIt)) return;
  move.push_back(&load);
  if (none_of(move, [&](const Touch *touch) { return cutsFloat(*touch); })) return;
  for (const Touch *touch : move) {
    pieces.insert(touch);
    lanes[touch->at] = {{0, whole}};
  }
}

} // namespace unpoint::lower::autodiff
