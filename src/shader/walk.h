// Traversals that the passes and back ends share. They recurse only as deep as blocks nest.
#pragma once

#include "shader/module.h"

namespace unpoint::shader {

/// Whether control never passes to the next instruction.
inline bool isJump(Op op) { return op == Op::Break || op == Op::Continue || op == Op::Return; }
/// Whether it is a value that may be used anywhere in its function.
inline bool standsInNoBlock(Op op) { return op == Op::Constant || op == Op::Parameter; }
/// Whether it may change the variable that it names.
inline bool writesVariable(Op op) { return op == Op::Store || (isAtomic(op) && op != Op::AtomicLoad); }

/// How many of the operands of an instruction that names a variable are its path.
size_t pathLength(const Instruction &instruction);

/// Whether the block's last instruction is a `break`, `continue` or `return`.
bool endsInJump(const Function &function, BlockId block);

/// Calls `visit(ValueId)` for each instruction in a block and in those nested in it, in the order of the text.
/// It may change the instruction, but not the list of a block that is being walked.
template <class Visit> void forEachInstruction(const Function &function, BlockId block, Visit &&visit) {
  for (const ValueId id : function.blocks[block].instructions) {
    visit(id);
    for (const BlockId nested : function.values[id].blocks) forEachInstruction(function, nested, visit);
  }
}
template <class Visit> void forEachInstruction(const Function &function, Visit &&visit) {
  forEachInstruction(function, function.body, visit);
}

/// Calls `visit(BlockId)` for a block, after those nested in it. It may rewrite the block that it is given.
template <class Visit> void forEachBlock(const Function &function, BlockId block, Visit &&visit) {
  for (const ValueId id : function.blocks[block].instructions)
    for (const BlockId nested : function.values[id].blocks) forEachBlock(function, nested, visit);
  visit(block);
}

/// How often each value is an operand, by its index.
std::vector<uint32_t> countUses(const Function &function);

/// `root` and all that it calls, directly or not, in the module's order: callees first.
std::vector<FunctionId> reachableFunctions(const Module &module, FunctionId root);

/// The variables outside function space that those functions name, in the module's order.
std::vector<VariableId> reachableGlobals(const Module &module, FunctionId root);

} // namespace unpoint::shader
