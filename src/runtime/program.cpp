#include "runtime/program.h"

#include "abi/error.h"
#include "runtime/specialization.h"

#include <algorithm>

namespace unpoint::runtime {

Program::Program(std::shared_ptr<device::Context> context, std::shared_ptr<RegionNumbers> numbers,
                 std::vector<Signature> entries, Compile compile)
    : context(std::move(context)), numbers(std::move(numbers)), signatures(std::move(entries)),
      compile(std::move(compile)) {
  std::erase_if(signatures, [](const Signature &entry) { return entry.stage != Stage::Compute; });
  for (Signature &signature : signatures) std::erase_if(signature.arguments, std::mem_fn(&Argument::isAbsent));
}

const Signature &Program::signatureOf(std::string_view name) const {
  if (const auto found = std::ranges::find(signatures, name, &Signature::name); found != signatures.end())
    return *found;
  std::string names;
  for (const Signature &signature : signatures) names += concat(names.empty() ? "; it has " : ", ", signature.name);
  misuse("the program has no kernel '", name, "'", names);
}

const Program::Variant *Program::find(const Key &key) {
  const std::shared_lock lock(listing);
  const auto found = variants.find(key);
  return found == variants.end() ? nullptr : &found->second;
}

/// Which regions need numbers shows only once it is compiled, so a wrong guess of where they start costs a second time.
Kernel Program::compileWithOwnRegions(const Key &key) {
  for (uint32_t first = numbers->startOfFreeRange();;) {
    std::vector<std::string> options = key.second;
    if (first) options.push_back(concat("--first-region=", first));
    auto [spirv, entry] = compile(*key.first, options);
    if (!entry.lastingRegions) return {context, spirv, std::move(entry)};
    std::shared_ptr<const RegionNumbers::Range> &range = ranges[entry.lastingDigest];
    if (!range) range = numbers->claim({first, entry.lastingRegions});
    rangeCount = ranges.size();
    if (range && range->first == first) return {context, spirv, std::move(entry)};
    first = range ? range->first : numbers->startOfFreeRange();
  }
}

const Program::Variant &Program::variantFor(Key key) {
  if (const Variant *known = find(key)) return *known;
  const std::scoped_lock onlyCompiler(compiling);
  if (const Variant *known = find(key)) return *known;
  Variant variant{compileWithOwnRegions(key)};
  variant.statics = variant.kernel.loaded->newStatics();
  const std::scoped_lock lock(listing);
  return variants.emplace(std::move(key), std::move(variant)).first->second;
}

const Program::Variant &Program::variantFor(const Signature &signature, std::span<const Value> values, const Grid &grid,
                                            const std::optional<Size3> &workgroupSize) {
  const auto fitted = [&](Reach reach) -> const Variant & {
    return variantFor({&signature, specialize(signature, values, grid, workgroupSize, reach, context->adapter)});
  };
  const Variant &usual = fitted(Reach::Views);
  return usual.kernel.loaded->keepsAddresses ? fitted(Reach::Allocations) : usual;
}

void Program::launch(const Variant &variant, device::Queue &queue, std::span<const Value> values, const Grid &grid,
                     Reports &reports) {
  const EntryPoint &entry = variant.kernel.loaded->entry;
  if (entry.computesWithLastingRegions && rangeCount > 1)
    fail("'", entry.name,
         "' computes with the address of a static, a constant or a function, and another kernel of the program keeps "
         "such addresses, which it would misread; use indices");
  const Surroundings around{grid, variant.statics, reports, numbers.get()};
  if (entry.statics.empty()) return variant.kernel.launch(queue, values, around);
  // Work runs in the order of its submission, so whichever queue takes a static next must find this submitted.
  const std::scoped_lock lock(usingStatics);
  statics.bringTo(entry, variant.statics, queue);
  try {
    variant.kernel.launch(queue, values, around);
  } catch (const RunError &) {
    queue.flush();
    throw;
  }
  if (variant.statics) queue.flush();
}

} // namespace unpoint::runtime
