#include "back/glsl/binding_points.h"

#include "back/glsl/fetches.h"
#include "core/stages.h"
#include "shader/rewrite.h"
#include "shader/textures.h"

#include <algorithm>

namespace unpoint::back::glsl {
namespace {

using namespace shader;
using Kind = BindingPoint::Kind;

/// Returns the sampler of each texture that has one. Reads get a variable with none, since a sampler's filters and
/// comparison would change what they give. A size can be asked of any.
std::map<VariableId, VariableId> splitBySampler(Module &module) {
  std::map<VariableId, std::map<VariableId, VariableId>> copies;
  std::map<VariableId, VariableId> samplers;
  const auto takesTexels = [](const Instruction &access) {
    return isTextureOperation(access.op) && !asksForSize(access.op);
  };
  rewrite(module, takesTexels, [&](Builder &, Instruction &access) {
    std::map<VariableId, VariableId> &bySampler = copies[access.variable];
    const auto [copy, isNew] = bySampler.try_emplace(access.sampler, access.variable);
    if (isNew && bySampler.size() > 1) copy->second = module.variables.add(Variable(module.variables[access.variable]));
    access.variable = copy->second;
    if (access.sampler) samplers[access.variable] = access.sampler;
  });
  return samplers;
}

std::optional<Kind> kindOf(const Variable &variable) {
  switch (variable.space) {
  case Space::Uniform: return Kind::UniformBuffer;
  case Space::Storage: return Kind::StorageBuffer;
  case Space::Texture: return isStorage(variable.texture) ? Kind::Image : Kind::Texture;
  default: return std::nullopt;
  }
}

/// A program's two stages take turns at the kinds that both have. OpenGL guarantees twice as many of those as one stage
/// may use, and a vertex stage has none of the others.
uint32_t indexOf(uint32_t position, Kind kind, Stage stage) {
  if (!draws(stage) || kind == Kind::StorageBuffer || kind == Kind::Image) return position;
  return 2 * position + (abilitiesOf(stage).feedsRasterizer ? 1 : 0);
}

} // namespace

BindingPoints assignBindingPoints(Module &module, const TargetDescription &target) {
  const Entry &entry = module.entries.front();
  fetchFromStorageTextures(module);
  std::map<VariableId, TexelFormat> buffers;
  if (target.stagesWithoutStorage.has(entry.stage)) buffers = fetchFromBuffers(module);
  const std::map<VariableId, VariableId> samplers = splitBySampler(module);

  std::vector<VariableId> globals = reachableGlobals(module, entry.function);
  std::ranges::sort(globals, {}, [&](VariableId id) { return std::pair(module.variables[id].binding, id); });
  BindingPoints points;
  std::map<Kind, uint32_t> counts;
  for (const VariableId id : globals) {
    Variable &variable = module.variables[id];
    const std::optional<Kind> kind = kindOf(variable);
    if (!kind) continue;
    BindingPoint &point = points[id];
    point = {.kind = *kind, .index = indexOf(counts[*kind]++, *kind, entry.stage), .resource = variable.binding};
    if (samplers.contains(id)) point.sampler = module.variables[samplers.at(id)].binding;
    if (buffers.contains(id)) point.bufferFormat = buffers.at(id);
    // Linking would take two uniforms of one name for the same.
    if (draws(entry.stage))
      variable.name = concat(nameOf(entry.stage), '_', variable.name.empty() ? "data" : variable.name);
  }
  return points;
}

} // namespace unpoint::back::glsl
