#include "shader/quirks/lockstep.h"

#include "shader/extents.h"
#include "shader/walk.h"

#include <algorithm>
#include <limits>

namespace unpoint::shader {
namespace {

using Position = Extents::Position;

constexpr Position never = std::numeric_limits<Position>::max();
/// A chain of locals round a loop takes a walk for each link. After this many, all locals count as varying.
constexpr uint32_t maxPreciseWalks = 8;

class Analysis {
public:
  Analysis(const Module &module, const Function &function)
      : module(module), function(function), extents(function), varies(function.values.size()) {
    for (const ValueId parameter : function.parameters) varies[parameter.index] = true;
  }

  std::set<ValueId> run() {
    for (uint32_t walks = 1;; ++walks) {
      const size_t known = varyingLocals.size() + divergent.size();
      if (walks == maxPreciseWalks) varyingLocals.insert(function.locals.begin(), function.locals.end());
      walk(function.body, never);
      if (known == varyingLocals.size() + divergent.size()) return divergent;
    }
  }

private:
  /// `reconvergence` is the nearest place ahead where some that are not here may join in again.
  void walk(BlockId block, Position reconvergence) {
    for (const ValueId id : function.blocks[block].instructions) {
      const Instruction &instruction = function.values[id];
      const bool operandVaries =
          std::ranges::any_of(instruction.operands, [&](ValueId operand) { return varies[operand.index]; });
      varies[id.index] = operandVaries || variesByItself(instruction);
      if (instruction.op == Op::Store && module.variables[instruction.variable].space == Space::Function &&
          (operandVaries || extents.reachOf(instruction.variable) >= reconvergence))
        varyingLocals.insert(instruction.variable);
      if (isJump(instruction.op)) noteJump(id, reconvergence);
      for (const BlockId arm : instruction.blocks)
        walk(arm, operandVaries || divergent.contains(id) ? extents.endOf(arm) : reconvergence);
    }
  }

  void noteJump(ValueId jump, Position reconvergence) {
    for (ValueId around = extents.parentOf(jump); around; around = extents.parentOf(around)) {
      if (function.values[around].op != Op::Loop) continue;
      if (reconvergence < extents.endOf(around)) divergent.insert(around);
      if (function.values[jump].op != Op::Return) return;
    }
  }

  bool variesByItself(const Instruction &instruction) const {
    if (instruction.op == Op::GroupId || instruction.op == Op::GroupCount) return false;
    if (instruction.op == Op::Input) return true;
    const OpInfo &info = infoOf(instruction.op);
    if (instruction.op != Op::Load) return info.shape == Shape::BuiltIn || info.effect != Effect::None;
    const Variable &variable = module.variables[instruction.variable];
    if (variable.space == Space::Function) return varyingLocals.contains(instruction.variable);
    return variable.space == Space::Private || variable.space == Space::Workgroup ||
           (variable.space == Space::Storage && variable.access != Access::Read);
  }

  const Module &module;
  const Function &function;
  const Extents extents;
  std::vector<bool> varies;
  std::set<VariableId> varyingLocals;
  std::set<ValueId> divergent;
};

} // namespace

std::set<ValueId> findDivergentLoops(const Module &module, const Function &function) {
  return Analysis(module, function).run();
}

} // namespace unpoint::shader
