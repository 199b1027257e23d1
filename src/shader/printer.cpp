#include "shader/printer.h"

#include "core/stages.h"
#include "core/text.h"
#include "shader/spelling.h"
#include "shader/stages.h"
#include "shader/textures.h"
#include "shader/typing.h"
#include "shader/walk.h"

#include <algorithm>
#include <bit>
#include <charconv>
#include <cmath>

namespace unpoint::shader {
namespace {

template <class... Arguments> std::string toChars(Arguments... arguments) {
  std::array<char, 32> buffer{};
  return {buffer.data(), std::to_chars(buffer.data(), buffer.data() + buffer.size(), arguments...).ptr};
}

std::string quote(std::string_view text) {
  std::string quoted = "\"";
  for (const char c : text) {
    const unsigned byte = static_cast<unsigned char>(c);
    if (byte < ' ' || byte > '~' || c == '"' || c == '\\')
      quoted += concat('\\', toChars(byte >> 4, 16), toChars(byte & 15, 16));
    else
      quoted += c;
  }
  return quoted + '"';
}

std::string wordOrQuoted(const std::string &text) {
  const bool isWord =
      !text.empty() && spelling::startsWord(text[0]) && std::ranges::all_of(text, spelling::continuesWord);
  return isWord ? text : quote(text);
}

/// A number without its type. Floats that decimals cannot state are given as their bits.
std::string numberText(Scalar scalar, uint64_t bits) {
  const auto decimal = [&](auto value) {
    if (!std::isfinite(value)) return "0x" + toChars(bits, 16);
    const std::string text = toChars(value);
    return text.find_first_of(".e") == std::string::npos ? text + ".0" : text;
  };
  switch (scalar) {
  case Scalar::Bool: return bits ? "true" : "false";
  case Scalar::F16: return "0x" + toChars(bits, 16);
  case Scalar::F32: return decimal(std::bit_cast<float>(static_cast<uint32_t>(bits)));
  case Scalar::F64: return decimal(std::bit_cast<double>(bits));
  default: return toChars(bits);
  }
}

std::string constantText(Scalar scalar, uint64_t bits) {
  std::string text = numberText(scalar, bits);
  if (scalar == Scalar::Bool || scalar == Scalar::U32 || (scalar == Scalar::F32 && !text.starts_with("0x")))
    return text;
  return concat(text, ':', spelling::scalars[static_cast<size_t>(scalar)]);
}

template <class Range, class Spell> std::string listOf(const Range &items, Spell spell) {
  std::string text;
  for (const auto &item : items) text += concat(text.empty() ? "" : ", ", spell(item));
  return text;
}

std::string textureText(const TextureType &type) {
  return concat(' ', quote(nameOf(type.dimension)), ' ', type.kind ? nameOf(*type.kind) : "?", ' ', nameOf(type.use),
                type.format ? ' ' + quote(nameOf(*type.format)) : "", type.isMultisampled ? " multisampled" : "",
                type.attachment ? concat(" attachment(", *type.attachment, ')') : "");
}

std::string stageVariableText(const StageVariable &variable) {
  std::string text = concat(wordOrQuoted(variable.name), ": ", nameOf(variable.number), ' ', variable.lanes, ' ');
  text +=
      isBuiltIn(variable) ? std::string(nameOf(variable.builtIn)) : concat("location ", variable.location.value_or(0));
  if (variable.count != 1) text += concat(" count ", variable.count);
  if (variable.blendSource) text += concat(" source ", variable.blendSource);
  if (variable.interpolation != StageVariable::Interpolation::Perspective)
    text += concat(' ', nameOf(variable.interpolation));
  if (variable.sampling != StageVariable::Sampling::Center) text += concat(' ', nameOf(variable.sampling));
  return variable.isInvariant ? text + " invariant" : text;
}

/// Tells apart things that share a hint.
class Labels {
public:
  std::string next(char sigil, const std::string &hint) {
    const uint32_t earlier = counts[hint]++;
    if (hint.empty()) return concat(sigil, earlier);
    return concat(sigil, wordOrQuoted(hint), earlier ? concat('#', earlier) : "");
  }

private:
  std::map<std::string, uint32_t> counts;
};

class Printer {
public:
  explicit Printer(const Module &module) : module(module), variableLabels(module.variables.size(), "$?") {
    Labels labels;
    for (const FunctionId id : module.functions.ids())
      functionLabels.push_back(labels.next('@', module.functions[id].name));
    for (const VariableId id : module.variables.ids())
      if (module.variables[id].space != Space::Function)
        variableLabels[id.index] = labels.next('@', module.variables[id].name);
  }

