// Changing instructions in place.
#pragma once

#include "shader/builder.h"
#include "shader/walk.h"

#include <utility>

namespace unpoint::shader {

/// Calls `change(builder, ValueId)` for each instruction. What it builds comes before the instruction, which it may
/// then alter, so that the users need not change.
template <class Change> void rewrite(Module &module, Function &function, Change change) {
  forEachBlock(function, function.body, [&](BlockId block) {
    Builder builder(module, function, block);
    for (const ValueId id : std::exchange(function.blocks[block].instructions, {})) {
      builder.location = function.values[id].location;
      change(builder, id);
      function.blocks[block].instructions.push_back(id);
    }
  });
}

/// The same for each instruction of the module that `matches`, as `replace(builder, Instruction &)`.
template <class Matches, class Replace>
void rewrite(Module &module, Matches matches, Replace replace)
  requires std::predicate<Matches, const Instruction &>
{
  for (const FunctionId functionId : module.functions.ids()) {
    Function &function = module.functions[functionId];
    rewrite(module, function, [&](Builder &builder, ValueId id) {
      if (matches(function.values[id])) replace(builder, function.values[id]);
    });
  }
}

/// The same for each instruction that an entry point reaches, as `change(builder, Instruction &)`.
template <class Change> void rewrite(Module &module, const Entry &entry, Change change) {
  for (const FunctionId id : reachableFunctions(module, entry.function))
    rewrite(module, module.functions[id],
            [&](Builder &builder, ValueId value) { change(builder, builder.function.values[value]); });
}

inline void become(Instruction &instruction, Op op, std::vector<ValueId> operands, VariableId variable = {}) {
  instruction = {.op = op,
                 .type = instruction.type,
                 .operands = std::move(operands),
                 .variable = variable,
                 .name = std::move(instruction.name),
                 .location = instruction.location};
}

/// Makes the instruction compute what the builder's last one does, and drops that.
inline void becomeLast(Instruction &instruction, Builder &builder) {
  std::vector<ValueId> &built = builder.function.blocks[builder.block].instructions;
  Instruction last = builder.function.values[built.back()];
  built.pop_back();
  last.name = std::move(instruction.name);
  instruction = std::move(last);
}

/// Adds a copy of the instruction without its name, so that the instruction can go on to compute something from it.
inline ValueId addCopy(Builder &builder, Instruction instruction) {
  instruction.name.clear();
  return builder.add(std::move(instruction));
}

/// Calls `build(builder)`, and puts what it builds at the start of the function.
template <class Build> void prepend(Module &module, Function &function, Build build) {
  const std::vector<ValueId> rest = std::exchange(function.blocks[function.body].instructions, {});
  Builder builder(module, function, function.body);
  build(builder);
  std::vector<ValueId> &body = function.blocks[function.body].instructions;
  body.insert(body.end(), rest.begin(), rest.end());
}

} // namespace unpoint::shader
