#include "back/text/loops.h"

#include <algorithm>

namespace unpoint::back::text {
namespace {

/// Whether a block holds a `break` or `continue` of the loop around it.
bool holdsJump(const Function &function, BlockId block, Op jump) {
  return std::ranges::any_of(function.blocks[block].instructions, [&](ValueId id) {
    const Instruction &instruction = function.values[id];
    if (instruction.op != Op::If) return instruction.op == jump;
    return std::ranges::any_of(instruction.blocks, [&](BlockId arm) { return holdsJump(function, arm, jump); });
  });
}

bool isConditionalBreak(const Function &function, const Folding &folding, const Instruction &statement) {
  if (statement.op != Op::If || !folding.statements(statement.blocks[1]).empty()) return false;
  const std::vector<ValueId> taken = folding.statements(statement.blocks[0]);
  return taken.size() == 1 && function.values[taken[0]].op == Op::Break;
}

bool loads(const Function &function, const Folding &folding, ValueId statement, VariableId variable) {
  bool found = false;
  folding.forEachOperand(statement, [&](ValueId id) { found |= function.values[id].variable == variable; });
  return found;
}

/// The head of a `for` cannot see what its body declares.
bool usesNameOf(const Function &function, const Folding &folding, const Locals &locals, ValueId statement,
                BlockId body) {
  const std::vector<ValueId> &inBody = function.blocks[body].instructions;
  bool found = false;
  folding.forEachOperand(statement, [&](ValueId id) {
    if (folding.isInline(id))
      found |= locals.isDeclaredIn(function.values[id].variable, body);
    else
      found |= std::ranges::find(inBody, id) != inBody.end();
  });
  return found;
}

} // namespace

LoopForm findLoopForm(const Function &function, const Folding &folding, const Locals &locals, ValueId loop,
                      ValueId previous) {
  const BlockId body = function.values[loop].blocks[0];
  LoopForm form{.body = folding.statements(body), .hasBreak = holdsJump(function, body, Op::Break)};
  if (form.body.empty() || !isConditionalBreak(function, folding, function.values[form.body.front()]) ||
      !locals.declaredBefore(form.body.front()).empty())
    return form;
  const ValueId test = form.body.front();
  form.exit = function.values[test].operands[0];
  form.body.erase(form.body.begin());
  if (form.body.size() < 2) return form;

  const ValueId last = form.body.back();
  const VariableId counter = function.values[last].variable;
  if (function.values[last].op != Op::Store || !locals.contains(counter) || !loads(function, folding, test, counter) ||
      holdsJump(function, body, Op::Continue) || usesNameOf(function, folding, locals, last, body))
    return form;
  form.step = last;
  form.body.pop_back();

  const Locals::Scope &scope = locals.scopeOf(counter);
  if (scope.startsWithStore && scope.first == previous && scope.last == loop) form.start = previous;
  return form;
}

} // namespace unpoint::back::text
