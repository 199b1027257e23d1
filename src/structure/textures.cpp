#include "structure/textures.h"

#include "core/word_textures.h"
#include "shader/textures.h"

namespace unpoint::structure {

using namespace shader;

Variable describeHandle(const EntryPoint &entry, uint32_t index, const LanguageTraits &language, Module &module) {
  const auto sampler = [&](std::string name, Binding binding, SamplerKind kind) {
    const TypeId type = module.scalarType(kind == SamplerKind::Comparison ? Scalar::Bool : Scalar::F32);
    return Variable{.name = std::move(name), .type = type, .space = Space::Sampler, .binding = binding};
  };
  if (index >= entry.arguments.size()) {
    const auto &[binding, state] = entry.samplers[index - entry.arguments.size()];
    const SamplerKind kind = samplerKindOf(state);
    constexpr const char *names[] = {"linear_sampler", "nearest_sampler", "comparing_sampler"};
    return sampler(names[static_cast<size_t>(kind)], binding, kind);
  }
  const Argument &argument = entry.arguments[index];
  const Placement &placement = entry.placements[index];
  if (argument.kind() == Argument::Kind::Sampler)
    return sampler(argument.name, *placement.binding, placement.sampler().kind);
  const TextureType type = storedTypeOf(placement.texture().type, language);
  Variable texture{.name = argument.name,
                   .type = module.intern(texelTypeOf(*type.kind)),
                   .space = Space::Texture,
                   .binding = *placement.binding,
                   .coherent = type.use == TextureType::Use::ReadWrite,
                   .texture = type};
  texture.texture.dimension = placement.texture().boundDimension;
  return texture;
}

} // namespace unpoint::structure
