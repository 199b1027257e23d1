#include "shader/small_arrays.h"

#include "shader/typing.h"
#include "shader/walk.h"

namespace unpoint::shader {
namespace {

/// Mesa's drivers for AMD keep up to 256 bytes in registers.
constexpr uint32_t wordsInMemory = 65;
constexpr uint64_t fewAccesses = 8;
constexpr uint64_t fewTests = 256;

} // namespace

void lengthenBusyArrays(Module &module, const Entry &entry) {
  std::map<VariableId, uint64_t> accesses;
  for (const FunctionId id : reachableFunctions(module, entry.function)) {
    const Function &function = module.functions[id];
    forEachInstruction(function, [&](ValueId value) {
      const Instruction &access = function.values[value];
      if ((access.op == Op::Load || access.op == Op::Store) && pathLength(access) == 1 &&
          function.values[access.operands[0]].op != Op::Constant)
        ++accesses[access.variable];
    });
  }
  for (const auto &[id, count] : accesses) {
    Variable &array = module.variables[id];
    const Type type = module[array.type];
    if ((array.space != Space::Function && array.space != Space::Private) || type.kind != Type::Kind::Array ||
        countScalars(module, type.element) != 1 || type.count >= wordsInMemory || count <= fewAccesses ||
        count * type.count <= fewTests)
      continue;
    array.type = module.arrayType(type.element, wordsInMemory);
    if (!array.initializer.empty()) array.initializer.resize(wordsInMemory);
  }
}

} // namespace unpoint::shader
