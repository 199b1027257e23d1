#include "shader/barriers/uniformity.h"

#include "shader/stages.h"
#include "shader/walk.h"

#include <algorithm>
#include <limits>
#include <ranges>

namespace unpoint::shader {
namespace {

using Position = Extents::Position;

/// Two special places for an inactive invocation to wake: there is none, or it must take no part in anything.
constexpr Position allActive = std::numeric_limits<Position>::max();
constexpr Position atOnce = 0;

/// A chain of locals round a loop takes a walk for each link. After this many, all locals count as varying.
constexpr uint32_t maxPreciseWalks = 24;

bool markBarriers(const Function &function, BlockId block, FunctionFacts &facts, const Uniformity &uniformity) {
  bool any = false;
  for (const ValueId id : function.blocks[block].instructions) {
    const Instruction &instruction = function.values[id];
    bool &synchronizes = facts[id].synchronizes;
    synchronizes = infoOf(instruction.op).effect == Effect::Synchronizes ||
                   (instruction.op == Op::Call && uniformity.at(instruction.callee).synchronizes);
    for (const BlockId nested : instruction.blocks) synchronizes |= markBarriers(function, nested, facts, uniformity);
    any |= synchronizes;
  }
  return any;
}

/// Walks one function until its facts settle. They only ever go from false to true.
class Analysis {
public:
  Analysis(const Module &module, FunctionId id, Uniformity &uniformity, bool buffersHoldStill)
      : module(module), function(module.functions[id]), uniformity(uniformity), facts(uniformity.at(id)),
        buffersHoldStill(buffersHoldStill) {}

  /// Whether it learned anything.
  bool run() {
    uint32_t walks = 0;
    do {
      changed = false;
      if (++walks == maxPreciseWalks) facts.varyingLocals.insert(function.locals.begin(), function.locals.end());
      walk(function.body, facts.isCalledMasked ? facts.extents.endOf(function.body) : allActive, {});
    } while (changed);
    return walks > 1;
  }

private:
  void raise(bool &fact, bool holds) {
    changed |= holds && !fact;
    fact |= holds;
  }

  /// Where the first of those who departed wakes. `loop` is the innermost one.
  Position wakeOf(const Departures &departures, ValueId loop) const {
    if (departures.continues) return facts.extents.endOf(function.values[loop].blocks[0]);
    if (departures.breaks) return facts.extents.endOf(loop);
    return departures.returns ? facts.extents.endOf(function.body) : allActive;
  }

  Departures walk(BlockId block, Position wake, ValueId loop) {
    Departures all;
    for (const ValueId id : function.blocks[block].instructions) {
      raise(facts[id].isMasked, wake != allActive);
      raise(facts.hasMaskedBarrier, facts[id].isMasked && facts[id].synchronizes);
      const Departures departures = facts[id].departures | visit(id, wake, loop);
      changed |= departures != std::exchange(facts[id].departures, departures);
      all = all | (function.values[id].op == Op::Loop ? Departures{.returns = departures.returns} : departures);
      wake = std::min(wake, wakeOf(all, loop));
    }
    return all;
  }

  Departures visit(ValueId id, Position wake, ValueId loop) {
    const Instruction &instruction = function.values[id];
    const bool operandVaries =
        std::ranges::any_of(instruction.operands, [&](ValueId operand) { return facts[operand].varies; });
    if (instruction.op == Op::Loop) return visitLoop(id, wake);
    if (isJump(instruction.op)) {
      const Departures jump = {instruction.op == Op::Break, instruction.op == Op::Continue,
                               instruction.op == Op::Return};
      const bool isForAll = wakeOf(jump, loop) <= wake;
      raise(facts.resultVaries, jump.returns && (operandVaries || !isForAll || facts.hasMaskedBarrier));
      return isForAll ? Departures{} : jump;
    }
    if (instruction.op == Op::Call) visitCall(id);
    if (instruction.op == Op::Store && module.variables[instruction.variable].space == Space::Function)
      if (operandVaries || mayOverrun(id) || facts.extents.reachOf(instruction.variable) >= wake)
        changed |= facts.varyingLocals.insert(instruction.variable).second;
    if (instruction.type) raise(facts[id].varies, operandVaries || variesByItself(id));
    Departures departures;
    for (const BlockId arm : instruction.blocks)
      departures = departures | walk(arm, operandVaries ? std::min(wake, facts.extents.endOf(arm)) : wake, loop);
    return departures;
  }

