#pragma once

#include "shader/module.h"

namespace unpoint::shader {

/// Numbers the places of a function in the order of its text, from 1.
class Extents {
public:
  using Position = uint32_t;

  explicit Extents(const Function &function);

  /// The place after a block's last instruction, still inside the instruction that owns the block.
  Position endOf(BlockId block) const { return blocks[block.index].end; }
  /// The place after an instruction and its blocks.
  Position endOf(ValueId id) const { return instructions[id.index].end; }
  /// Past this place, nothing can read what a local holds.
  Position reachOf(VariableId local) const { return reaches.at(local); }
  /// The instruction whose block holds this one; none at the top of the function.
  ValueId parentOf(ValueId id) const { return blocks[instructions[id.index].block.index].owner; }

private:
  struct InstructionPlace {
    BlockId block;
    Position end = 0;
  };
  struct BlockPlace {
    ValueId owner;
    Position end = 0;
  };

  void number(const Function &function, BlockId block, Position &next);
  Position findReach(const Function &function, ValueId first, ValueId last) const;

  std::vector<InstructionPlace> instructions;
  std::vector<BlockPlace> blocks;
  std::map<VariableId, Position> reaches;
};

} // namespace unpoint::shader
