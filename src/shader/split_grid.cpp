#include "shader/split_grid.h"

#include "shader/rewrite.h"

namespace unpoint::shader {

void offsetIntoWholeGrid(Module &module, Entry &entry) {
  if (!entry.gridPiece) return;
  const VariableId piece = module.variables.add({.name = "grid",
                                                 .type = module.arrayType(module.scalarType(Scalar::U32), 0),
                                                 .space = Space::Storage,
                                                 .binding = *entry.gridPiece,
                                                 .access = Access::Read});
  rewrite(module, entry, [&](Builder &builder, Instruction &input) {
    const auto axis = static_cast<uint32_t>(input.immediate);
    if (input.op == Op::GroupCount)
      return become(input, Op::Load, {builder.word(offsetof(GridPiece, groupCount) / sizeof(uint32_t) + axis)}, piece);
    if (input.op != Op::GroupId && input.op != Op::GlobalId) return;
    ValueId first = builder.load(piece, {builder.word(axis)});
    if (input.op == Op::GlobalId) first = builder.compute(Op::Mul, {first, builder.word(entry.workgroupSize.at(axis))});
    become(input, Op::Add, {first, addCopy(builder, input)});
  });
}

} // namespace unpoint::shader
