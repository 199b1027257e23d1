#include "shader/quirks/deep_nesting.h"

#include "shader/builder.h"
#include "shader/lifetimes.h"
#include "shader/nesting.h"
#include "shader/scopes.h"
#include "shader/walk.h"

#include <algorithm>
#include <ranges>
#include <set>

namespace unpoint::shader {
namespace {

using Heights = std::map<FunctionId, uint32_t>;

/// The driver's own lowerings add a few levels.
constexpr uint32_t deepestThatWorks = 74;
/// This leaves room for the jumps that stay, and for the passes that come between the two here.
constexpr uint32_t deepestWanted = 48;
constexpr size_t mostJumpsLeft = 2;

NestingRule ruleWith(const Heights &heights, uint32_t deepest = deepestThatWorks) {
  return {.ofIf = 1, .ofLoop = 1, .ofSwitch = 2, .deepest = deepest, .nestsAfterJumps = true, .ofCalls = &heights};
}

Heights heightsIn(const Module &module, const Entry &entry) {
  Heights heights;
  for (const FunctionId id : reachableFunctions(module, entry.function))
    heights[id] = measureNesting(module.functions[id], ruleWith(heights)).deepest;
  return heights;
}

/// Works on the body of one loop, or of the function.
class Deferrer {
public:
  Deferrer(Module &module, Function &function, BlockId body) : builder(module, function, body), function(function) {}

  void run() {
    // A return must come last in a loop, since the loop around may turn it into a break, which no switch can hold.
    const bool isWhole = builder.block == function.body;
    bool returns = false;
    forEachInstruction(function, builder.block, [&](ValueId id) { returns |= function.values[id].op == Op::Return; });
    if (countJumps(builder.block) <= mostJumpsLeft && (isWhole || !returns)) return;
    pending = builder.newLocal("jump", builder.module.scalarType(Scalar::U32));
    const BlockId source = builder.newBlock();
    std::swap(function.blocks[source], function.blocks[builder.block]);
    builder.store(pending, builder.word(0));
    move(source, builder);
    if (isWhole && function.result) addReturn(builder);
    if (isWhole) return;
    if (jumps.contains(Op::Return)) addReturn(builder.when(isPending(builder, codeOf(Op::Return))));
    if (jumps.contains(Op::Break)) builder.breakIf(isPending(builder, codeOf(Op::Break)));
  }

private:
  static uint32_t codeOf(Op jump) { return jump == Op::Continue ? 1 : jump == Op::Break ? 2 : 3; }
  ValueId isPending(Builder &at, uint32_t code) const { return at.compute(Op::Eq, {at.load(pending), at.word(code)}); }

  /// Of an inner loop, only the return counts.
  size_t countJumps(BlockId block, bool isInner = false) const {
    size_t count = 0;
    for (const ValueId id : function.blocks[block].instructions) {
      const Instruction &instruction = function.values[id];
      count += isInner ? instruction.op == Op::Return : isJump(instruction.op);
      for (const BlockId nested : instruction.blocks)
        count += countJumps(nested, isInner || instruction.op == Op::Loop);
    }
    return count;
  }

  /// Moves the block's instructions to `out`, and returns whether any may set `pending`.
  bool move(BlockId source, Builder &out, bool isInner = false) {
    Builder run = out;
    bool hasJumped = false;
    bool mayJump = false;
    for (const ValueId id : std::exchange(function.blocks[source].instructions, {})) {
      Instruction &instruction = function.values[id];
      if (std::exchange(hasJumped, false)) run.block = out.when(isPending(out, 0)).block;
      run.location = instruction.location;
      if (isInner ? instruction.op == Op::Return : isJump(instruction.op)) {
        note(instruction, run);
        if (isInner) run.add(Op::Break);
        return true;
      }
      for (const BlockId nested : instruction.blocks) {
        Builder inner = out.at(nested);
        hasJumped |= move(nested, inner, isInner || instruction.op == Op::Loop);
      }
      function.blocks[run.block].instructions.push_back(id);
      mayJump |= hasJumped;
      hasJumped &= !isInner;
    }
    return mayJump;
  }

  void note(const Instruction &jump, Builder &at) {
    jumps.insert(jump.op);
    at.store(pending, at.word(codeOf(jump.op)));
    if (jump.operands.empty()) return;
    const std::vector<Member> members = at.module[function.result].members;
    for (size_t part = 0; part < std::max<size_t>(members.size(), 1); ++part) {
      const ValueId value = members.empty() ? jump.operands[0] : at.compute(Op::Extract, jump.operands, part);
      if (part == result.size()) result.push_back(at.newLocal("result", function.values[value].type));
      at.store(result[part], value);
    }
  }

  void addReturn(Builder at) const {
    std::vector<ValueId> parts;
    parts.reserve(result.size());
    for (const VariableId part : result) parts.push_back(at.load(part));
    if (function.result && at.module[function.result].kind == Type::Kind::Struct)
      parts = {at.add(Op::Construct, function.result, parts)};
    at.add(Op::Return, {}, parts);
  }

  Builder builder;
  Function &function;
  VariableId pending; ///< 0, or the code of the jump that this iteration has come to
  std::vector<VariableId> result;
  std::set<Op> jumps;
};

} // namespace

void deferJumps(Module &module, const Entry &entry) {
  if (!isTooDeepForLavapipe(module, entry)) return;
  for (const FunctionId functionId : reachableFunctions(module, entry.function)) {
    Function &function = module.functions[functionId];
    std::vector<BlockId> bodies = {function.body};
    forEachInstruction(function, [&](ValueId id) {
      if (function.values[id].op == Op::Loop) bodies.push_back(function.values[id].blocks[0]);
    });
    for (const BlockId body : std::views::reverse(bodies)) Deferrer(module, function, body).run();
    const std::vector<VariableId> homes = spillEscapingValues(module, function);
    if (needsLifetimes(function.values.size())) endLifetimesInLoops(module, function, homes);
  }
}

void flattenForLavapipe(Module &module, const Entry &entry) {
  const Heights heights = heightsIn(module, entry);
  if (heights.at(entry.function) <= deepestThatWorks) return;
  Heights depths; // at which each function is called
  const std::vector<FunctionId> functions = reachableFunctions(module, entry.function);
  for (const FunctionId functionId : std::views::reverse(functions)) {
    Function &function = module.functions[functionId];
    const uint32_t depth = depths[functionId];
    limitNesting(module, function, ruleWith(heights, deepestWanted - std::min(depth, deepestWanted)));
    const Nesting nesting = measureNesting(function, ruleWith(heights));
    forEachInstruction(function, [&](ValueId id) {
      if (const FunctionId callee = function.values[id].callee)
        depths[callee] = std::max(depths[callee], depth + nesting.depths[id.index]);
    });
  }
}

bool isTooDeepForLavapipe(const Module &module, const Entry &entry) {
  return heightsIn(module, entry).at(entry.function) > deepestThatWorks;
}

} // namespace unpoint::shader
