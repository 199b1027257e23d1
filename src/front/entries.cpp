#include "front/entries.h"

#include "core/stages.h"
#include "front/locations.h"

#include <llvm/ADT/StringSet.h>

using namespace llvm;

namespace unpoint::front {
namespace {

constexpr size_t maxListed = 12;

const std::string &fullName(const Candidate &candidate) {
  return candidate.qualifiedName.empty() ? candidate.kernel.signature.name : candidate.qualifiedName;
}

void listCandidates(std::span<const Candidate> candidates, Diagnostics &diagnostics) {
  const bool anyMarked = any_of(candidates, [](const Candidate &candidate) { return candidate.marked; });
  std::string names;
  size_t count = 0;
  for (const Candidate &candidate : candidates) {
    if (candidate.returnsValue || !candidate.obstacle.empty() || candidate.marked != anyMarked) continue;
    if (++count <= maxListed) names += concat(count > 1 ? ", '" : "'", fullName(candidate), '\'');
  }
  if (count > maxListed) names += concat(" and ", count - maxListed, " more");
  diagnostics.note({}, count ? "these can be entry points: " + names
                             : "an entry point is an external function that returns nothing, and the input has none");
}

/// A full name wins over the same plain name in a namespace.
const Candidate *findEntry(std::span<const Candidate> candidates, const std::string &name, bool isMapped,
                           Diagnostics &diagnostics) {
  std::vector<const Candidate *> found;
  for (const Candidate &candidate : candidates)
    if (answersTo(candidate, name)) found.push_back(&candidate);
  const auto isInexact = [&](const Candidate *candidate) { return fullName(*candidate) != name; };
  if (!all_of(found, isInexact)) erase_if(found, isInexact);
  if (found.size() == 1) return found.front();

  if (found.empty()) {
    diagnostics.error({}, concat("no ", isMapped ? "" : "external ", "function is named '", name, '\''));
    if (!isMapped) listCandidates(candidates, diagnostics);
    return nullptr;
  }
  diagnostics.error({}, concat("the entry point '", name, "' is ambiguous"));
  for (const Candidate *candidate : found)
    diagnostics.note(candidate->kernel.signature.position,
                     concat("choose this one with --entry ", candidate->kernel.function));
  return nullptr;
}

std::string spell(const Size3 &size) { return concat(size[0], ',', size[1], ',', size[2]); }

void nameArguments(std::vector<Argument> &arguments) {
  StringSet<> taken;
  for (Argument &argument : arguments)
    if (!argument.name.empty() && !taken.insert(argument.name).second) argument.name.clear();
  for (size_t index = 0; index < arguments.size(); ++index) {
    std::string &name = arguments[index].name;
    if (!name.empty()) continue;
    name = concat("arg", index);
    while (!taken.insert(name).second) name += '_';
  }
}

/// Where one stage fixes a binding, the compiler's numbers must keep clear of it in all. See `assignBindings`.
void noteFixedBindings(std::span<Kernel> kernels, std::span<const Signature *const> stages) {
  const auto isFixed = [](const Argument &argument) { return argument.fixedBinding.has_value(); };
  if (none_of(stages, [&](const Signature *stage) { return any_of(stage->arguments, isFixed); })) return;
  for (Kernel &kernel : kernels) kernel.signature.pipelineFixesBindings = true;
}

std::string obstacleOf(const Candidate &candidate, bool isMapped) {
  if (isMapped && draws(candidate.kernel.signature.stage)) return "it is a stage, which cannot be mapped";
  if (candidate.returnsValue && !isMapped) return "it returns a value";
  if (candidate.returnsValue && !candidate.result) return "it returns an address";
  return candidate.obstacle;
}

Kernel makeKernel(const Candidate &candidate, const Options &all, Diagnostics &diagnostics) {
  const Specialization &options = all.specialization;
  Kernel kernel = candidate.kernel;
  Signature &entry = kernel.signature;
  const std::string obstacle = obstacleOf(candidate, all.source.mapsEntries);
  if (!obstacle.empty())
    diagnostics.error(entry.position, concat('\'', entry.name, "' cannot be an entry point: ", obstacle));

  entry.selector = kernel.function;
  nameArguments(entry.arguments);
  if (draws(entry.stage)) {
    entry.workgroupSize = {1, 1, 1};
    return kernel;
  }

  const std::optional<Size3> &own = candidate.workgroupSize;
  if (own && is_contained(*own, 0U))
    diagnostics.error(entry.position, concat("the workgroup size of '", entry.name, "' is not positive"));
  if (own && options.workgroupSize && *own != *options.workgroupSize)
    diagnostics.error(entry.position, concat("--workgroup-size ", spell(*options.workgroupSize), " conflicts with ",
                                             spell(*own), ", which the source gives '", entry.name, '\''));
  entry.workgroupSize = own.value_or(options.workgroupSize.value_or(entry.workgroupSize));
  constexpr uint32_t widestSubgroup = 32;
  if (entry.subgroupSize && (!isPowerOf2_32(entry.subgroupSize) || entry.subgroupSize > widestSubgroup))
    diagnostics.error(entry.position,
                      concat("the subgroup size of '", entry.name, "' is not a power of two up to ", widestSubgroup));
  return kernel;
}

/// Kernels that share a name fall back on their qualified names, and then on their symbols.
void distinguishNames(std::vector<Kernel> &kernels, const std::set<const Candidate *> &chosen) {
  StringMap<unsigned> uses;
  for (const Candidate *candidate : chosen) {
    ++uses[candidate->kernel.signature.name];
    if (fullName(*candidate) != candidate->kernel.signature.name) ++uses[fullName(*candidate)];
  }
  for (auto [kernel, candidate] : zip(kernels, chosen))
    if (uses[kernel.signature.name] > 1)
      kernel.signature.name = uses[fullName(*candidate)] > 1 ? kernel.function : fullName(*candidate);
}

} // namespace

bool answersTo(const Candidate &candidate, const std::string &name) {
  return name == candidate.kernel.signature.name || name == fullName(candidate) || name == candidate.kernel.function ||
         is_contained(candidate.spellings, name);
}

bool isChosen(const Candidate &candidate, const SourceOptions &options) {
  if (options.entries.empty()) return candidate.marked;
  return any_of(options.entries, [&](const std::string &name) { return answersTo(candidate, name); });
}

std::vector<Kernel> chooseKernels(std::span<const Candidate> candidates, const Options &options,
                                  Diagnostics &diagnostics) {
  std::set<const Candidate *> chosen; // all in one array, so in source order
  for (const std::string &name : options.source.entries)
    if (const Candidate *candidate = findEntry(candidates, name, options.source.mapsEntries, diagnostics))
      chosen.insert(candidate);
  if (options.source.entries.empty()) {
    for (const Candidate &candidate : candidates)
      if (candidate.marked) chosen.insert(&candidate);
    if (chosen.empty() && !options.source.mayLackEntries) {
      diagnostics.error({}, "no entry point: mark a function as a kernel, or name one with --entry");
      listCandidates(candidates, diagnostics);
    }
  }

  std::vector<Kernel> kernels;
  kernels.reserve(chosen.size());
  for (const Candidate *candidate : chosen) kernels.push_back(makeKernel(*candidate, options, diagnostics));
  distinguishNames(kernels, chosen);
  std::vector<const Signature *> stages;
  for (const Candidate &candidate : candidates)
    if (draws(candidate.kernel.signature.stage)) stages.push_back(&candidate.kernel.signature);
  noteFixedBindings(kernels, stages);
  assignLocations(kernels, stages, options.specialization, diagnostics);
  return kernels;
}

} // namespace unpoint::front
