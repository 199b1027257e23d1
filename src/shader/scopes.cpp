#include "shader/scopes.h"

#include "shader/builder.h"
#include "shader/walk.h"

#include <utility>

namespace unpoint::shader {
namespace {

class Spiller {
public:
  Spiller(Module &module, Function &function)
      : module(module), function(function), inScope(function.values.size()), homes(function.values.size()) {}

  std::vector<VariableId> run() {
    reloadIn(function.body);
    forEachBlock(function, function.body, [&](BlockId block) { storeIn(block); });
    std::vector<VariableId> all;
    for (const std::vector<VariableId> &home : homes) all.insert(all.end(), home.begin(), home.end());
    return all;
  }

private:
  void reloadIn(BlockId block) {
    Builder builder(module, function, block);
    const std::vector<ValueId> instructions = std::exchange(function.blocks[block].instructions, {});
    for (const ValueId id : instructions) {
      Instruction &instruction = function.values[id];
      builder.location = instruction.location;
      for (ValueId &operand : instruction.operands) {
        if (standsInNoBlock(function.values[operand].op) || inScope[operand.index]) continue;
        if (instruction.op == Op::Extract && isStruct(operand)) {
          instruction.op = Op::Load;
          instruction.variable = homeOf(builder, operand)[std::exchange(instruction.immediate, 0)];
          instruction.operands.clear();
          break;
        }
        operand = reload(builder, operand);
      }
      function.blocks[block].instructions.push_back(id);
      inScope[id.index] = true;
      for (const BlockId nested : instruction.blocks) reloadIn(nested);
    }
    for (const ValueId id : instructions) inScope[id.index] = false;
  }

  bool isStruct(ValueId value) const { return module[function.values[value].type].kind == Type::Kind::Struct; }

  const std::vector<VariableId> &homeOf(Builder &builder, ValueId value) {
    std::vector<VariableId> &home = homes[value.index];
    if (!home.empty()) return home;
    const Instruction &definition = function.values[value];
    if (!isStruct(value)) home.push_back(builder.newLocal(definition.name, definition.type));
    for (const Member &member : module[definition.type].members)
      home.push_back(builder.newLocal(definition.name.empty() ? member.name : definition.name, member.type));
    return home;
  }

  ValueId reload(Builder &builder, ValueId value) {
    std::vector<ValueId> parts;
    for (const VariableId variable : homeOf(builder, value)) parts.push_back(builder.load(variable));
    return isStruct(value) ? builder.add(Op::Construct, function.values[value].type, std::move(parts)) : parts[0];
  }

  void storeIn(BlockId block) {
    Builder builder(module, function, block);
    for (const ValueId id : std::exchange(function.blocks[block].instructions, {})) {
      function.blocks[block].instructions.push_back(id);
      if (id.index >= homes.size()) continue;
      builder.location = function.values[id].location;
      for (size_t part = 0; part < homes[id.index].size(); ++part) {
        const VariableId variable = homes[id.index][part];
        const TypeId type = module.variables[variable].type;
        builder.store(variable, isStruct(id) ? builder.add({Op::Extract, type, {id}, part}) : id);
      }
    }
  }

  Module &module;
  Function &function;
  std::vector<bool> inScope;
  std::vector<std::vector<VariableId>> homes; ///< the locals that hold each escaping value
};

} // namespace

std::vector<VariableId> spillEscapingValues(Module &module, Function &function) {
  return Spiller(module, function).run();
}

} // namespace unpoint::shader
