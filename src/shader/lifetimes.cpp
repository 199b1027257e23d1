#include "shader/lifetimes.h"

#include "shader/walk.h"

#include <algorithm>
#include <set>
#include <utility>

namespace unpoint::shader {
namespace {

/// A local that nothing stores. A driver needs no instruction for its value, as it would for a zero.
VariableId undefinedOf(TypeId type, Builder &builder) {
  constexpr std::string_view name = "(undefined)";
  std::vector<VariableId> &locals = builder.function.locals;
  for (const VariableId id : locals) {
    if (builder.module.variables[id].name != name) break;
    if (builder.module.variables[id].type == type) return id;
  }
  builder.newLocal(std::string(name), type);
  std::ranges::rotate(locals, locals.end() - 1);
  return locals.front();
}

} // namespace

void endLifetime(Builder &builder, VariableId local) {
  builder.store(local, builder.load(undefinedOf(builder.module.variables[local].type, builder)));
}

void endLifetimesInLoops(Module &module, Function &function, std::span<const VariableId> locals) {
  std::set<VariableId> scalars;
  for (const VariableId id : locals)
    if (module[module.variables[id].type].kind == Type::Kind::Scalar) scalars.insert(id);
  std::vector<BlockId> bodies;
  forEachInstruction(function, [&](ValueId id) {
    if (function.values[id].op == Op::Loop) bodies.push_back(function.values[id].blocks[0]);
  });
  for (const BlockId body : bodies) {
    std::set<VariableId> stored;
    forEachInstruction(function, body, [&](ValueId id) {
      const Instruction &store = function.values[id];
      if (store.op == Op::Store && scalars.contains(store.variable)) stored.insert(store.variable);
    });
    const std::vector<ValueId> rest = std::exchange(function.blocks[body].instructions, {});
    Builder builder(module, function, body);
    for (const VariableId id : stored) endLifetime(builder, id);
    std::ranges::copy(rest, std::back_inserter(function.blocks[body].instructions));
  }
}

} // namespace unpoint::shader
