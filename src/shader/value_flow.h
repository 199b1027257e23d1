// Follows a fact about values through calls, an invocation's own variables, choices and vectors.
#pragma once

#include "shader/typing.h"
#include "shader/walk.h"

#include <algorithm>
#include <utility>

namespace unpoint::shader {

/// `Fact` is an enumeration that starts with the one that says most, and ends with `Any`. A value that may be a copy of
/// several has the weakest of their facts.
template <typename Fact> class ValueFlow {
public:
  virtual ~ValueFlow() = default;

  /// Nothing is known of a value that was added since.
  Fact of(FunctionId function, ValueId value) const {
    const Instruction &instruction = module.functions[function].values[value];
    if (instruction.op == Op::Constant) return ofConstant(module[instruction.type].scalar, instruction.immediate);
    const std::vector<Fact> &own = values.at(function);
    return value.index < own.size() ? own[value.index] : Fact::Any;
  }

protected:
  explicit ValueFlow(const Module &module) : module(module), variables(module.variables.size()) {}

  virtual Fact ofConstant(Scalar scalar, uint64_t bits) const = 0;
  /// Of a result that is no copy.
  virtual Fact ofComputed(FunctionId function, const Instruction &instruction) const = 0;

  /// Of a load from the invocation's own variable, given the fact of all that it may hold.
  virtual Fact ofLoad(FunctionId /*function*/, const Instruction & /*load*/, Fact held) const { return held; }

  void solve(const Entry &entry) {
    const std::vector<FunctionId> functions = reachableFunctions(module, entry.function);
    for (const FunctionId id : functions) {
      values[id].resize(module.functions[id].values.size());
      results[id] = Fact();
    }
    for (const VariableId id : reachableGlobals(module, entry.function))
      for (const uint64_t bits : module.variables[id].initializer)
        weaken(variables[id.index], ofConstant(scalarOf(module, module.variables[id].type), bits));

    // A fact goes back along a loop or into a callee once in each round. Few programs need many.
    constexpr int mostRounds = 12;
    bool changed = true;
    for (int round = 0; std::exchange(changed, false); ++round) {
      if (round == mostRounds) {
        std::ranges::fill(variables, Fact::Any);
        for (const FunctionId id : functions)
          for (const ValueId parameter : module.functions[id].parameters) values[id][parameter.index] = Fact::Any;
      }
      for (const FunctionId id : functions) changed |= visit(id);
    }
  }

  const Module &module;

private:
  static bool weaken(Fact &known, Fact other) { return other > known && std::exchange(known, other) != other; }

  bool visit(FunctionId id) {
    const Function &function = module.functions[id];
    std::vector<Fact> &own = values.at(id);
    bool changed = false;
    forEachInstruction(function, [&](ValueId value) {
      const Instruction &instruction = function.values[value];
      if (instruction.type) own[value.index] = ofResult(id, instruction);
      if (instruction.op == Op::Store)
        changed |= weaken(variables[instruction.variable.index], of(id, instruction.operands.back()));
      if (instruction.op == Op::Return && function.result)
        changed |= weaken(results.at(id), of(id, instruction.operands[0]));
      if (instruction.op != Op::Call) return;
      for (size_t index = 0; index < instruction.operands.size(); ++index) {
        const ValueId parameter = module.functions[instruction.callee].parameters[index];
        changed |= weaken(values.at(instruction.callee)[parameter.index], of(id, instruction.operands[index]));
      }
    });
    return changed;
  }

  Fact ofResult(FunctionId id, const Instruction &instruction) const {
    if (instruction.op == Op::Call) return results.at(instruction.callee);
    if (instruction.op == Op::Load && isInvocationsOwn(module.variables[instruction.variable].space))
      return ofLoad(id, instruction, variables[instruction.variable.index]);
    if (instruction.op != Op::Select && instruction.op != Op::Extract && instruction.op != Op::Construct)
      return ofComputed(id, instruction);
    Fact weakest = Fact();
    for (const ValueId part : std::span(instruction.operands).subspan(instruction.op == Op::Select))
      weaken(weakest, of(id, part));
    return weakest;
  }

  std::map<FunctionId, std::vector<Fact>> values;
  std::map<FunctionId, Fact> results;
  std::vector<Fact> variables;
};

} // namespace unpoint::shader
