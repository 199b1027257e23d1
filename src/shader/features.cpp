#include "shader/features.h"

#include "core/subgroups.h"
#include "shader/typing.h"
#include "shader/views.h"
#include "shader/walk.h"

namespace unpoint::shader {
namespace {

void addArithmetic(FeatureSet &features, const Module &module, TypeId type) {
  if (!type) return;
  for (const Member &member : module[type].members) addArithmetic(features, module, member.type);
  switch (scalarOf(module, type)) {
  case Scalar::U8: return features.add(Feature::Int8);
  case Scalar::U16: return features.add(Feature::Int16);
  case Scalar::U64: return features.add(Feature::Int64);
  case Scalar::F16: return features.add(Feature::F16);
  case Scalar::F64: return features.add(Feature::F64);
  default: return;
  }
}

Feature featureOfView(Scalar view) {
  switch (view) {
  case Scalar::U8: return Feature::Storage8;
  case Scalar::U16: return Feature::Storage16;
  case Scalar::U64: return Feature::Atomics64;
  default: return Feature::FloatAtomics;
  }
}

void addFunction(FeatureSet &features, const Module &module, const Function &function) {
  for (const ValueId id : function.parameters) addArithmetic(features, module, function.values[id].type);
  for (const VariableId id : function.locals) addArithmetic(features, module, module.variables[id].type);
  forEachInstruction(function, [&](ValueId id) {
    const Instruction &instruction = function.values[id];
    addArithmetic(features, module, instruction.type);
    for (const ValueId operand : instruction.operands) addArithmetic(features, module, function.values[operand].type);
    if (instruction.op == Op::Fma && instruction.precise) features.add(Feature::Fma);
    if (instruction.op == Op::UDot4 || instruction.op == Op::SDot4) features.add(Feature::DotProducts);
    if (instruction.op == Op::Clock) features.add(Feature::Clock);
    if (instruction.op == Op::SubgroupMatrixProduct) features.add(Feature::Matrices);
    if (instruction.op == Op::SubgroupMatrixUpdate) features = features | FeatureSet{Feature::Matrices, Feature::F16};
    if (const std::optional<Scalar> view = viewOf(module, function, instruction)) features.add(featureOfView(*view));
    if (isSubgroupOperation(instruction.op)) features.add(Feature::Subgroups);
  });
}

} // namespace

FeatureSet featuresUsed(const Module &module, const Entry &entry) {
  FeatureSet features = entry.modes;
  for (const FunctionId id : reachableFunctions(module, entry.function))
    addFunction(features, module, module.functions[id]);
  for (const VariableId id : reachableGlobals(module, entry.function)) {
    const Variable &variable = module.variables[id];
    const uint32_t bits = bitsOf(scalarOf(module, variable.type));
    if (variable.isTable) features.add(Feature::Addresses);
    if (variable.space == Space::Storage && bits < 32)
      features.add(bits == 8 ? Feature::Storage8 : Feature::Storage16);
    else
      addArithmetic(features, module, variable.type);
  }
  return features;
}

std::vector<FloatMode> floatModesOf(FeatureSet used) {
  std::vector<FloatMode> modes;
  for (const auto &[width, isUsed] :
       {std::pair(16U, used.has(Feature::F16)), {32U, true}, {64U, used.has(Feature::F64)}})
    for (const Feature mode : {Feature::Specials, Feature::RoundEven, Feature::Subnormals})
      if (isUsed && (used.has(mode) || (mode == Feature::Subnormals && width == 16 && used.has(Feature::Subnormals16))))
        modes.push_back({mode, width});
  return modes;
}

} // namespace unpoint::shader
