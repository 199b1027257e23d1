#include "back/text/copies.h"

#include "shader/walk.h"

#include <bitset>
#include <numeric>
#include <optional>

namespace unpoint::back::text {
namespace {

/// Merging is only for the reader, so it is limited to this many locals of a function, which keeps the time linear.
constexpr size_t mostCandidates = 256;
using Candidates = std::bitset<mostCandidates>;

class Merger {
public:
  Merger(Module &module, Function &function) : module(module), function(function) {}

  void run() {
    forEachInstruction(function, [&](ValueId id) { noteCopy(function.values[id]); });
    if (copies.empty()) return;
    liveAtStores.resize(variables.size());
    do {
      hasGrown = false;
      liveBefore(function.body, {}, {});
    } while (hasGrown);

    leaders.resize(variables.size());
    std::iota(leaders.begin(), leaders.end(), 0);
    for (const size_t leader : leaders) members.push_back(Candidates().set(leader));
    for (const auto &[from, to] : copies) merge(leaders[from], leaders[to]);
    forEachInstruction(function, [&](ValueId id) {
      VariableId &variable = function.values[id].variable;
      if (const std::optional<size_t> index = indexOf(variable)) variable = variables[leaders[*index]];
    });
  }

private:
  /// What is live where the jumps of the innermost loop arrive.
  struct Targets {
    Candidates afterLoop;
    Candidates atLoopStart;
  };

  void noteCopy(const Instruction &store) {
    if (store.op != Op::Store || store.operands.size() != 1) return;
    const Instruction &load = function.values[store.operands[0]];
    if (load.op != Op::Load || !load.operands.empty() || !isLocal(store.variable) || !isLocal(load.variable)) return;
    if (variables.size() + 2 > mostCandidates) return;
    for (const VariableId variable : {load.variable, store.variable})
      if (indices.try_emplace(variable, variables.size()).second) variables.push_back(variable);
    copies.emplace_back(indices[load.variable], indices[store.variable]);
  }

  Candidates liveBefore(BlockId block, Candidates live, const Targets &targets) {
    const std::vector<ValueId> &instructions = function.blocks[block].instructions;
    for (size_t at = instructions.size(); at-- > 0;) {
      const ValueId id = instructions[at];
      const Instruction &instruction = function.values[id];
      if (const std::optional<size_t> index = indexOf(instruction.variable)) {
        live[*index] = instruction.op == Op::Load;
        if (instruction.op == Op::Store) liveAtStores[*index] |= live;
      } else if (isJump(instruction.op)) {
        live = instruction.op == Op::Break      ? targets.afterLoop
               : instruction.op == Op::Continue ? targets.atLoopStart
                                                : Candidates();
      } else if (instruction.op == Op::Loop) {
        Candidates &atStart = liveAtLoopStarts[id];
        live = liveBefore(instruction.blocks[0], atStart, {live, atStart});
        hasGrown |= std::exchange(atStart, live) != live;
      } else if (!instruction.blocks.empty()) {
        const Candidates after = std::exchange(live, {});
        for (const BlockId branch : instruction.blocks) live |= liveBefore(branch, after, targets);
      }
    }
    return live;
  }

  void merge(size_t kept, size_t dropped) {
    std::string &name = module.variables[variables[kept]].name;
    const std::string &otherName = module.variables[variables[dropped]].name;
    if (kept == dropped || (!name.empty() && !otherName.empty() && name != otherName)) return;
    if ((liveAtStores[kept] & members[dropped]).any() || (liveAtStores[dropped] & members[kept]).any()) return;
    if (name.empty()) name = otherName;
    liveAtStores[kept] |= liveAtStores[dropped];
    members[kept] |= members[dropped];
    for (size_t &leader : leaders)
      if (leader == dropped) leader = kept;
  }

  bool isLocal(VariableId variable) const { return module.variables[variable].space == Space::Function; }
  std::optional<size_t> indexOf(VariableId variable) const {
    const auto found = indices.find(variable);
    return found == indices.end() ? std::nullopt : std::optional(found->second);
  }

  Module &module;
  Function &function;
  std::vector<VariableId> variables; ///< the candidates
  std::map<VariableId, size_t> indices;
  std::vector<std::pair<size_t, size_t>> copies;
  std::vector<Candidates> liveAtStores; ///< for each candidate, those that a store to it must not overwrite
  std::map<ValueId, Candidates> liveAtLoopStarts;
  bool hasGrown = false;
  std::vector<size_t> leaders; ///< the candidate that each has been merged into
  std::vector<Candidates> members;
};

} // namespace

void mergeCopiedLocals(Module &module, Function &function) { Merger(module, function).run(); }

} // namespace unpoint::back::text
