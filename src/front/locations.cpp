#include "front/locations.h"

#include "core/stages.h"

#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/StringMap.h>
#include <llvm/ADT/StringSet.h>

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
  return make_filter_range(abilitiesOf(entry.stage).feedsRasterizer ? entry.outputs : entry.inputs,
                           [](const StageVariable &variable) { return !isBuiltIn(variable); });
}

/// Stands between the parameter and the name in a link that `offerOtherName` has set.
constexpr char otherNameMark = '|';

StringRef otherNameOf(const StageVariable &input) { return StringRef(input.link).split(otherNameMark).second; }

/// Chooses between the two names of inputs, for a whole parameter at once. `written` are the vertex stages' varyings.
void settleNames(Signature &entry, const StringSet<> &written) {
  MapVector<StringRef, SmallVector<StageVariable *>> parameters;
  StringMap<unsigned> uses;
  for (StageVariable &input : entry.inputs) {
    if (!isBuiltIn(input)) ++uses[input.name];
    if (!otherNameOf(input).empty()) parameters[StringRef(input.link).split(otherNameMark).first].push_back(&input);
  }
  const auto collides = [&](const StageVariable *input) { return uses.lookup(input->name) > 1; };
  const auto isWritten = [&](const StageVariable *input) { return written.contains(input->name); };
  const auto isOtherWritten = [&](const StageVariable *input) { return written.contains(otherNameOf(*input)); };
  const auto isOtherFuller = [](const StageVariable *input) {
    return otherNameOf(*input).ends_with("." + input->name);
  };
  for (const auto &[parameter, inputs] : parameters.takeVector()) {
    const bool takesOther =
        abilitiesOf(entry.stage).readsAttributes
            ? any_of(inputs, collides)
            : all_of(inputs, isOtherWritten) && (all_of(inputs, isOtherFuller) || !all_of(inputs, isWritten));
    for (StageVariable *input : inputs) {
      if (takesOther) input->name = otherNameOf(*input).str();
      input->link.clear();
    }
  }
}

/// Settles the names in `kernels`, and returns copies of `stages` with theirs settled.
std::vector<Signature> settleAllNames(std::span<Kernel> kernels, std::span<const Signature *const> stages) {
  StringSet<> written;
  for (const Signature *stage : stages)
    if (abilitiesOf(stage->stage).feedsRasterizer)
      for (const StageVariable &varying : varyingsOf(*stage)) written.insert(linkOf(varying));
  for (Kernel &kernel : kernels) settleNames(kernel.signature, written);
  std::vector<Signature> settled;
  for (const Signature *stage : stages) settleNames(settled.emplace_back(*stage), written);
  return settled;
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

/// For each name, where the source puts varyings that have it.
using StatedLocations = StringMap<std::set<uint32_t>>;

/// What the chosen stages say of a name overrides the others.
StatedLocations statedLocations(std::span<const Kernel> kernels, std::span<const Signature> stages) {
  const auto add = [](StatedLocations &stated, const Signature &entry) {
    for (const StageVariable &varying : varyingsOf(entry))
      if (varying.location) stated[linkOf(varying)].insert(*varying.location);
  };
  StatedLocations chosen, all;
  for (const Kernel &kernel : kernels) add(chosen, kernel.signature);
  for (const Signature &stage : stages) add(all, stage);
  for (const auto &name : chosen) all[name.first()] = name.second;
  return all;
}

/// Gives each link the location that another stage states for it, or the first that is free in every stage that has it.
class Linker {
public:
  Linker(std::span<const Signature> stages, const StatedLocations &stated, const Specialization &specialization)
      : taken(stages.size()) {
    for (const Stage stage : {Stage::Vertex, Stage::Fragment})
      for (const auto [index, entry] : enumerate(stages))
        if (entry.stage == stage) survey(entry, index);
    for (const auto &[name, location] : specialization.varyingLocations)
      for (auto &[key, link] : links)
        if (key == name || link.name == name) place(link, location);
    for (auto &[key, link] : links)
      for (const uint32_t wish : stated.lookup(key))
        if (!link.location && !(locationsFrom(wish, link.count) & takenFor(link))) place(link, wish);
    for (auto &[key, link] : links)
      if (!link.location) place(link, firstFree(takenFor(link), link.count));
  }

  uint32_t locationOf(const StageVariable &varying) const { return *links.find(linkOf(varying))->second.location; }

private:
  struct Link {
    StringRef name;
    SmallVector<size_t, 2> stages;
    uint32_t count = 0;
    std::optional<uint32_t> location;
  };

  void survey(const Signature &entry, size_t stage) {
    for (const StageVariable &varying : varyingsOf(entry)) {
      if (varying.location) {
        taken[stage] |= locationsFrom(*varying.location, varying.count);
        continue;
      }
      Link &link = links[linkOf(varying)];
      link.name = varying.name;
      link.stages.push_back(stage);
      link.count = std::max(link.count, varying.count);
    }
  }

  Locations takenFor(const Link &link) const {
    Locations anywhere = 0;
    for (const size_t stage : link.stages) anywhere |= taken[stage];
    return anywhere;
  }

  void place(Link &link, uint32_t location) {
    link.location = location;
    for (const size_t stage : link.stages) taken[stage] |= locationsFrom(location, link.count);
  }

  std::vector<Locations> taken; ///< in each stage
  MapVector<StringRef, Link> links;
};

/// Whether the source means these to be one varying.
bool meet(const StageVariable &output, const StageVariable &input) {
  return output.location && input.location ? output.location == input.location : linkOf(output) == linkOf(input);
}

/// Those of the chosen fragment stages, or of all if none is chosen.
std::vector<StageVariable> fragmentVaryings(std::span<const Kernel> kernels, std::span<const Signature> stages) {
  std::vector<StageVariable> varyings;
  const auto add = [&](const Signature &entry) {
    if (abilitiesOf(entry.stage).readsVaryings) append_range(varyings, varyingsOf(entry));
  };
  for (const Kernel &kernel : kernels) add(kernel.signature);
  if (varyings.empty()) for_each(stages, add);
  return varyings;
}

/// Metal and Rust say how to interpolate only in the fragment stage, but WebGPU wants both stages to agree.
void adoptInterpolation(StageVariable &output, std::span<const StageVariable> inputs) {
  std::set<std::pair<StageVariable::Interpolation, StageVariable::Sampling>> wishes;
  for (const StageVariable &input : inputs)
    if (meet(output, input) && !holdsIntegers(input)) wishes.emplace(input.interpolation, input.sampling);
  if (wishes.size() == 1) std::tie(output.interpolation, output.sampling) = *wishes.begin();
}

bool isPlacedByOption(const StageVariable &varying, const Specialization &specialization) {
  return any_of(specialization.varyingLocations,
                [&](const auto &option) { return option.first == varying.name || option.first == varying.link; });
}

void checkVaryingOptions(std::span<const Signature> stages, const Specialization &specialization,
                         Diagnostics &diagnostics) {
  for (const auto &[name, location] : specialization.varyingLocations) {
    const auto isIt = [&](const StageVariable &varying) {
      return !varying.location && (varying.name == name || varying.link == name);
    };
    if (none_of(stages, [&](const Signature &entry) { return any_of(varyingsOf(entry), isIt); }))
      diagnostics.warning({}, concat("--varying: no stage has a varying '", name, "' without a location"));
  }
}

} // namespace