  std::string printModule() {
    for (const std::string &file : module.files) text += concat("file ", quote(file), '\n');
    for (const VariableId id : module.variables.ids())
      if (module.variables[id].space != Space::Function) text += declaration(id) + '\n';
    for (const FunctionId id : module.functions.ids()) printFunction(id);
    return std::move(text);
  }

  void enter(FunctionId id) {
    function = &module.functions[id];
    Labels locals;
    for (const VariableId local : function->locals)
      variableLabels[local.index] = locals.next('$', module.variables[local].name);
    Labels values;
    valueLabels.assign(function->values.size(), "%?");
    const auto label = [&](ValueId value) {
      if (function->values[value].type) valueLabels[value.index] = values.next('%', function->values[value].name);
    };
    std::ranges::for_each(function->parameters, label);
    forEachInstruction(*function, label);
  }

  std::string instructionText(ValueId id) const {
    const Instruction &instruction = function->values[id];
    std::string line;
    if (instruction.type) {
      const bool isImplied = impliedType(module, *function, instruction) == module[instruction.type];
      line = concat(valueLabels[id.index], isImplied ? "" : ": " + typeText(instruction.type), " = ");
    }
    line +=
        concat(instruction.precise ? "precise " : "", instruction.strict ? "strict " : "", infoOf(instruction.op).name);
    if (const std::string arguments = argumentsText(instruction); !arguments.empty()) line += ' ' + arguments;
    if (const Location &at = instruction.location; at.line) line += concat(" !", at.file, ':', at.line, ':', at.column);
    return line;
  }

private:
  std::string typeText(TypeId id) const {
    if (!module.types().contains(id)) return "?";
    const Type &type = module[id];
    const std::string_view scalar = spelling::scalars[static_cast<size_t>(type.scalar)];
    if (type.kind == Type::Kind::Scalar) return std::string(scalar);
    if (type.kind == Type::Kind::Vector) return concat(scalar, 'x', type.count);
    if (type.kind == Type::Kind::Array)
      return concat(typeText(type.element), '[', type.count ? concat(type.count) : "", ']');
    const auto spell = [&](const Member &member) {
      return concat(wordOrQuoted(member.name), ": ", typeText(member.type));
    };
    return concat('{', listOf(type.members, spell), '}');
  }

  std::string declaration(VariableId id) const {
    const Variable &variable = module.variables[id];
    std::string line = concat(spelling::spaces[static_cast<size_t>(variable.space)], ' ', variableLabels[id.index],
                              ": ", typeText(variable.type));
    if (variable.space == Space::Storage || variable.space == Space::Uniform || isHandle(variable))
      line += concat(" binding(", variable.binding.set, ", ", variable.binding.binding, ')');
    if (variable.space == Space::Texture) line += textureText(variable.texture);
    if (variable.space == Space::Storage && variable.access == Access::Read) line += " read";
    if (variable.coherent) line += " coherent";
    if (variable.isTable) line += " table";
    if (variable.initializer.empty()) return line;
    if (std::ranges::all_of(variable.initializer, std::logical_not())) return line + " = zeros";
    const Scalar scalar = scalarOf(module, variable.type);
    return concat(line, " = [", listOf(variable.initializer, [&](uint64_t bits) { return numberText(scalar, bits); }),
                  ']');
  }

