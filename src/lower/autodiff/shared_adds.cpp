#include "lower/autodiff/shared_adds.h"

#include "ir/operations.h"

using namespace llvm;

namespace unpoint::lower::autodiff {
namespace {

/// Each takes a register while it waits.
constexpr unsigned maxHeld = 64;
constexpr size_t longestRun = 16;

} // namespace

void SharedAdds::add(const Touch &touch, unsigned byte, const Place &place, Value *value) {
  Row wanted = {.type = place.type};
  int64_t constant = byte;
  Value *pointer = touch.pointer;
  for (; isa<GEPOperator>(pointer); pointer = cast<GEPOperator>(pointer)->getPointerOperand()) {
    const Displacement step = displacementOf(*cast<GEPOperator>(pointer), touch.at->getDataLayout());
    constant += step.constant;
    append_range(wanted.terms, step.terms);
  }
  wanted.terms.emplace_back(pointer, 1);
  auto row = find_if(rows, [&](const Row &other) { return other.terms == wanted.terms && other.type == wanted.type; });
  if (row == rows.end()) row = rows.insert(row, std::move(wanted));
  const auto [entry, isNew] = row->additions.try_emplace(constant, Addition{place, value});
  if (!isNew) entry->second.value = emitter.builder.CreateFAdd(entry->second.value, value);
  if (++held == maxHeld) flush();
}

void SharedAdds::flush() {
  for (const Row &row : rows) {
    const auto offsets = to_vector(make_first_range(row.additions));
    const auto additions = to_vector(make_second_range(row.additions));
    for (size_t start = 0, length = 0; start < offsets.size(); start += length) {
      const int64_t stride = start + 1 < offsets.size() ? offsets[start + 1] - offsets[start] : 0;
      const auto isInStep = [&](size_t at) { return at < offsets.size() && offsets[at] - offsets[at - 1] == stride; };
      for (length = 1; length < longestRun && isInStep(start + length);) ++length;
      length = bit_floor(length);
      send(ArrayRef(additions).slice(start, length), stride);
    }
  }
  rows.clear();
  held = 0;
}

void SharedAdds::send(ArrayRef<Addition> run, int64_t stride) {
  IRBuilder<> &builder = emitter.builder;
  if (run.size() == 1) return emitter.add(run.front().place, run.front().value, true);
  // The sum of the ids differs along a row of the group, and along a column.
  Value *start = builder.getInt32(0);
  for (const auto [axis, size] : enumerate(kernel.context.signature.workgroupSize))
    if (size > 1)
      start =
          builder.CreateAdd(start, ir::callOperation(builder, Op::LocalId, start->getType(), {builder.getInt32(axis)}));

  SmallVector<Value *> values;
  for (const Addition &addition : run) values.push_back(addition.value);
  for (size_t bit = 1; bit < run.size(); bit *= 2) {
    Value *swaps = builder.CreateIsNotNull(builder.CreateAnd(start, bit));
    const SmallVector<Value *> before = values;
    for (size_t index = 0; index < run.size(); ++index)
      values[index] = builder.CreateSelect(swaps, before[index ^ bit], before[index]);
  }
  Place place = run.front().place;
  place.alignment = commonAlignment(place.alignment, stride);
  for (const auto [index, value] : enumerate(values)) {
    Value *element = builder.CreateXor(builder.CreateAnd(start, run.size() - 1), index);
    place.pointer =
        builder.CreateInBoundsGEP(ArrayType::get(builder.getInt8Ty(), stride), run.front().place.pointer, element);
    emitter.add(place, value, true);
  }
}

} // namespace unpoint::lower::autodiff
