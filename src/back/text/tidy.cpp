#include "back/text/tidy.h"

#include "shader/builder.h"
#include "shader/walk.h"

#include <algorithm>
#include <set>
#include <span>

namespace unpoint::back::text {
namespace {

/// Whether an `if` reads better with its arms swapped. The first should be the quick way out.
bool prefersSwap(const Function &function, const Instruction &branch) {
  const std::vector<ValueId> &first = function.blocks[branch.blocks[0]].instructions;
  const std::vector<ValueId> &second = function.blocks[branch.blocks[1]].instructions;
  if (first.empty() || second.empty()) return !second.empty();
  if (!endsInJump(function, branch.blocks[1])) return false;
  return !endsInJump(function, branch.blocks[0]) || second.size() < first.size();
}

/// `implied` is the jump that happens anyway at the end of the block.
void tidyBlock(Builder builder, std::optional<Op> implied) {
  Function &function = builder.function;
  std::vector<ValueId> &result = function.blocks[builder.block].instructions;
  std::vector<ValueId> pending(result.rbegin(), result.rend());
  result.clear();
  while (!pending.empty()) {
    const ValueId id = pending.back();
    pending.pop_back();
    Instruction &instruction = function.values[id];
    if (instruction.op == Op::If && prefersSwap(function, instruction)) {
      builder.location = instruction.location;
      instruction.operands[0] = builder.add(Op::Not, builder.module.scalarType(Scalar::Bool), instruction.operands);
      std::swap(instruction.blocks[0], instruction.blocks[1]);
    }
    if (instruction.op == Op::If && endsInJump(function, instruction.blocks[0])) {
      const std::vector<ValueId> rest = std::exchange(function.blocks[instruction.blocks[1]].instructions, {});
      pending.insert(pending.end(), rest.rbegin(), rest.rend());
    }
    if (instruction.op != implied || !instruction.operands.empty()) result.push_back(id);
    if (isJump(instruction.op)) break;
  }
  for (const ValueId id : result) {
    const Instruction &instruction = function.values[id];
    for (const BlockId nested : instruction.blocks)
      tidyBlock(builder.at(nested), instruction.op == Op::Loop ? std::optional(Op::Continue) : std::nullopt);
  }
}

class AssignmentSorter {
public:
  AssignmentSorter(const Module &module, Function &function) : module(module), function(function) {}

  /// `loop` is the one whose body this is, if any.
  void sortBlock(BlockId block, ValueId loop) {
    std::vector<ValueId> &instructions = function.blocks[block].instructions;
    for (auto start = instructions.begin(); start != instructions.end();) {
      std::set<VariableId> assigned;
      const auto end = std::find_if(start, instructions.end(), [&](ValueId id) {
        return !isAssignment(function.values[id]) || !assigned.insert(function.values[id].variable).second;
      });
      if (end - start > 1) sortRun({start, end}, testedBy(end == instructions.end() ? loop : *end));
      start = start == end ? end + 1 : end;
    }
    for (const ValueId id : instructions)
      for (const BlockId nested : function.values[id].blocks)
        sortBlock(nested, function.values[id].op == Op::Loop ? id : ValueId{});
  }

private:
  void sortRun(std::span<ValueId> run, const std::set<VariableId> &counters) const {
    const auto isCounter = [&](ValueId id) { return counters.contains(function.values[id].variable); };
    std::vector<ValueId> stores;
    std::ranges::remove_copy_if(run, std::back_inserter(stores), isCounter);
    std::ranges::copy_if(run, std::back_inserter(stores), isCounter);
    std::map<VariableId, size_t> positions;
    for (size_t at = 0; at < stores.size(); ++at) positions[function.values[stores[at]].variable] = at;

    std::vector<std::vector<size_t>> reads(stores.size());
    std::vector<uint32_t> readers(stores.size());
    for (size_t at = 0; at < stores.size(); ++at) {
      for (const VariableId variable : variablesBehind(stores[at])) {
        const auto found = positions.find(variable);
        if (found == positions.end() || found->second == at) continue;
        reads[at].push_back(found->second);
        ++readers[found->second];
      }
    }
    // Always take the store with the fewest readers still to come. Only in a cycle has it any.
    std::set<std::pair<uint32_t, size_t>> waiting;
    for (size_t at = 0; at < stores.size(); ++at) waiting.emplace(readers[at], at);
    for (ValueId &slot : run) {
      const size_t next = waiting.extract(waiting.begin()).value().second;
      slot = stores[next];
      for (const size_t read : reads[next])
        if (waiting.erase({readers[read], read}) != 0) waiting.emplace(--readers[read], read);
    }
  }

  /// The variables in the first test of a loop.
  std::set<VariableId> testedBy(ValueId loop) const {
    if (!loop || function.values[loop].op != Op::Loop) return {};
    for (const ValueId id : function.blocks[function.values[loop].blocks[0]].instructions)
      if (function.values[id].op == Op::If) return variablesBehind(id);
    return {};
  }

  /// The variables loaded by an instruction's operands, as far back as an expression might reach.
  std::set<VariableId> variablesBehind(ValueId id) const {
    constexpr size_t reach = 32;
    std::set<VariableId> variables;
    std::vector<ValueId> queue = function.values[id].operands;
    for (size_t at = 0; at < std::min(queue.size(), reach); ++at) {
      const Instruction &instruction = function.values[queue[at]];
      if (instruction.op == Op::Load) variables.insert(instruction.variable);
      queue.insert(queue.end(), instruction.operands.begin(), instruction.operands.end());
    }
    return variables;
  }

  bool isAssignment(const Instruction &instruction) const {
    return instruction.op == Op::Store && instruction.operands.size() == 1 &&
           module.variables[instruction.variable].space == Space::Function;
  }

  const Module &module;
  Function &function;
};

} // namespace

void tidyBranches(Module &module, Function &function) { tidyBlock({module, function, function.body}, Op::Return); }

void orderAssignments(Module &module, Function &function) {
  AssignmentSorter(module, function).sortBlock(function.body, {});
}

} // namespace unpoint::back::text
