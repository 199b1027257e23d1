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

std::vector<uint32_t> Program::numbersOf(std::span<const std::string> regions) {
  const auto isNew = [&](const std::string &name) { return !regionNumbers.contains(name); };
  if (const auto count = static_cast<uint32_t>(std::ranges::count_if(regions, isNew))) {
    uint32_t next = ranges.emplace_back(numbers->claim(count))->first;
    for (const std::string &name : regions)
      if (isNew(name)) regionNumbers.emplace(name, next++);
  }
  std::vector<uint32_t> found;
  for (const std::string &name : regions) found.push_back(regionNumbers.at(name));
  return found;
}

/// Which regions need numbers shows only once it is compiled. Few kernels have any, and those are compiled again.
Kernel Program::compileWithNumbers(Key key) {
  auto &[signature, options] = key;
  auto [spirv, entry] = compile(*signature, options);
  const std::vector<uint32_t> wanted = numbersOf(entry.lastingRegions);
  uint32_t assumed = 0;
  if (std::ranges::any_of(wanted, [&](uint32_t number) { return number != assumed++; })) {
    for (const uint32_t number : wanted) options.push_back(concat("--region-number=", number));
    std::tie(spirv, entry) = compile(*signature, options);
  }
  return {context, spirv, std::move(entry)};
}

const Program::Variant &Program::variantFor(Key key) {
  if (const Variant *known = find(key)) return *known;
  const std::scoped_lock onlyCompiler(compiling);
  if (const Variant *known = find(key)) return *known;
  Variant variant{compileWithNumbers(key)};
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
  Surroundings around{grid, variant.statics, reports, numbers.get()};
  const InternalBuffer *heapWanted = variant.kernel.loaded->findInternal(InternalBuffer::Role::Heap);
  if (entry.statics.empty() && !heapWanted) return variant.kernel.launch(queue, values, around);
  // Work runs in the order of its submission, so whichever queue takes a static next must find this submitted.
  const std::scoped_lock lock(usingStatics);
  statics.bringTo(entry, variant.statics, queue, reports.warnings);
  if (heapWanted) {
    if (!heap) heap = std::make_shared<device::Buffer>(context, heapWanted->size, heapWanted->init);
    around.heap = heap;
    // The first word tells of a request that was refused, which may have been reported already.
    queue.write(device::BufferView(heap).part(0, sizeof(uint32_t)), std::array<uint8_t, sizeof(uint32_t)>());
  }
  try {
    variant.kernel.launch(queue, values, around);
  } catch (const RunError &) {
    queue.flush();
    throw;
  }
  if (variant.statics || heapWanted) queue.flush();
}

} // namespace unpoint::runtime
