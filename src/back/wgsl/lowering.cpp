#include "back/wgsl/lowering.h"

#include "shader/rewrite.h"

#include <set>

namespace unpoint::back::wgsl {
namespace {

using namespace shader;

constexpr size_t mostCases = promisedParts - 1;

size_t countCases(const Instruction &choice) {
  size_t count = 0;
  for (const std::vector<uint32_t> &selectors : choice.cases) count += selectors.size();
  return count;
}

/// Leaves each arm one case. Switches before it map the others to that one, and those are small enough to repeat.
void keepFirstCases(Builder &builder, Instruction &choice) {
  const ValueId selector = choice.operands[0];
  const VariableId mapped = builder.newLocal("selector", builder.function.values[selector].type);
  builder.store(mapped, selector);
  Instruction map{.op = Op::Switch, .operands = {selector}};
  size_t count = 0;
  const auto finishMap = [&] {
    if (std::exchange(count, 0) == 0) return;
    map.blocks.push_back(builder.newBlock());
    builder.add(std::exchange(map, {.op = Op::Switch, .operands = {selector}}));
  };
  for (std::vector<uint32_t> &selectors : choice.cases) {
    while (selectors.size() > 1) {
      const size_t kept = selectors.size() - std::min(selectors.size() - 1, mostCases - count);
      map.cases.emplace_back(selectors.begin() + static_cast<ptrdiff_t>(kept), selectors.end());
      builder.at(map.blocks.emplace_back(builder.newBlock())).store(mapped, builder.word(selectors[0]));
      count += selectors.size() - kept;
      selectors.resize(kept);
      if (count == mostCases) finishMap();
    }
  }
  finishMap();
  choice.operands[0] = builder.load(mapped);
}

void split(Builder &builder, Instruction &choice) {
  if (countCases(choice) > choice.cases.size()) keepFirstCases(builder, choice);
  while (choice.cases.size() > mostCases) {
    const auto kept = static_cast<ptrdiff_t>(choice.cases.size() - mostCases);
    const BlockId rest = builder.newBlock();
    builder.at(rest).add({.op = Op::Switch,
                          .operands = choice.operands,
                          .blocks = {choice.blocks.begin() + kept, choice.blocks.end()},
                          .cases = {choice.cases.begin() + kept, choice.cases.end()}});
    choice.cases.resize(kept);
    choice.blocks.resize(kept);
    choice.blocks.push_back(rest);
  }
}

} // namespace

void splitLargeSwitches(Module &module) {
  rewrite(module, [](const Instruction &choice) { return countCases(choice) > mostCases; }, split);
}

void turnLargeUniformsIntoArrays(Module &module) {
  constexpr uint32_t lanes = 4;
  std::set<VariableId> turned;
  for (const VariableId id : module.variables.ids()) {
    Variable &variable = module.variables[id];
    const auto members = static_cast<uint32_t>(module[variable.type].members.size());
    if (variable.space != Space::Uniform || members <= promisedParts) continue;
    variable.type = module.arrayType(module.vectorType(Scalar::U32, lanes), (members + lanes - 1) / lanes);
    turned.insert(id);
  }
  const auto isTurned = [&](const Instruction &load) { return turned.contains(load.variable); };
  rewrite(module, isTurned, [&](Builder &builder, Instruction &load) {
    const auto member = static_cast<uint32_t>(builder.function.values[load.operands[0]].immediate);
    load.operands = {builder.word(member / lanes), builder.word(member % lanes)};
    if (isFloat(module[load.type].scalar)) become(load, Op::Bitcast, {builder.load(load.variable, load.operands)});
  });
}

} // namespace unpoint::back::wgsl
