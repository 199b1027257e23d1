#include "shader/extents.h"

#include "shader/walk.h"

namespace unpoint::shader {

Extents::Extents(const Function &function) : instructions(function.values.size()), blocks(function.blocks.size()) {
  Position next = 1;
  number(function, function.body, next);
  std::map<VariableId, std::pair<ValueId, ValueId>> firstAndLast;
  forEachInstruction(function, [&](ValueId id) {
    if (const VariableId variable = function.values[id].variable)
      firstAndLast.try_emplace(variable, id, id).first->second.second = id;
  });
  for (const auto &[variable, accesses] : firstAndLast)
    reaches[variable] = findReach(function, accesses.first, accesses.second);
}

void Extents::number(const Function &function, BlockId block, Position &next) {
  for (const ValueId id : function.blocks[block].instructions) {
    for (const BlockId nested : function.values[id].blocks) {
      blocks[nested.index].owner = id;
      number(function, nested, next);
    }
    instructions[id.index] = {block, next++};
  }
  blocks[block.index].end = next++;
}

/// Each loop around the last access may carry the value round, unless every iteration starts by overwriting it.
Extents::Position Extents::findReach(const Function &function, ValueId first, ValueId last) const {
  const bool overwrites = function.values[first].op == Op::Store && pathLength(function.values[first]) == 0;
  const BlockId freshIn = overwrites ? instructions[first.index].block : BlockId{};
  Position reach = endOf(last);
  for (ValueId id = last; instructions[id.index].block != freshIn && parentOf(id); id = parentOf(id))
    if (function.values[parentOf(id)].op == Op::Loop) reach = endOf(instructions[id.index].block);
  return reach;
}

} // namespace unpoint::shader
