#include "shader/forwarding.h"

#include "shader/builder.h"
#include "shader/walk.h"

#include <utility>

namespace unpoint::shader {
namespace {

/// What some locals hold; no value where that is unknown.
using Contents = std::map<VariableId, ValueId>;

class Forwarder {
public:
  Forwarder(Module &module, Function &function) : module(module), function(function) {}

  void run() {
    forEachInstruction(function, [&](ValueId id) {
      if (function.values[id].op == Op::Load) ++loadCounts[function.values[id].variable];
    });
    rewriteBlock(function.body);
  }

private:
  /// A block being rewritten, and what the locals that it has changed held before it.
  struct Frame {
    Builder builder;
    Contents before;
  };

  bool isTracked(const Instruction &access) {
    const Variable &variable = module.variables[access.variable];
    const Type &type = module[variable.type];
    return variable.space == Space::Function && type.kind == Type::Kind::Scalar &&
           (type.scalar == Scalar::Bool || loadCounts[access.variable] == 1);
  }

  std::optional<bool> truthOf(ValueId id) const {
    if (!id || function.values[id].op != Op::Constant || module[function.values[id].type].scalar != Scalar::Bool)
      return {};
    return function.values[id].immediate != 0;
  }

  void assign(Frame &frame, VariableId variable, ValueId value) {
    frame.before.try_emplace(variable, std::exchange(known[variable], value));
  }

  /// Returns what the locals that it changes hold at its end, and leaves `known` as it was.
  Contents rewriteBlock(BlockId block) {
    Frame frame = {Builder(module, function, block), {}};
    append(frame, block);
    for (auto &[variable, value] : frame.before) std::swap(known[variable], value);
    return std::move(frame.before);
  }

  void append(Frame &frame, BlockId source) {
    for (const ValueId id : std::exchange(function.blocks[source].instructions, {})) {
      if (endsInJump(function, frame.builder.block)) return;
      Instruction &instruction = function.values[id];
      for (ValueId &operand : instruction.operands)
        if (const auto found = replacements.find(operand); found != replacements.end()) operand = found->second;
      if (const ValueId same = equivalentOf(instruction)) {
        replacements[id] = same;
      } else if (const auto truth = instruction.op == Op::If ? truthOf(instruction.operands[0]) : std::nullopt) {
        append(frame, instruction.blocks[*truth ? 0 : 1]);
      } else {
        function.blocks[frame.builder.block].instructions.push_back(id);
        follow(frame, instruction);
      }
    }
  }

  ValueId equivalentOf(const Instruction &instruction) {
    if (instruction.op == Op::Load && isTracked(instruction)) return known[instruction.variable];
    if (instruction.op != Op::Both && instruction.op != Op::Either) return {};
    for (const size_t side : {0, 1})
      if (const auto truth = truthOf(instruction.operands[side]))
        return instruction.operands[*truth == (instruction.op == Op::Both) ? 1 - side : side];
    return {};
  }

  void follow(Frame &frame, const Instruction &instruction) {
    if (instruction.op == Op::Store && isTracked(instruction))
      assign(frame, instruction.variable, instruction.operands[0]);
    if (instruction.op == Op::If) return followIf(frame, instruction);
    if (instruction.op == Op::Loop) {
      forEachInstruction(function, instruction.blocks[0], [&](ValueId id) {
        if (function.values[id].op == Op::Store) assign(frame, function.values[id].variable, {});
      });
    }
    std::vector<Contents> changes;
    changes.reserve(instruction.blocks.size());
    for (const BlockId block : instruction.blocks) changes.push_back(rewriteBlock(block));
    for (const Contents &changed : changes)
      for (const auto &[variable, value] : changed) assign(frame, variable, {});
  }

  void followIf(Frame &frame, const Instruction &branch) {
    Contents ifTrue = rewriteBlock(branch.blocks[0]);
    Contents ifFalse = rewriteBlock(branch.blocks[1]);
    if (endsInJump(function, branch.blocks[0])) ifTrue.clear();
    if (endsInJump(function, branch.blocks[1])) ifFalse.clear();
    for (const auto &[variable, value] : ifFalse) ifTrue.try_emplace(variable, known[variable]);
    frame.builder.location = branch.location;
    for (const auto &[variable, value] : ifTrue) {
      const std::optional<bool> one = truthOf(value);
      const std::optional<bool> other = truthOf(ifFalse.try_emplace(variable, known[variable]).first->second);
      ValueId merged;
      if (one && other)
        merged = one == other ? value : *one ? branch.operands[0] : frame.builder.negate(branch.operands[0]);
      assign(frame, variable, merged);
    }
  }

  Module &module;
  Function &function;
  std::map<VariableId, uint32_t> loadCounts;
  std::map<ValueId, ValueId> replacements;
  Contents known;
};

} // namespace

void forwardLocals(Module &module, Function &function) { Forwarder(module, function).run(); }

} // namespace unpoint::shader
