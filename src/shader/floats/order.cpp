#include "shader/floats/bits.h"
#include "shader/floats/floats.h"
#include "shader/rewrite.h"
#include "shader/value_flow.h"

namespace unpoint::shader {
namespace {

bool convertsFloat(Op op) {
  return op == Op::UToF || op == Op::SToF || op == Op::FToU || op == Op::FToS || op == Op::FResize;
}

enum class Origin : uint8_t { NoConversion, Any };

/// Which values a driver may trace back to a conversion, once it has inlined calls and forwarded stores.
class Origins final : public ValueFlow<Origin> {
public:
  Origins(const Module &module, const Entry &entry) : ValueFlow(module) { solve(entry); }

private:
  Origin ofConstant(Scalar /*scalar*/, uint64_t /*bits*/) const override { return Origin::NoConversion; }

  Origin ofComputed(FunctionId function, const Instruction &instruction) const override {
    constexpr std::array seenThrough = {Op::Bitcast, Op::FNeg, Op::FAbs, Op::Trunc, Op::Floor, Op::Ceil, Op::RoundEven};
    if (std::ranges::count(seenThrough, instruction.op)) return of(function, instruction.operands[0]);
    return convertsFloat(instruction.op) ? Origin::Any : Origin::NoConversion;
  }
};

/// For each value, whether anything but the end of its way uses it.
std::vector<bool> findComputedWith(const Module &module, const Function &function) {
  std::vector<bool> used(function.values.size());
  forEachInstruction(function, [&](ValueId id) {
    const Instruction &user = function.values[id];
    const bool isFinal = user.op == Op::Output || user.op == Op::Conceal || user.op == Op::Bitcast ||
                         (user.op == Op::Store && module.variables[user.variable].space == Space::Storage);
    for (const ValueId operand : user.operands) used[operand.index] = used[operand.index] || !isFinal;
  });
  return used;
}

} // namespace

void keepOrder(Module &module, Entry &entry, const TargetDescription &target) {
  const Origins origins(module, entry);
  for (const FunctionId functionId : reachableFunctions(module, entry.function)) {
    Function &function = module.functions[functionId];
    const std::vector<bool> isComputedWith = findComputedWith(module, function);
    rewrite(module, function, [&](Builder &builder, ValueId id) {
      Instruction &instruction = function.values[id];
      if (convertsFloat(instruction.op)) {
        // There and back rounds, and loses the sign of a zero.
        if (origins.of(functionId, instruction.operands[0]) == Origin::Any)
          instruction.operands[0] = conceal(builder, instruction.operands[0]);
        return;
      }
      const bool mayBeReordered = instruction.precise || (instruction.op == Op::Sqrt && instruction.strict);
      if (target.canForbidReordering || !mayBeReordered || !isComputedWith[id.index]) return;
      conceal(builder, addCopy(builder, instruction));
      becomeLast(instruction, builder);
    });
  }
}

} // namespace unpoint::shader
