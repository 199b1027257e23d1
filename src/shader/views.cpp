#include "shader/views.h"

#include "shader/walk.h"

namespace unpoint::shader {

std::map<VariableId, std::set<Scalar>> findViews(const Module &module) {
  std::map<VariableId, std::set<Scalar>> views;
  for (const FunctionId id : module.functions.ids()) {
    const Function &function = module.functions[id];
    forEachInstruction(function, [&](ValueId value) {
      const Instruction &instruction = function.values[value];
      if (const std::optional<Scalar> view = viewOf(module, function, instruction))
        views[instruction.variable].insert(*view);
    });
  }
  return views;
}

} // namespace unpoint::shader
