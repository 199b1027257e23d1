#include "shader/verifier.h"

#include "core/text.h"
#include "shader/printer.h"
#include "shader/rules.h"
#include "shader/stages.h"
#include "shader/typing.h"
#include "shader/walk.h"

#include <algorithm>
#include <bit>

namespace unpoint::shader {
namespace {

size_t blockCount(const Instruction &instruction) {
  if (instruction.op == Op::Switch) return instruction.cases.size() + 1;
  return instruction.op == Op::If ? 2 : instruction.op == Op::Loop ? 1 : 0;
}

class Verifier {
public:
  explicit Verifier(const Module &module) : module(module), owners(module.variables.size()) {}

  std::optional<Fault> run() {
    try {
      for (const VariableId id : module.variables.ids()) {
        place = {.variable = id};
        checkVariable(module, module.variables[id]);
      }
      for (const FunctionId id : module.functions.ids()) checkFunction(id);
      checkEntries();
      return std::nullopt;
    } catch (const BrokenRule &rule) {
      place.message = std::string(rule.message);
      return place;
    }
  }

private:
  enum class State : uint8_t { NotSeen, InScope, OutOfScope };

  const Function &function() const { return module.functions[place.function]; }

  void checkFunction(FunctionId id) {
    place = {.function = id};
    states.assign(function().values.size(), State::NotSeen);
    seenBlocks.assign(function().blocks.size(), false);
    checkSignature();
    for (const VariableId local : function().locals) {
      require(module.variables.contains(local) && module.variables[local].space == Space::Function,
              "a local must be in function space");
      require(!std::exchange(owners[local.index], id), "a local is listed twice");
    }
    checkBlock(function().body, false);
    place.instruction = {};
    require(!function().result || endsInJump(function(), function().body), "the body must end in a return");
  }

  void checkSignature() {
    for (size_t position = 0; position < function().parameters.size(); ++position) {
      const ValueId id = function().parameters[position];
      require(function().values.contains(id), "a parameter is missing");
      const Instruction &parameter = function().values[id];
      require(parameter.op == Op::Parameter && parameter.immediate == position, "a parameter is out of place");
      checkType(module, parameter.type);
      require(module[parameter.type].kind == Type::Kind::Scalar, "a parameter must be a scalar");
      states[id.index] = State::InScope;
    }
    if (!function().result) return;
    checkType(module, function().result);
    const Type::Kind kind = module[function().result].kind;
    require(kind == Type::Kind::Scalar || kind == Type::Kind::Struct, "a result must be a scalar or a struct");
  }

  void checkBlock(BlockId block, bool canLeaveLoop) {
    require(function().blocks.contains(block) && !seenBlocks[block.index],
            "a block is missing or stands in two places");
    seenBlocks[block.index] = true;
    const std::vector<ValueId> &instructions = function().blocks[block].instructions;
    for (const ValueId id : instructions) {
      require(function().values.contains(id), "an instruction is missing");
      place.instruction = id;
      const Instruction &instruction = function().values[id];
      require(states[id.index] == State::NotSeen, "an instruction stands in two places");
      require(!isJump(instruction.op) || id == instructions.back(), "nothing may follow a jump in its block");
      require(canLeaveLoop || (instruction.op != Op::Break && instruction.op != Op::Continue),
              "it needs a loop around it, with no switch in between");
      checkInstruction(instruction);
      states[id.index] = State::InScope;
      for (const BlockId nested : instruction.blocks)
        checkBlock(nested, instruction.op == Op::Loop || (canLeaveLoop && instruction.op == Op::If));
    }
    for (const ValueId id : instructions) states[id.index] = State::OutOfScope;
  }

  void checkInstruction(const Instruction &instruction) const {
    require(!standsInNoBlock(instruction.op), "a constant or parameter stands in no block");
    require(instruction.blocks.size() == blockCount(instruction), "wrong number of blocks");
    require(!instruction.location.line || instruction.location.file < module.files.size(), "there is no such file");
    if (instruction.type) checkType(module, instruction.type);
    for (const ValueId operand : instruction.operands) checkOperand(operand);
    require(module.variables.contains(instruction.variable) == namesVariable(instruction.op),
            "only an access names a variable, and it must");
    if (instruction.variable && module.variables[instruction.variable].space == Space::Function)
      require(owners[instruction.variable.index] == place.function, "the variable is not a local of this function");
    if (instruction.op == Op::Call) {
      require(instruction.callee < place.function, "a function calls only those that come before it");
      require(std::ranges::count(module.entries, instruction.callee, &Entry::function) == 0,
              "an entry point cannot be called");
    }
    checkOperation(module, function(), instruction);
  }

  void checkOperand(ValueId id) const {
    require(function().values.contains(id) && function().values[id].type, "an operand is not a value");
    const Instruction &value = function().values[id];
    if (value.op != Op::Constant) return require(states[id.index] == State::InScope, "an operand is out of scope");
    checkType(module, value.type);
    require(module[value.type].kind == Type::Kind::Scalar, "a constant must be a scalar");
    require(std::bit_width(value.immediate) <= bitsOf(module[value.type].scalar),
            "a constant is too large for its type");
  }

  void checkEntries() {
    std::vector<bool> takenFunctions(module.functions.size());
    std::vector<bool> takenVariables(module.variables.size());
    for (const Entry &entry : module.entries) {
      place = {};
      require(module.functions.contains(entry.function), "an entry point has no function");
      place.function = entry.function;
      require(function().parameters.empty() && !function().result, "an entry point has no parameter and no result");
      require(std::ranges::min(entry.workgroupSize) > 0, "a workgroup cannot be empty");
      for (const FunctionId id : reachableFunctions(module, entry.function)) {
        require(!takenFunctions[id.index], "entry points share no function");
        takenFunctions[id.index] = true;
      }
      for (const VariableId id : reachableGlobals(module, entry.function)) {
        require(!takenVariables[id.index], "entry points share no variable");
        takenVariables[id.index] = true;
      }
      checkStage(entry);
    }
  }

  void checkStage(const Entry &entry) {
    if (!draws(entry.stage)) {
      require(entry.inputs.empty() && entry.outputs.empty(), "a kernel has no inputs and no outputs");
    } else if (const std::optional<StageFault> fault = findStageFault(entry.stage, entry.inputs, entry.outputs)) {
      place.message = fault->message;
      throw BrokenRule{place.message};
    }
    for (const FunctionId id : reachableFunctions(module, entry.function)) {
      place.function = id;
      forEachInstruction(function(), [&](ValueId instruction) {
        place.instruction = instruction;
        checkInStage(module, entry, id, function().values[instruction]);
      });
    }
  }

  const Module &module;
  Fault place;                    ///< what is being checked
  std::vector<FunctionId> owners; ///< of each local
  std::vector<State> states;      ///< of each value of the current function
  std::vector<bool> seenBlocks;
};

} // namespace

std::optional<Fault> findFault(const Module &module) { return Verifier(module).run(); }

std::string verify(const Module &module) {
  const std::optional<Fault> fault = findFault(module);
  if (!fault) return {};
  if (fault->variable) return concat("variable '", module.variables[fault->variable].name, "': ", fault->message);
  if (!fault->function) return fault->message;
  return concat("in '", module.functions[fault->function].name, "': ", fault->message,
                fault->instruction ? ": " + print(module, fault->function, fault->instruction) : "");
}

} // namespace unpoint::shader
