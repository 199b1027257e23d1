#include "shader/textures.h"

#include "shader/rules.h"

#include <algorithm>

namespace unpoint::shader {
namespace {

using Values = TextureOperands::Values;

/// Also says whether there were as many operands as the operation takes.
std::pair<TextureOperands, bool> split(const Instruction &instruction, const TextureType &type) {
  const Op op = instruction.op;
  Values rest = instruction.operands;
  bool isComplete = true;
  const auto take = [&](bool isPresent, size_t count = 1) {
    isComplete &= !isPresent || count <= rest.size();
    const Values taken = rest.first(isPresent ? std::min(count, rest.size()) : 0);
    rest = rest.subspan(taken.size());
    return taken;
  };
  const uint32_t lanes = coordinatesOf(type.dimension);
  const bool namesLevel =
      op == Op::TextureRead || op == Op::TextureSize || op == Op::SampleLevel || op == Op::SampleBias;
  const TextureOperands operands = {.coordinates = take(!asksForSize(op), lanes),
                                    .layer = take(!asksForSize(op) && isArray(type.dimension)),
                                    .level = take(namesLevel && !isStorage(type)),
                                    .reference = take(comparesDepth(op)),
                                    .alongX = take(op == Op::SampleGradient, lanes),
                                    .alongY = take(op == Op::SampleGradient, lanes),
                                    .texel = take(op == Op::TextureWrite, 4),
                                    .offset =
                                        take(takesSampler(op) && !isCube(type.dimension) && !rest.empty(), lanes)};
  return {operands, isComplete && rest.empty()};
}

/// What every target has.
void checkOperationSuits(const Instruction &instruction, const TextureType &type) {
  const Op op = instruction.op;
  require(obstacleTo(op, type).empty(), "the texture's type does not allow this operation");
  require(op != Op::TextureRead || !isCube(type.dimension), "a cube's texels cannot be read");
  require(op != Op::TextureLayers || isArray(type.dimension), "only an array has layers");
  require(op != Op::TextureLevels || !isStorage(type), "a storage texture has no levels");
  require(!takesSampler(op) || type.kind == TexelKind::Float || type.kind == TexelKind::Depth,
          "integers cannot be sampled");
  require((op != Op::SampleGradient && op != Op::SampleBias) || type.kind != TexelKind::Depth,
          "depths cannot be sampled with gradients or a bias");
  const bool hasChannels = op == Op::Gather && type.kind != TexelKind::Depth;
  require(instruction.immediate < (op == Op::TextureSize ? axesOf(type.dimension)
                                   : hasChannels         ? 4
                                                         : 1),
          "there is no such axis or channel");
}

} // namespace

TextureOperands splitOperands(const Instruction &instruction, const TextureType &type) {
  return split(instruction, type).first;
}

Type texelTypeOf(TexelKind kind) {
  if (kind == TexelKind::Depth) return {.scalar = Scalar::F32};
  return {.kind = Type::Kind::Vector, .scalar = kind == TexelKind::Float ? Scalar::F32 : Scalar::U32, .count = 4};
}

std::optional<Type> impliedByTexture(const Module &module, const Instruction &instruction) {
  if (instruction.op == Op::TextureWrite || !module.variables.contains(instruction.variable)) return std::nullopt;
  if (asksForSize(instruction.op)) return Type{.scalar = Scalar::U32};
  const std::optional<TexelKind> &kind = module.variables[instruction.variable].texture.kind;
  return kind ? std::optional(texelTypeOf(gathers(instruction.op) ? TexelKind::Float : *kind)) : std::nullopt;
}

void checkHandle(const Module &module, const Variable &variable) {
  const Type &type = module[variable.type];
  require(variable.initializer.empty(), "this space has no initializers");
  if (variable.space == Space::Sampler)
    return require(type == Type{.scalar = Scalar::Bool} || type == Type{.scalar = Scalar::F32},
                   "a sampler's type must be bool or f32");
  const TextureType &texture = variable.texture;
  require(texture.kind && type == texelTypeOf(*texture.kind), "a texture's type must be that of its texels");
  require(texture.dimension != Dimension::Buffer, "no target binds a texture as a buffer");
  require(texture.kind != TexelKind::Depth || axesOf(texture.dimension) == 2, "a texture of depths is 2D or a cube");
  require(!variable.coherent || texture.use == TextureType::Use::ReadWrite,
          "only a texture that is read and written can be coherent");
  require((!texture.isMultisampled && !texture.attachment) ||
              (texture.dimension == Dimension::D2 && !isStorage(texture)),
          "a multisampled texture or an input attachment is 2D, and no storage");
  require(!texture.isMultisampled || !texture.attachment, "an input attachment cannot be multisampled");
  if (!isStorage(texture)) return;
  require(texture.format && texelKindOf(*texture.format) == texture.kind &&
              texture.format->number < TexelFormat::Number::Srgb,
          "a storage texture needs a plain format of its kind");
  require(!isCube(texture.dimension), "a storage texture cannot be a cube");
}

void checkTextureOperands(const Module &module, const Function &function, const Instruction &instruction) {
  const Op op = instruction.op;
  const Variable &texture = module.variables[instruction.variable];
  require(texture.space == Space::Texture, "the operation needs a texture");
  checkOperationSuits(instruction, texture.texture);
  require(module.variables.contains(instruction.sampler) == takesSampler(op),
          "only sampling names a sampler, and it must");
  if (instruction.sampler) {
    const Variable &sampler = module.variables[instruction.sampler];
    require(sampler.space == Space::Sampler && (module[sampler.type].scalar == Scalar::Bool) == comparesDepth(op),
            "the operation needs a sampler, which compares if and only if it does");
  }

  const auto [operands, isComplete] = split(instruction, texture.texture);
  require(isComplete, "wrong number of operands");
  const auto requireAll = [&](Values values, Scalar scalar) {
    for (const ValueId id : values)
      require(module[function.values[id].type] == Type{.scalar = scalar}, "an operand has the wrong type");
  };
  for (const Values values :
       {operands.coordinates, operands.level, operands.reference, operands.alongX, operands.alongY})
    requireAll(values, takesSampler(op) ? Scalar::F32 : Scalar::U32);
  requireAll(operands.layer, Scalar::U32);
  requireAll(operands.texel, module[texture.type].scalar);
  requireAll(operands.offset, Scalar::U32);
  for (const ValueId id : operands.offset) {
    const auto distance = static_cast<int32_t>(function.values[id].immediate);
    require(function.values[id].op == Op::Constant && distance >= minTexelOffset && distance <= maxTexelOffset,
            "an offset must be a constant from -8 to 7");
  }
}

} // namespace unpoint::shader