  std::string valueText(ValueId id) const {
    if (!function->values.contains(id)) return "%?";
    const Instruction &value = function->values[id];
    if (value.op == Op::Constant && value.type) return constantText(module[value.type].scalar, value.immediate);
    return valueLabels[id.index];
  }

  std::string argumentsText(const Instruction &instruction) const {
    std::vector<std::string> items;
    size_t next = 0;
    if (module.variables.contains(instruction.variable)) {
      items.push_back(variableLabels[instruction.variable.index]);
      while (next < pathLength(instruction)) items.back() += concat('[', valueText(instruction.operands[next++]), ']');
    }
    if (module.variables.contains(instruction.sampler)) items.push_back(variableLabels[instruction.sampler.index]);
    if (module.functions.contains(instruction.callee)) items.push_back(functionLabels[instruction.callee.index]);
    if (namesStageVariable(instruction.op)) items.push_back(concat(instruction.immediate));
    while (next < instruction.operands.size()) items.push_back(valueText(instruction.operands[next++]));
    if (instruction.op == Op::Extract || picksPart(instruction.op) || infoOf(instruction.op).shape == Shape::BuiltIn)
      items.push_back(concat(instruction.immediate));
    return listOf(items, std::identity());
  }

  void printEntryHead(const Entry &entry) {
    text += concat(spelling::stages[static_cast<size_t>(entry.stage)], ' ', functionLabels[entry.function.index]);
    if (abilitiesOf(entry.stage).hasWorkgroups)
      text += concat(" size(", listOf(entry.workgroupSize, std::identity()), ')');
    text += entry.testsDepthEarly ? " early {\n" : " {\n";
    for (const StageVariable &input : entry.inputs) text += concat("  in ", stageVariableText(input), '\n');
    for (const StageVariable &output : entry.outputs) text += concat("  out ", stageVariableText(output), '\n');
  }

  void printFunction(FunctionId id) {
    enter(id);
    if (!text.empty()) text += '\n';
    if (const auto entry = std::ranges::find(module.entries, id, &Entry::function); entry != module.entries.end()) {
      printEntryHead(*entry);
    } else {
      const auto spell = [&](ValueId value) {
        return concat(valueText(value), ": ", typeText(function->values[value].type));
      };
      text += concat("function ", functionLabels[id.index], '(', listOf(function->parameters, spell), ')');
      if (function->result) text += ": " + typeText(function->result);
      text += " {\n";
    }
    for (const VariableId local : function->locals) text += concat("  ", declaration(local), '\n');
    for (const ValueId instruction : function->blocks[function->body].instructions) printInstruction(instruction, "  ");
    text += "}\n";
  }

  void printBlock(BlockId block, const std::string &indent) {
    text += " {\n";
    for (const ValueId id : function->blocks[block].instructions) printInstruction(id, indent + "  ");
    text += indent + '}';
  }

  void printInstruction(ValueId id, const std::string &indent) {
    const Instruction &instruction = function->values[id];
    text += indent + instructionText(id);
    for (size_t index = 0; index < instruction.blocks.size(); ++index) {
      const BlockId block = instruction.blocks[index];
      if (instruction.op == Op::Switch) {
        const bool isCase = index < instruction.cases.size();
        text += concat('\n', indent, isCase ? "case " + listOf(instruction.cases[index], std::identity()) : "default");
      } else if (index > 0) {
        if (function->blocks[block].instructions.empty()) continue;
        text += " else";
      }
      printBlock(block, indent);
    }
    text += '\n';
  }

  const Module &module;
  const Function *function = nullptr;
  std::vector<std::string> variableLabels;
  std::vector<std::string> functionLabels;
  std::vector<std::string> valueLabels;
  std::string text;
};

} // namespace

std::string print(const Module &module) { return Printer(module).printModule(); }

std::string print(const Module &module, FunctionId function, ValueId instruction) {
  Printer printer(module);
  printer.enter(function);
  return printer.instructionText(instruction);
}

} // namespace unpoint::shader
