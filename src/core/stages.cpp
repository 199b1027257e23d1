#include "core/stages.h"

#include "core/text.h"

#include <algorithm>
#include <set>
#include <tuple>

namespace unpoint {
namespace {

/// In the order of `Stage`. Those that follow are not supported.
constexpr std::array<StageAbilities, 3> abilities = {{
    {.isSupported = true,
     .hasWorkgroups = true,
     .writesResources = true,
     .ownsPushConstants = true,
     .isDifferentiable = true},
    {.isSupported = true, .draws = true, .ownsPushConstants = true, .readsAttributes = true, .feedsRasterizer = true},
    {.isSupported = true,
     .draws = true,
     .hasQuads = true,
     .discards = true,
     .writesResources = true,
     .readsVaryings = true,
     .writesRenderTargets = true},
}};
static_assert(abilities.size() == static_cast<size_t>(Stage::Fragment) + 1);

constexpr uint8_t vertexIn = 1, vertexOut = 2, fragmentIn = 4, fragmentOut = 8;
constexpr uint32_t maxRenderTargets = 8, maxDistances = 8;

struct BuiltInTraits {
  std::string_view name;
  uint8_t ports;       ///< a bit for each `Port`
  uint32_t floats = 0; ///< its lanes; 0 if it is one integer
};

constexpr std::array<BuiltInTraits, 19> builtIns = {{
    {"", vertexIn | vertexOut | fragmentIn | fragmentOut},
    {"position", vertexOut | fragmentIn, 4},
    {"vertex_index", vertexIn},
    {"instance_index", vertexIn},
    {"base_vertex", vertexIn},
    {"base_instance", vertexIn},
    {"draw_index", vertexIn},
    {"view_index", vertexIn | fragmentIn},
    {"point_size", vertexOut, 1},
    {"clip_distance", vertexOut, 1},
    {"cull_distance", vertexOut, 1},
    {"layer", vertexOut | fragmentIn},
    {"viewport_index", vertexOut | fragmentIn},
    {"front_facing", fragmentIn},
    {"point_coord", fragmentIn, 2},
    {"primitive_index", fragmentIn},
    {"sample_index", fragmentIn},
    {"sample_mask", fragmentIn | fragmentOut},
    {"depth", fragmentOut, 1},
}};
static_assert(builtIns.size() == static_cast<size_t>(StageBuiltIn::Depth) + 1);

const BuiltInTraits &traitsOf(StageBuiltIn builtIn) { return builtIns.at(static_cast<size_t>(builtIn)); }

std::string_view describe(Port port) {
  constexpr std::array names = {"input of a vertex stage", "output of a vertex stage", "input of a fragment stage",
                                "output of a fragment stage"};
  return names.at(static_cast<size_t>(port));
}

std::string objectionToBuiltIn(const StageVariable &variable, Port port) {
  const BuiltInTraits &traits = traitsOf(variable.builtIn);
  const auto unless = [&](bool holds, std::string_view demand) {
    return holds ? "" : concat("is the built-in ", traits.name, ", which ", demand);
  };
  if (!existsAt(variable.builtIn, port)) return unless(false, concat("is no ", describe(port)));
  const bool hasFloats = !holdsIntegers(variable) && variable.lanes == traits.floats;
  if (isDistance(variable.builtIn))
    return unless(hasFloats && variable.count >= 1 && variable.count <= maxDistances,
                  concat("must be 1 to ", maxDistances, " floats"));
  if (!traits.floats)
    return unless(holdsIntegers(variable) && variable.lanes == 1 && variable.count == 1, "must be one integer");
  return unless(hasFloats && variable.count == 1,
                traits.floats == 1 ? "must be one float" : concat("must be ", traits.floats, " floats"));
}

/// Completes a sentence about the variable, or is empty.
std::string objectionTo(const StageVariable &variable, Port port) {
  if (variable.isInvariant && variable.builtIn != StageBuiltIn::Position)
    return "is no position, so it cannot be invariant";
  if (variable.blendSource && (variable.blendSource > 1 || port != Port::FragmentOutput || variable.location != 0))
    return "has a blend source, but only render target 0 has a second one, numbered 1";
  if (isBuiltIn(variable)) return objectionToBuiltIn(variable, port);
  if (variable.lanes < 1 || variable.lanes > 4 || variable.count != 1) return "must be 1 to 4 numbers";
  if (isVarying(variable, port) && holdsIntegers(variable) &&
      variable.interpolation != StageVariable::Interpolation::Flat)
    return "holds integers, so it must be flat";
  const uint32_t limit = port == Port::FragmentOutput ? maxRenderTargets : maxLocations;
  if (variable.location.value_or(limit) < limit) return {};
  return concat("needs a location beyond the ", limit, " that devices have");
}

std::optional<StageFault> findFault(std::span<const StageVariable> variables, Port port) {
  std::set<std::tuple<StageBuiltIn, uint32_t, uint32_t>> taken;
  for (const StageVariable &variable : variables) {
    std::string objection = objectionTo(variable, port);
    const uint32_t location = isBuiltIn(variable) ? 0 : variable.location.value_or(0);
    if (objection.empty() && !taken.emplace(variable.builtIn, location, variable.blendSource).second)
      objection = isBuiltIn(variable) ? concat("repeats the built-in ", nameOf(variable.builtIn))
                                      : concat("repeats location ", location);
    if (!objection.empty()) return StageFault{variable.position, concat('\'', variable.name, "' ", objection)};
  }
  return std::nullopt;
}

} // namespace

const StageAbilities &abilitiesOf(Stage stage) {
  static constexpr StageAbilities none;
  const auto row = static_cast<size_t>(stage);
  return row < abilities.size() ? abilities[row] : none;
}

std::string_view nameOf(StageBuiltIn builtIn) { return traitsOf(builtIn).name; }

std::optional<StageBuiltIn> builtInNamed(std::string_view name) {
  for (size_t index = 1; index < builtIns.size(); ++index)
    if (builtIns[index].name == name) return static_cast<StageBuiltIn>(index);
  return std::nullopt;
}

std::string_view nameOf(StageVariable::Number number) {
  constexpr std::array names = {"float", "sint", "uint"};
  return names.at(static_cast<size_t>(number));
}

std::string_view nameOf(StageVariable::Interpolation interpolation) {
  constexpr std::array names = {"perspective", "linear", "flat"};
  return names.at(static_cast<size_t>(interpolation));
}

std::string_view nameOf(StageVariable::Sampling sampling) {
  constexpr std::array names = {"center", "centroid", "sample"};
  return names.at(static_cast<size_t>(sampling));
}

bool existsAt(StageBuiltIn builtIn, Port port) { return (traitsOf(builtIn).ports >> static_cast<unsigned>(port)) & 1; }

std::optional<StageFault> findStageFault(Stage stage, std::span<const StageVariable> inputs,
                                         std::span<const StageVariable> outputs) {
  if (std::optional<StageFault> fault = findFault(inputs, inputPortOf(stage))) return fault;
  if (std::optional<StageFault> fault = findFault(outputs, outputPortOf(stage))) return fault;
  if (abilitiesOf(stage).feedsRasterizer &&
      std::ranges::count(outputs, StageBuiltIn::Position, &StageVariable::builtIn) == 0)
    return StageFault{{}, "a vertex stage must give a position"};
  return std::nullopt;
}

} // namespace unpoint
