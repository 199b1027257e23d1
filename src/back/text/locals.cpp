#include "back/text/locals.h"

#include "shader/walk.h"

#include <optional>
#include <set>

namespace unpoint::back::text {
namespace {

using VariableSet = std::set<VariableId>;

/// Finds each local's scope, and whether every path to each of its loads passes a store.
class ScopeFinder {
public:
  ScopeFinder(const Module &module, const Function &function, const Folding &folding)
      : module(module), function(function), folding(folding), blocks(function.blocks.size()),
        blockOf(function.values.size()) {}

  std::map<VariableId, Locals::Scope> run() {
    visitBlock(function.body);
    for (auto &[variable, scope] : scopes) {
      const bool alwaysAssigned = !readUnassigned.contains(variable);
      if (const ValueId loop = blocks[scope.block.index].outermostLoop; loop && !alwaysAssigned)
        scope.block = blockOf[loop.index];
      scope.first = ancestorIn(scope.block, scope.first);
      scope.last = ancestorIn(scope.block, scope.last);
      const Instruction &first = function.values[scope.first];
      scope.startsWithStore = alwaysAssigned && isAssignment(first) && first.variable == variable;
    }
    return std::move(scopes);
  }

private:
  struct BlockFacts {
    ValueId parent;
    ValueId outermostLoop;
    bool isOpen = false;
  };
  /// Where paths join: after a branch, or after a loop.
  struct Join {
    size_t start;                      ///< the length of `assignments` where they diverged
    std::optional<VariableSet> common; ///< what every path so far has newly assigned
  };

  void visitBlock(BlockId block) {
    blocks[block.index].isOpen = true;
    for (const ValueId id : folding.statements(block)) {
      const Instruction &statement = function.values[id];
      blockOf[id.index] = block;
      folding.forEachOperand(id, [&](ValueId operand) {
        if (folding.isInline(operand)) visitAccess(function.values[operand], id);
      });
      visitAccess(statement, id);
      if (statement.op == Op::Break) arrive(*loopExit);
      if (!statement.blocks.empty()) visitNested(id);
    }
    blocks[block.index].isOpen = false;
  }

  void visitNested(ValueId id) {
    const Instruction &statement = function.values[id];
    const bool isLoop = statement.op == Op::Loop;
    const ValueId loopAround = blocks[blockOf[id.index].index].outermostLoop;
    Join join{assignments.size()};
    Join *const outerExit = std::exchange(loopExit, isLoop ? &join : loopExit);
    for (const BlockId nested : statement.blocks) {
      blocks[nested.index] = {.parent = id, .outermostLoop = isLoop && !loopAround ? id : loopAround};
      visitBlock(nested);
      if (!isLoop && !endsInJump(function, nested)) arrive(join);
      for (; assignments.size() > join.start; assignments.pop_back()) assigned.erase(assignments.back());
    }
    loopExit = outerExit;
    if (join.common)
      for (const VariableId variable : *join.common) assign(variable);
  }

  void arrive(Join &join) {
    if (join.common)
      std::erase_if(*join.common, [&](VariableId variable) { return !assigned.contains(variable); });
    else
      join.common.emplace(assignments.begin() + static_cast<ptrdiff_t>(join.start), assignments.end());
  }

  void visitAccess(const Instruction &access, ValueId statement) {
    if (!access.variable || module.variables[access.variable].space != Space::Function) return;
    Locals::Scope &scope =
        scopes.try_emplace(access.variable, Locals::Scope{blockOf[statement.index], statement}).first->second;
    scope.last = statement;
    while (!blocks[scope.block.index].isOpen) scope.block = blockOf[blocks[scope.block.index].parent.index];
    if (isAssignment(access)) {
      assign(access.variable);
      scope.precise |= folding.isInline(access.operands[0]) && function.values[access.operands[0]].precise;
    } else if (!assigned.contains(access.variable)) {
      readUnassigned.insert(access.variable);
    }
  }

  void assign(VariableId variable) {
    if (assigned.insert(variable).second) assignments.push_back(variable);
  }

  ValueId ancestorIn(BlockId block, ValueId statement) const {
    while (blockOf[statement.index] != block) statement = blocks[blockOf[statement.index].index].parent;
    return statement;
  }

  static bool isAssignment(const Instruction &access) { return access.op == Op::Store && access.operands.size() == 1; }

  const Module &module;
  const Function &function;
  const Folding &folding;
  std::vector<BlockFacts> blocks;
  std::vector<BlockId> blockOf;
  std::map<VariableId, Locals::Scope> scopes;
  VariableSet assigned;                ///< on every path to the current statement
  std::vector<VariableId> assignments; ///< the same, in order
  VariableSet readUnassigned;
  Join *loopExit = nullptr;
};

} // namespace

Locals::Locals(const Module &module, const Function &function, const Folding &folding)
    : function(function), scopes(ScopeFinder(module, function, folding).run()) {
  for (const auto &[variable, scope] : scopes)
    if (!scope.startsWithStore) bareDeclarations.emplace(scope.first, variable);
}

std::vector<VariableId> Locals::declaredBefore(ValueId statement) const {
  std::vector<VariableId> variables;
  for (auto [at, end] = bareDeclarations.equal_range(statement); at != end; ++at) variables.push_back(at->second);
  return variables;
}

bool Locals::isDeclaration(ValueId statement) const {
  const auto found = scopes.find(function.values[statement].variable);
  return found != scopes.end() && found->second.startsWithStore && found->second.first == statement;
}

} // namespace unpoint::back::text
