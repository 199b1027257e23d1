#include "front/locations.h"

#include "core/stages.h"

#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/StringMap.h>

using namespace llvm;

namespace unpoint::front {
namespace {

/// A bit for each location. Those beyond the limit have none, since the lowering refuses them.
using Locations = uint64_t;

Locations locationsFrom(uint32_t first, uint32_t count) {
  if (first >= maxLocations) return 0;
  return maskTrailingOnes<Locations>(std::min(count, maxLocations)) << first;
}

uint32_t firstFree(Locations taken, uint32_t count) {
  uint32_t first = 0;
  while (locationsFrom(first, count) & taken) ++first;
  return first;
}

StringRef linkOf(const StageVariable &variable) { return variable.link.empty() ? variable.name : variable.link; }

auto varyingsOf(auto &entry) {
  return make_filter_range(entry.stage == Stage::Vertex ? entry.outputs : entry.inputs,
                           [](const StageVariable &variable) { return !isBuiltIn(variable); });
}

/// For attributes and render targets.
void numberInOrder(std::vector<StageVariable> &variables) {
  Locations taken = 0;
  for (StageVariable &variable : variables) {
    if (variable.blendSource && !variable.location) variable.location = 0;
    if (variable.location && !variable.blendSource) taken |= locationsFrom(*variable.location, variable.count);
  }
  for (StageVariable &variable : variables) {
    if (isBuiltIn(variable) || variable.location) continue;
    variable.location = firstFree(taken, variable.count);
    taken |= locationsFrom(*variable.location, variable.count);
  }
}

/// Gives each link the first location that is free in every stage that has it.
class Linker {
public:
  Linker(std::span<const EntryPoint *const> stages, const Options &options) : taken(stages.size()) {
    for (const Stage stage : {Stage::Vertex, Stage::Fragment})
      for (const auto [index, entry] : enumerate(stages))
        if (entry->stage == stage) survey(*entry, index);
    for (const auto &[name, location] : options.varyingLocations)
      for (auto &[key, link] : links)
        if (key == name || link.name == name) place(link, location);
    for (auto &[key, link] : links)
      if (!link.location) place(link, choose(key, link));
  }

  uint32_t locationOf(const StageVariable &varying) const { return *links.find(linkOf(varying))->second.location; }

private:
  struct Link {
    StringRef name;
    SmallVector<size_t, 2> stages;
    uint32_t count = 0;
    std::optional<uint32_t> location;
  };

  void survey(const EntryPoint &entry, size_t stage) {
    for (const StageVariable &varying : varyingsOf(entry)) {
      if (varying.location) {
        taken[stage] |= locationsFrom(*varying.location, varying.count);
        stated.try_emplace(linkOf(varying), *varying.location);
        continue;
      }
      Link &link = links[linkOf(varying)];
      link.name = varying.name;
      link.stages.push_back(stage);
      link.count = std::max(link.count, varying.count);
    }
  }

  uint32_t choose(StringRef key, const Link &link) const {
    Locations anywhere = 0;
    for (const size_t stage : link.stages) anywhere |= taken[stage];
    const auto wish = stated.find(key);
    if (wish != stated.end() && !(locationsFrom(wish->second, link.count) & anywhere)) return wish->second;
    return firstFree(anywhere, link.count);
  }

  void place(Link &link, uint32_t location) {
    link.location = location;
    for (const size_t stage : link.stages) taken[stage] |= locationsFrom(location, link.count);
  }

  std::vector<Locations> taken; ///< in each stage
  MapVector<StringRef, Link> links;
  StringMap<uint32_t> stated; ///< where the source puts a varying of that name in another stage
};

/// Whether the source means these to be one varying.
bool meet(const StageVariable &output, const StageVariable &input) {
  return output.location && input.location ? output.location == input.location : linkOf(output) == linkOf(input);
}

/// Those of the chosen fragment stages, or of all if none is chosen.
std::vector<StageVariable> fragmentVaryings(std::span<const Kernel> kernels,
                                            std::span<const EntryPoint *const> stages) {
  std::vector<StageVariable> varyings;
  const auto add = [&](const EntryPoint &entry) {
    if (entry.stage == Stage::Fragment) append_range(varyings, varyingsOf(entry));
  };
  for (const Kernel &kernel : kernels) add(kernel.interface);
  if (varyings.empty()) for_each(make_pointee_range(stages), add);
  return varyings;
}

/// Metal and Rust say how to interpolate only in the fragment stage, but WebGPU wants both stages to agree.
void adoptInterpolation(StageVariable &output, std::span<const StageVariable> inputs) {
  std::set<std::pair<StageVariable::Interpolation, StageVariable::Sampling>> wishes;
  for (const StageVariable &input : inputs)
    if (meet(output, input) && !holdsIntegers(input)) wishes.emplace(input.interpolation, input.sampling);
  if (wishes.size() == 1) std::tie(output.interpolation, output.sampling) = *wishes.begin();
}

void checkVaryingOptions(std::span<const EntryPoint *const> stages, const Options &options, Diagnostics &diagnostics) {
  for (const auto &[name, location] : options.varyingLocations) {
    const auto isIt = [&](const StageVariable &varying) {
      return !varying.location && (varying.name == name || varying.link == name);
    };
    if (none_of(stages, [&](const EntryPoint *entry) { return any_of(varyingsOf(*entry), isIt); }))
      diagnostics.warning({}, concat("--varying: no stage has a varying '", name, "' without a location"));
  }
}

} // namespace

void assignLocations(std::span<Kernel> kernels, std::span<const EntryPoint *const> stages, const Options &options,
                     Diagnostics &diagnostics) {
  checkVaryingOptions(stages, options, diagnostics);
  const Linker linker(stages, options);
  const std::vector<StageVariable> partners = fragmentVaryings(kernels, stages);
  for (Kernel &kernel : kernels) {
    EntryPoint &entry = kernel.interface;
    if (!draws(entry.stage)) continue;
    numberInOrder(entry.stage == Stage::Vertex ? entry.inputs : entry.outputs);
    for (StageVariable &varying : varyingsOf(entry)) {
      if (entry.stage == Stage::Vertex) adoptInterpolation(varying, partners);
      if (holdsIntegers(varying)) varying.interpolation = StageVariable::Interpolation::Flat;
      if (varying.interpolation == StageVariable::Interpolation::Flat) varying.sampling = {};
      varying.link = varying.location ? "" : linkOf(varying).str();
      if (!varying.location) varying.location = linker.locationOf(varying);
    }
  }
}

void warnOfUnwrittenVaryings(std::span<const EntryPoint> entries, Diagnostics &diagnostics) {
  const auto vertexStages = make_filter_range(entries, [](const EntryPoint &it) { return it.stage == Stage::Vertex; });
  if (vertexStages.empty()) return;
  for (const EntryPoint &fragment : entries) {
    if (fragment.stage != Stage::Fragment) continue;
    for (const StageVariable &input : varyingsOf(fragment)) {
      const auto serves = [&](const StageVariable &output) {
        return output.location == input.location && output.number == input.number && output.lanes >= input.lanes &&
               (output.link.empty() || input.link.empty() || output.link == input.link);
      };
      if (none_of(vertexStages, [&](const EntryPoint &vertex) { return any_of(varyingsOf(vertex), serves); }))
        diagnostics.warning(input.position.line ? input.position : fragment.position,
                            concat('\'', fragment.name, "' reads the varying '", input.name,
                                   "', which no vertex stage here writes with that type"));
    }
  }
}

} // namespace unpoint::front