void offerOtherName(StageVariable &input, std::string_view parameter, std::string_view name) {
  if (!isBuiltIn(input)) input.link = concat(parameter, otherNameMark, name);
}

void assignLocations(std::span<Kernel> kernels, std::span<const Signature *const> offered,
                     const Specialization &specialization, Diagnostics &diagnostics) {
  const std::vector<Signature> stages = settleAllNames(kernels, offered);
  checkVaryingOptions(stages, specialization, diagnostics);
  const StatedLocations stated = statedLocations(kernels, stages);
  const Linker linker(stages, stated, specialization);
  const std::vector<StageVariable> partners = fragmentVaryings(kernels, stages);
  for (Kernel &kernel : kernels) {
    Signature &entry = kernel.signature;
    if (!draws(entry.stage)) continue;
    numberInOrder(abilitiesOf(entry.stage).readsAttributes ? entry.inputs : entry.outputs);
    for (StageVariable &varying : varyingsOf(entry)) {
      if (abilitiesOf(entry.stage).feedsRasterizer) adoptInterpolation(varying, partners);
      if (holdsIntegers(varying)) varying.interpolation = StageVariable::Interpolation::Flat;
      if (varying.interpolation == StageVariable::Interpolation::Flat) varying.sampling = {};
      const bool isFixed = varying.location || isPlacedByOption(varying, specialization);
      if (!varying.location) varying.location = linker.locationOf(varying);
      varying.link = isFixed ? "" : linkOf(varying).str();
      if (!isFixed && stated.lookup(varying.link).size() > 1)
        diagnostics.warning(varying.position.line ? varying.position : entry.position,
                            concat("other stages give the varying '", varying.name, "' different locations; in '",
                                   entry.name, "' it gets ", *varying.location));
    }
  }
}

void warnOfUnwrittenVaryings(std::span<const EntryPoint> entries, Diagnostics &diagnostics) {
  const auto vertexStages =
      make_filter_range(entries, [](const EntryPoint &it) { return abilitiesOf(it.stage).feedsRasterizer; });
  if (vertexStages.empty()) return;
  for (const EntryPoint &fragment : entries) {
    if (!abilitiesOf(fragment.stage).readsVaryings) continue;
    for (const StageVariable &input : varyingsOf(fragment)) {
      const auto serves = [&](const StageVariable &output) {
        return output.location == input.location && output.number == input.number && output.lanes >= input.lanes &&
               (output.link.empty() || input.link.empty() || output.link == input.link);
      };
      // Only two stated locations can join varyings of different names on purpose.
      const auto isMeant = [&](const StageVariable *output) {
        return output->link == input.link || output->name == input.name || linkOf(*output) == linkOf(input);
      };
      SmallVector<const StageVariable *> partners;
      for (const EntryPoint &vertex : vertexStages)
        for (const StageVariable &output : varyingsOf(vertex))
          if (serves(output)) partners.push_back(&output);
      if (any_of(partners, isMeant)) continue;
      diagnostics.warning(input.position.line ? input.position : fragment.position,
                          concat('\'', fragment.name, "' reads the varying '", input.name,
                                 partners.empty()
                                     ? "', which no vertex stage here writes with that type"
                                     : concat("' at location ", *input.location, ", which holds '",
                                              partners.front()->name, "'; give both one name, or both a location")));
    }
  }
}

} // namespace unpoint::front
