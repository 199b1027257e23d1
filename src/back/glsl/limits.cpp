#include "back/glsl/limits.h"

#include "back/glsl/dialect.h"
#include "back/workgroups.h"
#include "shader/typing.h"

#include <algorithm>

namespace unpoint::back::glsl {
namespace {

using namespace shader;
using Kind = BindingPoint::Kind;

struct Limit {
  std::string name;
  uint64_t guaranteed;
  uint64_t needed;
};

/// How many locations the stage takes up at a port.
uint64_t countLocations(const Entry &entry, Port port, const Dialect &dialect) {
  if (!draws(entry.stage) || (port != inputPortOf(entry.stage) && port != outputPortOf(entry.stage))) return 0;
  uint64_t end = 0;
  for (const StageVariable &variable : isInput(port) ? entry.inputs : entry.outputs) {
    if (!variable.location) continue;
    const bool isPacked = isVarying(variable, port) && !dialect.hasVaryingLocations;
    end = isPacked ? end + 1 : std::max<uint64_t>(end, *variable.location + 1);
  }
  return end;
}

uint64_t largestUniformBlock(const Module &module, const BindingPoints &points) {
  uint64_t bytes = 0;
  for (const auto &[id, point] : points) {
    if (point.kind != Kind::UniformBuffer) continue;
    const TypeId type = module.variables[id].type;
    const bool isStruct = module[type].kind == Type::Kind::Struct;
    bytes = std::max<uint64_t>(bytes, 4 * (isStruct ? module[type].members.size() : countScalars(module, type)));
  }
  return bytes;
}

bool hasBufferTexture(const Placement &placement) {
  const auto *texture = std::get_if<TexturePlacement>(&placement.form);
  return texture && texture->type.dimension == Dimension::Buffer;
}

std::vector<Limit> limitsOf(const Job &job, const BindingPoints &points) {
  const Entry &entry = job.module.entries.front();
  const Dialect &dialect = dialectOf(job);
  const auto &[storageBindings, renderTargets, textureSize, workgroup] = dialect.guarantees;
  const auto count = [&](Kind kind) -> uint64_t {
    return std::ranges::count_if(points, [&](const auto &point) { return point.second.kind == kind; });
  };
  const auto locations = [&](Port port) { return countLocations(entry, port, dialect); };
  std::string stage = concat("MAX_", nameOf(entry.stage), '_');
  std::ranges::transform(stage, stage.begin(), [](unsigned char c) { return std::toupper(c); });
  const uint32_t storage = job.target.stagesWithoutStorage.has(entry.stage) ? 0 : storageBindings;
  const uint64_t buffers = count(Kind::StorageBuffer), images = count(Kind::Image);
  const uint64_t targets = locations(Port::FragmentOutput), outputs = buffers + images + targets;

  std::vector<Limit> limits = {
      {stage + "UNIFORM_BLOCKS", 12, count(Kind::UniformBuffer)},
      {stage + "SHADER_STORAGE_BLOCKS", storage, buffers},
      {stage + "IMAGE_UNIFORMS", storage, images},
      {(entry.stage == Stage::Fragment ? "MAX_" : stage) + "TEXTURE_IMAGE_UNITS", 16, count(Kind::Texture)},
      // With one kind alone, its own limit says as much.
      {"MAX_COMBINED_SHADER_OUTPUT_RESOURCES", storageBindings,
       outputs > std::max({buffers, images, targets}) ? outputs : 0},
      {"MAX_UNIFORM_BLOCK_SIZE", 16384, largestUniformBlock(job.module, points)},
      {"MAX_TEXTURE_SIZE", textureSize,
       std::ranges::any_of(job.entries.front().placements, hasBufferTexture) ? texelsPerRow : 0},
      {"MAX_VERTEX_ATTRIBS", 16, locations(Port::VertexInput)},
      {"MAX_VARYING_VECTORS", 15, locations(Port::VertexOutput) + locations(Port::FragmentInput)},
      {"MAX_DRAW_BUFFERS", renderTargets, targets},
  };
  if (!abilitiesOf(entry.stage).hasWorkgroups) return limits;
  const Size3 &size = entry.workgroupSize;
  limits.push_back({"MAX_COMPUTE_SHARED_MEMORY_SIZE", workgroup.bytes, workgroupBytesOf(job.module, entry, 4)});
  limits.push_back(
      {"MAX_COMPUTE_WORK_GROUP_INVOCATIONS", workgroup.invocations, uint64_t{size[0]} * size[1] * size[2]});
  for (size_t axis = 0; axis < size.size(); ++axis)
    limits.push_back({concat("MAX_COMPUTE_WORK_GROUP_SIZE[", axis, ']'), workgroup.size[axis], size[axis]});
  return limits;
}

} // namespace

void checkGuarantees(Job &job, const BindingPoints &points) {
  EntryPoint &entry = job.entries.front();
  for (const auto &[name, guaranteed, needed] : limitsOf(job, points)) {
    if (needed <= guaranteed) continue;
    entry.requiredLimits.push_back({name, needed});
    job.diagnostics.warning(entry.position,
                            concat('\'', entry.name, "' needs ", name, " to be ", needed, ", above the ", guaranteed,
                                   " that every device with ", job.target.name, " has"));
  }
}

} // namespace unpoint::back::glsl
