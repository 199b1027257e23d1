#include "back/text/stages.h"

#include <algorithm>

namespace unpoint::back::text {
namespace {

BuiltInSpelling spellingIn(BuiltInSpellings table, StageBuiltIn builtIn) {
  const auto found = std::ranges::find(table, builtIn, &BuiltInSpelling::builtIn);
  return found == table.end() ? BuiltInSpelling() : *found;
}

/// Direct3D matches stages by their order: the position, the locations, then what only one of them has.
auto rankOf(const StageVariable &variable) {
  return std::tuple(variable.builtIn != StageBuiltIn::Position, variable.builtIn, variable.location,
                    variable.blendSource);
}

/// Whether the picture or the buffers can show when the depth was tested.
bool showsTimeOfTests(const Module &module, const Entry &entry) {
  const auto hasEffect = [](const Module &whole, const Instruction &instruction) {
    return instruction.op == Op::Discard || writesResource(whole, instruction);
  };
  return std::ranges::any_of(entry.outputs, isBuiltIn) || anyInstruction(module, entry, hasEffect);
}

} // namespace

void refuseEarlyDepthTests(Job &job) {
  for (size_t index = 0; index < job.entries.size(); ++index) {
    const Entry &entry = job.module.entries[index];
    if (entry.testsDepthEarly && showsTimeOfTests(job.module, entry))
      job.diagnostics.error(job.entries[index].position,
                            concat('\'', job.entries[index].name, "' needs early depth tests, which the ",
                                   job.target.name, " target lacks"));
  }
}

void checkBuiltIns(Job &job, BuiltInSpellings table) {
  for (size_t index = 0; index < job.entries.size(); ++index) {
    const auto check = [&](const StageVariable &variable, std::string_view BuiltInSpelling::*flow) {
      if (!isBuiltIn(variable) || !(spellingIn(table, variable.builtIn).*flow).empty()) return;
      job.diagnostics.error(variable.position.line ? variable.position : job.entries[index].position,
                            concat('\'', variable.name, "' is the built-in ", nameOf(variable.builtIn), ", which the ",
                                   job.target.name, " target lacks"));
    };
    for (const StageVariable &input : job.module.entries[index].inputs) check(input, &BuiltInSpelling::input);
    for (const StageVariable &output : job.module.entries[index].outputs) check(output, &BuiltInSpelling::output);
  }
}

std::set<std::string_view> extensionsFor(const Module &module, BuiltInSpellings table) {
  std::set<std::string_view> extensions;
  for (const Entry &entry : module.entries)
    for (const auto *variables : {&entry.inputs, &entry.outputs})
      for (const StageVariable &variable : *variables) extensions.insert(spellingIn(table, variable.builtIn).extension);
  extensions.erase("");
  return extensions;
}

Lines StageText::declarations() {
  return {gather(inputPortOf(entry.stage), inputType, inputs), gather(outputPortOf(entry.stage), outputType, outputs)};
}

/// Defines the struct for a port, unless it would be empty, and names its members.
std::string StageText::gather(Port port, std::string &type, std::vector<std::string> &names) {
  const std::vector<StageVariable> &variables = isInput(port) ? entry.inputs : entry.outputs;
  std::vector<size_t> order;
  std::vector<std::string> hints;
  for (size_t index = 0; index < variables.size(); ++index) {
    if (!isInput(port) || !isBuiltIn(variables[index])) order.push_back(index);
    hints.push_back(variables[index].name);
  }
  if (order.empty()) return {};
  std::ranges::sort(order, {}, [&](size_t index) { return rankOf(variables[index]); });
  names = language.symbols.names.members(hints);
  std::vector<std::string> members;
  members.reserve(order.size());
  for (const size_t index : order) members.push_back(declare(variables[index], port, names[index]));
  type = language.symbols.names.claim(concat(language.symbols[entry.function], isInput(port) ? "_inputs" : "_outputs"));
  return defineStruct(type, members);
}

std::vector<std::string> StageText::parameters() {
  Names &names = language.symbols.names;
  const std::string whole = inputType.empty() ? "" : names.claim("input");
  std::vector<std::string> declared;
  if (!whole.empty()) declared.push_back(declareInputs(inputType, whole));
  for (size_t index = 0; index < inputs.size(); ++index) {
    const StageVariable &input = entry.inputs[index];
    inputs[index] =
        isBuiltIn(input) ? names.claim(input.name, nameOf(input.builtIn)) : concat(whole, '.', inputs[index]);
    if (isBuiltIn(input))
      declared.insert(input.builtIn == StageBuiltIn::Position ? declared.begin() : declared.end(),
                      declare(input, inputPortOf(entry.stage), inputs[index]));
  }
  if (!outputType.empty()) resultName = names.claim("output");
  for (std::string &output : outputs) output = concat(resultName, '.', output);
  return declared;
}

Lines StageText::prologue() const {
  return resultName.empty() ? Lines() : Lines{declareOutputs(outputType, resultName)};
}

std::string StageText::read(size_t input) const {
  const StageVariable &variable = entry.inputs[input];
  const std::string type = language.typeName(language.job.module.intern(typeOf(variable)));
  if (variable.builtIn == StageBuiltIn::FrontFacing) return concat(type, '(', inputs[input], ')');
  return isSigned(variable) ? changeSign(type, inputs[input]) : inputs[input];
}

Lines StageText::write(size_t output, const std::vector<std::string> &scalars) const {
  const StageVariable &variable = entry.outputs[output];
  if (isDistance(variable.builtIn)) {
    Lines lines;
    for (const std::string &scalar : scalars)
      lines.push_back(concat(outputs[output], '[', lines.size(), "] = ", scalar));
    return lines;
  }
  std::string value = scalars[0];
  if (scalars.size() > 1) value = language.construct(language.job.module.intern(typeOf(variable)), scalars);
  return {concat(outputs[output], " = ", isSigned(variable) ? changeSign(typeName(variable), value) : value)};
}

std::string StageText::defineStruct(const std::string &name, const std::vector<std::string> &members) const {
  return concat("struct ", name, " {\n  ", join(members, ";\n  "), ";\n};");
}

std::string StageText::declareInputs(const std::string &type, const std::string &name) const {
  return concat(type, ' ', name);
}

std::string StageText::declareOutputs(const std::string &type, const std::string &name) const {
  return concat(type, ' ', name, " = {}");
}

std::string StageText::changeSign(const std::string &type, const std::string &value) const {
  return concat(type, '(', value, ')');
}

bool StageText::isSigned(const StageVariable &variable) const {
  return variable.number == StageVariable::Number::Signed && !isBuiltIn(variable);
}

std::string_view StageText::builtInName(const StageVariable &variable, Port port) const {
  const BuiltInSpelling spelling = spellingIn(builtIns, variable.builtIn);
  return isInput(port) ? spelling.input : spelling.output;
}

std::string StageText::typeName(const StageVariable &variable) const {
  if (variable.builtIn == StageBuiltIn::FrontFacing) return "bool";
  if (!isSigned(variable)) return language.typeName(language.job.module.intern(typeOf(variable)));
  return variable.lanes == 1 ? std::string(language.spelling.signedType) : language.signedVectorName(variable.lanes);
}

} // namespace unpoint::back::text