  /// A departure in one iteration masks the next from its start. Inactive invocations stay out of a loop without
  /// barriers.
  Departures visitLoop(ValueId id, Position wake) {
    const InstructionFacts &loop = facts[id];
    const bool isForActiveOnly = !loop.synchronizes && (loop.isMasked || loop.departures.returns);
    return walk(function.values[id].blocks[0], isForActiveOnly ? atOnce : std::min(wake, wakeOf(loop.departures, id)),
                id);
  }

  void visitCall(ValueId id) {
    if (!facts[id].synchronizes) return;
    const Instruction &call = function.values[id];
    FunctionFacts &callee = uniformity.at(call.callee);
    raise(callee.isCalledMasked, facts[id].isMasked);
    for (size_t position = 0; position < call.operands.size(); ++position)
      raise(callee[module.functions[call.callee].parameters[position]].varies, facts[call.operands[position]].varies);
  }

  /// Whether an access could be out of range, were inactive invocations to make it.
  bool mayOverrun(ValueId id) const {
    const Instruction &access = function.values[id];
    const auto isComputed = [&](ValueId index) { return function.values[index].op != Op::Constant; };
    return facts[id].isMasked &&
           (module.variables[access.variable].space == Space::Storage ||
            std::ranges::any_of(access.operands | std::views::take(pathLength(access)), isComputed));
  }

  bool contentVaries(VariableId id) const {
    const Variable &variable = module.variables[id];
    switch (variable.space) {
    case Space::Function: return facts.varyingLocals.contains(id);
    case Space::Storage: return variable.access != Access::Read && !buffersHoldStill;
    // The text targets keep a constant that is no array in a private variable.
    case Space::Constant: return module[variable.type].kind != Type::Kind::Array;
    case Space::Private:
    case Space::Workgroup: return true;
    default: return false;
    }
  }

  bool variesByItself(ValueId id) const {
    const Instruction &instruction = function.values[id];
    switch (instruction.op) {
    case Op::GroupId:
    case Op::GroupCount:
    case Op::UniformLoad: return false;
    case Op::Load: return contentVaries(instruction.variable) || mayOverrun(id);
    case Op::Call:
      return uniformity.at(instruction.callee).resultVaries || (facts[id].isMasked && !facts[id].synchronizes);
    default: return infoOf(instruction.op).shape == Shape::BuiltIn || infoOf(instruction.op).effect != Effect::None;
    }
  }

  const Module &module;
  const Function &function;
  Uniformity &uniformity;
  FunctionFacts &facts;
  bool buffersHoldStill; ///< from one barrier to the next
  bool changed = false;
};

} // namespace

Uniformity analyzeUniformity(const Module &module, const Entry &entry, const TargetDescription &target) {
  Uniformity uniformity;
  std::vector<FunctionId> order = reachableFunctions(module, entry.function);
  for (const FunctionId id : order) {
    const Function &function = module.functions[id];
    FunctionFacts &facts = uniformity.try_emplace(id, function).first->second;
    facts.synchronizes = markBarriers(function, function.body, facts, uniformity);
  }
  if (!uniformity.at(entry.function).synchronizes) return {};
  const auto ordersOtherwise = [](const Module & /*module*/, const Instruction &instruction) {
    return instruction.op == Op::Fence || instruction.op == Op::SubgroupBarrier || isAtomic(instruction.op);
  };
  const bool buffersHoldStill = !target.provesUniformity && !anyInstruction(module, entry, ordersOtherwise);
  // Results flow up the calls and arguments flow down, so the rounds go both ways in turn.
  for (bool learned = true; learned; std::ranges::reverse(order)) {
    learned = false;
    for (const FunctionId id : order) learned |= Analysis(module, id, uniformity, buffersHoldStill).run();
  }
  return uniformity;
}

} // namespace unpoint::shader
