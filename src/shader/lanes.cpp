#include "shader/lanes.h"

#include "shader/rewrite.h"

namespace unpoint::shader {
namespace {

/// What it gives is the builder's last instruction.
ValueId localIdOf(Builder &builder, const Entry &entry, size_t axis) {
  const Size3 &size = entry.workgroupSize;
  const ValueId first =
      builder.compute(Op::Mul, {builder.compute(Op::SubgroupId, {}), builder.word(entry.subgroupSize)});
  ValueId index = builder.compute(Op::Add, {first, builder.compute(Op::SubgroupLane, {})});
  const uint32_t stride = axis == 0 ? 1 : axis == 1 ? size[0] : size[0] * size[1];
  if (stride != 1) index = builder.compute(Op::UDiv, {index, builder.word(stride)});
  return builder.compute(Op::URem, {index, builder.word(size.at(axis))});
}

} // namespace

void numberInvocationsByLane(Module &module, Entry &entry, const TargetDescription &target) {
  const Size3 size = entry.workgroupSize;
  const uint32_t invocations = size[0] * size[1] * size[2];
  if (target.lanesFollowLocalIndex || !entry.subgroupSize || invocations % entry.subgroupSize != 0) return;
  rewrite(module, entry, [&](Builder &builder, Instruction &id) {
    if (id.op != Op::LocalId && id.op != Op::GlobalId) return;
    const size_t axis = id.immediate;
    if (size.at(axis) == 1 && id.op == Op::GlobalId) {
      id.op = Op::GroupId;
      return;
    }
    const ValueId local = localIdOf(builder, entry, axis);
    if (id.op == Op::GlobalId) {
      const ValueId first =
          builder.compute(Op::Mul, {builder.compute(Op::GroupId, {}, axis), builder.word(size.at(axis))});
      builder.compute(Op::Add, {first, local});
    }
    becomeLast(id, builder);
  });
  entry.workgroupSize = {invocations, 1, 1};
}

void numberSubgroups(Module &module, Entry &entry, const TargetDescription &target) {
  if (target.numbersSubgroups) return;
  const TypeId word = module.scalarType(Scalar::U32);
  VariableId number;
  VariableId count;
  rewrite(module, entry, [&](Builder &, Instruction &input) {
    if (input.op != Op::SubgroupId && input.op != Op::SubgroupCount) return;
    VariableId &variable = input.op == Op::SubgroupId ? number : count;
    if (!variable)
      variable =
          module.variables.add({.name = std::string(infoOf(input.op).name), .type = word, .space = Space::Private});
    become(input, Op::Load, {}, variable);
  });
  if (!number && !count) return;

  const VariableId tickets = module.variables.add({.name = "subgroups", .type = word, .space = Space::Workgroup});
  prepend(module, module.functions[entry.function], [&](Builder &builder) {
    builder.add({.op = Op::AtomicStore, .operands = {builder.word(0)}, .variable = tickets});
    builder.add(Op::Barrier);
    const VariableId ticket = builder.newLocal("ticket", word);
    builder.store(ticket, builder.word(0));
    Builder leader = builder.when(builder.compute(Op::SubgroupElect, {}));
    leader.store(ticket,
                 leader.add({.op = Op::AtomicAdd, .type = word, .operands = {leader.word(1)}, .variable = tickets}));
    if (number) builder.store(number, builder.compute(Op::SubgroupFirst, {builder.load(ticket)}));
    if (!count) return;
    builder.add(Op::Barrier);
    builder.store(count, builder.add({.op = Op::AtomicLoad, .type = word, .variable = tickets}));
  });
}

} // namespace unpoint::shader
