// Operations among the 32 lanes of a SIMD group, and among the four of a quad.
#include "front/air/simd.h"

#include "core/text.h"
#include "front/air/intrinsics.h"

using namespace llvm;

namespace unpoint::front::air {
namespace {

constexpr uint32_t quadWidth = 4;

/// As in <unpoint/subgroup.h>.
enum class Span : uint8_t { Reduce, Inclusive, Exclusive };

uint32_t widthOf(const Site &site) { return site.stem.starts_with("quad_") ? quadWidth : simdWidth; }
Value *word(Site &site, Value *integer) { return site.builder.CreateZExtOrTrunc(integer, site.builder.getInt32Ty()); }
Value *ownLane(Site &site) { return site.builder.CreateAnd(simdLane(site.builder), widthOf(site) - 1); }

/// Calls the symbol for the value's type, with words after the value. Null if there is none.
Value *callTyped(Site &site, StringRef name, Value *value, ArrayRef<Value *> words) {
  Type *type = value->getType();
  if (!is_contained({8U, 16U, 32U, 64U}, type->getScalarSizeInBits())) return nullptr;
  const bool isSigned = site.isSigned() && (name == "min" || name == "max");
  const char kind = type->isFloatTy() ? 'f' : isSigned ? 'i' : 'u';
  SmallVector<Value *> arguments = {value};
  append_range(arguments, words);
  return callSymbol(site.builder, concat("unpoint_subgroup_", name, '_', kind, type->getScalarSizeInBits()), type,
                    arguments);
}

/// For what only moves a value: halves and booleans travel as integers.
Value *move(Site &site, StringRef name, Value *value, ArrayRef<Value *> words = {}) {
  IRBuilderBase &builder = site.builder;
  Type *type = value->getType();
  Type *bits = builder.getIntNTy(type->getScalarSizeInBits());
  if (bits->getIntegerBitWidth() >= 32) return callTyped(site, name, value, words);
  Value *moved = callTyped(site, name, word(site, builder.CreateBitCast(value, bits)), words);
  return builder.CreateBitCast(builder.CreateTrunc(moved, bits), type);
}

Value *read(Site &site, Value *value, Value *lane, uint32_t cluster) {
  return move(site, "shuffle", value, {lane, site.builder.getInt32(cluster)});
}

// Shuffles.

Value *shuffle(Site &site) { return read(site, site[0], word(site, site[1]), widthOf(site)); }

/// A small mask keeps it within a cluster, which a narrow device can serve without memory.
Value *shuffleXor(Site &site) {
  Value *mask = word(site, site[1]);
  const auto *constant = dyn_cast<ConstantInt>(mask);
  const uint64_t reach = constant ? NextPowerOf2(constant->getZExtValue()) : simdWidth;
  return read(site, site[0], site.builder.CreateXor(ownLane(site), mask), std::min<uint64_t>(reach, widthOf(site)));
}

enum class Direction : uint8_t { Up, Down };

/// The lane that values come from when they move by `delta`. It may lie outside the group.
Value *sourceOf(Site &site, Direction direction, Value *lane, Value *delta) {
  return site.builder.CreateBinOp(direction == Direction::Up ? Instruction::Sub : Instruction::Add, lane,
                                  word(site, delta));
}

template <Direction direction> Value *shift(Site &site) {
  IRBuilderBase &builder = site.builder;
  Value *lane = ownLane(site);
  Value *source = sourceOf(site, direction, lane, site[1]);
  Value *exists = builder.CreateICmpULT(source, builder.getInt32(widthOf(site)));
  return read(site, site[0], builder.CreateSelect(exists, source, lane), widthOf(site));
}

template <Direction direction> Value *rotate(Site &site) {
  return read(site, site[0], sourceOf(site, direction, ownLane(site), site[1]), widthOf(site));
}

/// (data, filling, delta, modulo): a rotation within each run of `modulo` lanes, in which what wraps round is filling.
template <Direction direction> Value *shiftAndFill(Site &site) {
  IRBuilderBase &builder = site.builder;
  Value *modulo = site.operands.size() > 3 ? word(site, site[3]) : builder.getInt32(widthOf(site));
  Value *lowBits = builder.CreateSub(modulo, builder.getInt32(1));
  Value *lane = ownLane(site);
  Value *place = builder.CreateAnd(lane, lowBits);
  Value *source = sourceOf(site, direction, place, site[2]);
  const auto readRun = [&](Value *value) {
    Value *start = builder.CreateSub(lane, place);
    return read(site, value, builder.CreateOr(start, builder.CreateAnd(source, lowBits)), widthOf(site));
  };
  // A constant needs no lane to give it, and the last ones may not be active.
  if (isa<Constant>(site[1])) {
    Value *data = readRun(site[0]);
    return data ? builder.CreateSelect(builder.CreateICmpULT(source, modulo), data, site[1]) : nullptr;
  }
  Value *reader = sourceOf(site, direction == Direction::Up ? Direction::Down : Direction::Up, place, site[2]);
  return readRun(builder.CreateSelect(builder.CreateICmpULT(reader, modulo), site[0], site[1]));
}

// Votes.

/// A bit for each lane of this group.
Value *votes(Site &site, Value *condition) {
  IRBuilderBase &builder = site.builder;
  Value *all = callSymbol(builder, "unpoint_metal_ballot", builder.getInt32Ty(), {word(site, condition)});
  if (widthOf(site) == simdWidth) return all;
  return builder.CreateAnd(builder.CreateLShr(all, builder.CreateAnd(simdLane(site.builder), -quadWidth)), 0xf);
}

Value *resized(Site &site, Value *integer) { return site.builder.CreateZExtOrTrunc(integer, site.type); }
Value *ballot(Site &site) { return resized(site, votes(site, site[0])); }
Value *activeLanes(Site &site) { return resized(site, votes(site, site.builder.getTrue())); }
Value *any(Site &site) { return resized(site, site.builder.CreateIsNotNull(votes(site, site[0]))); }

Value *all(Site &site) {
  return resized(site, site.builder.CreateIsNull(votes(site, site.builder.CreateIsNull(site[0]))));
}

/// Unlike `all`, this is false if a lane was not active.
Value *allVoted(Site &site) {
  IRBuilderBase &builder = site.builder;
  Value *missing = builder.CreateAnd(builder.CreateNot(word(site, site[0])), maskTrailingOnes<uint32_t>(widthOf(site)));
  return resized(site, builder.CreateIsNull(missing));
}

Value *anyVoted(Site &site) {
  Value *bits = site.builder.CreateAnd(word(site, site[0]), maskTrailingOnes<uint32_t>(widthOf(site)));
  return resized(site, site.builder.CreateIsNotNull(bits));
}

Value *firstActiveLane(Site &site) {
  IRBuilderBase &builder = site.builder;
  return builder.CreateBinaryIntrinsic(Intrinsic::cttz, votes(site, builder.getTrue()), builder.getTrue());
}

Value *isFirst(Site &site) { return resized(site, site.builder.CreateICmpEQ(firstActiveLane(site), ownLane(site))); }
Value *simdFirst(Site &site) { return move(site, "first", site[0]); }
Value *quadFirst(Site &site) { return read(site, site[0], firstActiveLane(site), quadWidth); }

// Arithmetic.

constexpr std::pair<StringLiteral, StringLiteral> combinations[] = {
    {"sum", "add"},         {"product", "mul"},   {"min", "min"},         {"max", "max"},
    {"and", "bitwise_and"}, {"or", "bitwise_or"}, {"xor", "bitwise_xor"},
};

/// Halves are combined as floats, and rounded once.
template <Span span> Value *combine(Site &site) {
  IRBuilderBase &builder = site.builder;
  const auto *row = find_if(combinations, [&](const auto &row) { return site.stem.rsplit('_').second == row.first; });
  const bool isHalf = site.type->is16bitFPTy();
  Value *result = callTyped(site, row->second, isHalf ? builder.CreateFPExt(site[0], builder.getFloatTy()) : site[0],
                            {builder.getInt32(static_cast<uint32_t>(span)), builder.getInt32(widthOf(site))});
  return isHalf ? builder.CreateFPTrunc(result, site.type) : result;
}

template <uint32_t number> Value *constant(Site &site) { return resized(site, site.builder.getInt32(number)); }

/// Every barrier orders all memory, whichever kinds its flags name.
Value *barrier(Site &site) { return synchronizeLanes(site.builder); }

#define SIMD_AND_QUAD(name, ...)                                                                                       \
  {"simd_" name, __VA_ARGS__}, { "quad_" name, __VA_ARGS__ }

constexpr Expansion table[] = {
    SIMD_AND_QUAD("shuffle", "t:tn", shuffle),
    SIMD_AND_QUAD("broadcast", "t:tn", shuffle),
    SIMD_AND_QUAD("shuffle_xor", "t:tn", shuffleXor),
    SIMD_AND_QUAD("shuffle_up", "t:tn", shift<Direction::Up>),
    SIMD_AND_QUAD("shuffle_down", "t:tn", shift<Direction::Down>),
    SIMD_AND_QUAD("shuffle_rotate_up", "t:tn", rotate<Direction::Up>),
    SIMD_AND_QUAD("shuffle_rotate_down", "t:tn", rotate<Direction::Down>),
    SIMD_AND_QUAD("shuffle_and_fill_up", "t:ttn", shiftAndFill<Direction::Up>),
    SIMD_AND_QUAD("shuffle_and_fill_up", "t:ttnn", shiftAndFill<Direction::Up>),
    SIMD_AND_QUAD("shuffle_and_fill_down", "t:ttn", shiftAndFill<Direction::Down>),
    SIMD_AND_QUAD("shuffle_and_fill_down", "t:ttnn", shiftAndFill<Direction::Down>),
    {"simd_broadcast_first", "t:t", simdFirst},
    {"quad_broadcast_first", "t:t", quadFirst},

    SIMD_AND_QUAD("ballot", "n:n", ballot),
    SIMD_AND_QUAD("active_threads_mask", "n:", activeLanes),
    SIMD_AND_QUAD("all", "n:n", all),
    SIMD_AND_QUAD("any", "n:n", any),
    SIMD_AND_QUAD("vote_all", "n:n", allVoted),
    SIMD_AND_QUAD("vote_any", "n:n", anyVoted),
    SIMD_AND_QUAD("is_first", "n:", isFirst),
    SIMD_AND_QUAD("is_helper_thread", "n:", constant<0>),

    SIMD_AND_QUAD("sum", "t:t", combine<Span::Reduce>),
    SIMD_AND_QUAD("product", "t:t", combine<Span::Reduce>),
    SIMD_AND_QUAD("min", "t:t", combine<Span::Reduce>),
    SIMD_AND_QUAD("max", "t:t", combine<Span::Reduce>),
    SIMD_AND_QUAD("and", "i:i", combine<Span::Reduce>),
    SIMD_AND_QUAD("or", "i:i", combine<Span::Reduce>),
    SIMD_AND_QUAD("xor", "i:i", combine<Span::Reduce>),
    SIMD_AND_QUAD("prefix_inclusive_sum", "t:t", combine<Span::Inclusive>),
    SIMD_AND_QUAD("prefix_inclusive_product", "t:t", combine<Span::Inclusive>),
    SIMD_AND_QUAD("prefix_exclusive_sum", "t:t", combine<Span::Exclusive>),
    SIMD_AND_QUAD("prefix_exclusive_product", "t:t", combine<Span::Exclusive>),

    {"get_simdgroup_size", "n:", constant<simdWidth>},
    {"simdgroup.barrier", "v:*", barrier},
};

} // namespace

Value *simdLane(IRBuilderBase &builder) { return callSymbol(builder, "unpoint_subgroup_lane", builder.getInt32Ty()); }
Value *synchronizeLanes(IRBuilderBase &builder) {
  return callSymbol(builder, "unpoint_subgroup_barrier", builder.getVoidTy());
}

Family simdIntrinsics() { return table; }

} // namespace unpoint::front::air
