#include "lower/textures/types.h"

#include "core/word_textures.h"
#include "ir/markers.h"

using namespace llvm;

namespace unpoint::lower {
namespace {

using Use = TextureType::Use;

struct Usage {
  std::set<TexelKind> kinds;
  bool reads = false, writes = false, samples = false;
  bool compares = false, takesTexels = false;
};

Dimension dimensionToBind(const TextureType &type, const Usage &usage, bool hasFull1d) {
  switch (type.dimension) {
  case Dimension::Buffer: return Dimension::D2;
  case Dimension::D1: return hasFull1d ? Dimension::D1 : Dimension::D2;
  case Dimension::D1Array: return hasFull1d ? Dimension::D1Array : Dimension::D2Array;
  default:
    // The texels of a cube have addresses only when it is seen as an array of faces.
    const bool needsAddresses = isStorage(type) || (usage.reads && !usage.samples);
    return isCube(type.dimension) && needsAddresses ? Dimension::D2Array : type.dimension;
  }
}

TexelFormat widestFormat(TexelKind kind) {
  using Number = TexelFormat::Number;
  return {.number = kind == TexelKind::Signed     ? Number::Signed
                    : kind == TexelKind::Unsigned ? Number::Unsigned
                                                  : Number::Float};
}

void settle(const Argument &argument, TexturePlacement &texture, const Usage &usage, Context &context) {
  TextureType &type = texture.type;
  if (!type.kind && type.format) type.kind = texelKindOf(*type.format);
  if (!type.kind && usage.compares && !usage.takesTexels) type.kind = TexelKind::Depth;
  if (!type.kind) type.kind = usage.kinds.empty() ? TexelKind::Float : *usage.kinds.begin();
  if (isStorage(type) && !type.format) type.format = widestFormat(*type.kind);
  // Devices can both read and write far fewer formats.
  if (type.use == Use::ReadWrite && !(usage.reads && usage.writes)) type.use = usage.reads ? Use::Read : Use::Write;
  if (const uint32_t words = wordsPerTexel(type, context.target))
    context.diagnostics.warning(context.signature.position,
                                concat("the target cannot both read and write ", nameOf(*type.format),
                                       ", so bind the bytes of '", argument.name, "' as an r32uint texture",
                                       words > 1 ? concat(" that is ", words, " times as wide") : ""));
  // Only Vulkan has subpasses. Elsewhere the same read serves, of an ordinary texture.
  if (!context.target.hasInputAttachments) type.attachment.reset();
  texture.boundDimension = dimensionToBind(type, usage, context.target.hasFull1dTextures);

  if (texture.boundDimension != Dimension::CubeArray || !context.target.expressibleFeatures.has(Feature::CubeArrays))
    return;
  context.layout.features.add(Feature::CubeArrays);
  if (!context.target.has(Feature::CubeArrays))
    context.diagnostics.error(
        context.signature.position,
        concat('\'', argument.name, "' is an array of cubes, which needs --features cube_arrays"));
}

/// OpenCL leaves such an access undefined, but a kernel may make it in a branch on the image's format.
void removeMismatch(const TextureAccess &access, const Argument &argument, const TextureType &type, const Usage &usage,
                    bool formatWasGiven) {
  CallInst &call = *access.call;
  const TexelKind held = *type.kind;
  const std::string_view asked = nameOf(*access.primitive.kind);
  if (!formatWasGiven) {
    ir::replaceWithUnsupported(
        call, {concat('\'', argument.name, "' is accessed both as ", nameOf(held), " and as ", asked, " texels"),
               concat("give its format with --format ", argument.name, "=FORMAT")});
  } else if (none_of(usage.kinds, [&](TexelKind kind) { return suits(kind, held); })) {
    ir::replaceWithUnsupported(call, {concat('\'', argument.name, "' has the format ", nameOf(*type.format),
                                             ", which holds no ", asked, " texels")});
  } else {
    if (!call.getType()->isVoidTy()) call.replaceAllUsesWith(Constant::getNullValue(call.getType()));
    call.eraseFromParent();
  }
}

} // namespace

void settleTextureTypes(std::vector<TextureAccess> &accesses, Context &context) {
  const std::vector<Argument> &arguments = context.signature.arguments;
  std::vector<Placement> &placements = context.layout.placements;
  std::vector<Usage> usages(arguments.size());
  for (const auto &[call, primitive, texture, sampler] : accesses) {
    Usage &usage = usages[texture];
    if (primitive.kind) usage.kinds.insert(*primitive.kind);
    usage.reads |= primitive.op == Op::TextureRead;
    usage.writes |= primitive.op == Op::TextureWrite;
    usage.samples |= primitive.samples();
    if (primitive.kind) (comparesDepth(*primitive.op) ? usage.compares : usage.takesTexels) = true;
    if (sampler.argument && comparesDepth(*primitive.op))
      placements[*sampler.argument].sampler().kind = SamplerKind::Comparison;
  }
  std::vector<bool> formatWasGiven(arguments.size());
  for (const auto [index, argument] : enumerate(arguments)) {
    if (argument.kind() != Argument::Kind::Texture) continue;
    formatWasGiven[index] = placements[index].texture().type.format.has_value();
    settle(argument, placements[index].texture(), usages[index], context);
  }
  std::erase_if(accesses, [&](const TextureAccess &access) {
    const TextureType &type = placements[access.texture].texture().type;
    if (access.primitive.samples() && comparesDepth(*access.primitive.op) && type.kind != TexelKind::Depth) {
      ir::replaceWithUnsupported(
          *access.call, {concat('\'', arguments[access.texture].name, "' is compared with, but also read as a colour"),
                         "declare it with `depth`"});
      return true;
    }
    if (suits(access.primitive.kind, type.kind)) return false;
    removeMismatch(access, arguments[access.texture], type, usages[access.texture], formatWasGiven[access.texture]);
    return true;
  });
}

} // namespace unpoint::lower
