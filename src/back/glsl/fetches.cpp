#include "back/glsl/fetches.h"

#include "shader/rewrite.h"
#include "shader/textures.h"

#include <bit>
#include <set>

namespace unpoint::back::glsl {
namespace {

using namespace shader;

std::map<VariableId, TexelFormat> findLoadedBuffers(const Module &module) {
  std::map<VariableId, TexelFormat> formats;
  for (const VariableId id : module.variables.ids()) {
    const Variable &variable = module.variables[id];
    if (variable.space != Space::Storage || variable.access != Access::Read || variable.isTable) continue;
    const Type &element = module[module[variable.type].element];
    const auto lanes = static_cast<uint8_t>(element.kind == Type::Kind::Vector ? element.count : 1);
    if (bitsOf(element.scalar) == 32) formats[id] = {.channels = lanes, .number = TexelFormat::Number::Unsigned};
  }
  for (const FunctionId id : module.functions.ids()) {
    const Function &function = module.functions[id];
    forEachInstruction(function, [&](ValueId value) {
      if (function.values[value].op != Op::Load) formats.erase(function.values[value].variable);
    });
  }
  return formats;
}

/// The load's path is an element, and perhaps a lane.
void fetch(Builder &builder, Instruction &load, uint32_t channels) {
  const ValueId element = load.operands[0];
  const ValueId column = builder.compute(Op::And, {element, builder.word(texelsInBufferRow - 1)});
  const ValueId row = builder.compute(Op::LShr, {element, builder.word(std::countr_zero(texelsInBufferRow))});
  const ValueId texel = builder.add({.op = Op::TextureRead,
                                     .type = builder.module.variables[load.variable].type,
                                     .operands = {column, row, builder.word(0)},
                                     .variable = load.variable});
  const Type type = builder.module[load.type];
  const auto channel = [&](uint64_t lane) {
    const ValueId word = builder.compute(Op::Extract, {texel}, lane);
    return isFloat(type.scalar) ? builder.convert(Op::Bitcast, type.scalar, word) : word;
  };
  if (type.kind == Type::Kind::Vector) {
    std::vector<ValueId> lanes;
    while (lanes.size() < channels) lanes.push_back(channel(lanes.size()));
    return become(load, Op::Construct, std::move(lanes));
  }
  if (load.operands.size() == 1) {
    channel(0);
  } else if (const Instruction &lane = builder.function.values[load.operands[1]]; lane.op == Op::Constant) {
    channel(lane.immediate % channels);
  } else {
    ValueId chosen = channel(0);
    for (uint32_t other = 1; other < channels; ++other) {
      const ValueId isMeant = builder.compute(Op::Eq, {load.operands[1], builder.word(other)});
      chosen = builder.compute(Op::Select, {isMeant, channel(other), chosen});
    }
  }
  becomeLast(load, builder);
}

} // namespace

void fetchFromStorageTextures(Module &module) {
  std::set<VariableId> changed;
  for (const VariableId id : module.variables.ids()) {
    Variable &variable = module.variables[id];
    if (variable.space != Space::Texture || variable.texture.use != TextureType::Use::Read) continue;
    variable.texture.use = TextureType::Use::Sampled;
    changed.insert(id);
  }
  const auto needsLevel = [&](const Instruction &access) {
    return changed.contains(access.variable) && (access.op == Op::TextureRead || access.op == Op::TextureSize);
  };
  rewrite(module, needsLevel,
          [](Builder &builder, Instruction &access) { access.operands.push_back(builder.word(0)); });
}

std::map<VariableId, TexelFormat> fetchFromBuffers(Module &module) {
  std::map<VariableId, TexelFormat> formats = findLoadedBuffers(module);
  for (const auto &[id, format] : formats) {
    Variable &variable = module.variables[id];
    variable = {.name = variable.name,
                .type = module.intern(texelTypeOf(TexelKind::Unsigned)),
                .space = Space::Texture,
                .binding = variable.binding,
                .texture = {.kind = TexelKind::Unsigned}};
  }
  rewrite(
      module, [&](const Instruction &load) { return formats.contains(load.variable); },
      [&](Builder &builder, Instruction &load) { fetch(builder, load, formats.at(load.variable).channels); });
  return formats;
}

} // namespace unpoint::back::glsl
