#include "runtime/program.h"

#include "abi/error.h"
#include "runtime/specialization.h"

#include <algorithm>

namespace unpoint::runtime {

Program::Program(std::shared_ptr<device::Context> context, std::vector<Signature> entries, Compile compile)
    : context(std::move(context)), signatures(std::move(entries)), compile(std::move(compile)) {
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

const Program::Variant &Program::variantFor(const Signature &signature, std::span<const Value> values, const Grid &grid,
                                            const std::optional<Size3> &workgroupSize) {
  Key key(&signature, specialize(signature, values, grid, workgroupSize, context->adapter));
  if (const Variant *known = find(key)) return *known;
  const std::scoped_lock onlyCompiler(compiling);
  if (const Variant *known = find(key)) return *known;
  auto [spirv, entry] = compile(signature, key.second);
  const auto kernel = std::make_shared<const Kernel>(context, spirv, std::move(entry));
  Variant variant{kernel, kernel->newStatics()};
  const std::scoped_lock lock(listing);
  return variants.emplace(std::move(key), std::move(variant)).first->second;
}

void Program::launch(const Variant &variant, device::Queue &queue, std::span<const Value> values, const Grid &grid,
                     Reports &reports, StoredPointers &pointers) {
  const Kernel &kernel = *variant.kernel;
  if (kernel.entry.statics.empty()) return kernel.launch(queue, values, grid, variant.statics, reports, &pointers);
  // Work runs in the order of its submission, so whichever queue takes a static next must find this submitted.
  const std::scoped_lock lock(usingStatics);
  statics.bringTo(kernel.entry, variant.statics, queue, pointers);
  try {
    kernel.launch(queue, values, grid, variant.statics, reports, &pointers);
  } catch (const RunError &) {
    queue.flush();
    throw;
  }
  if (variant.statics) queue.flush();
}

} // namespace unpoint::runtime
