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
  Variant variant{kernel, staticsFor(signature, *kernel)};
  const std::scoped_lock lock(listing);
  return variants.emplace(std::move(key), std::move(variant)).first->second;
}

std::shared_ptr<device::Buffer> Program::staticsFor(const Signature &signature, const Kernel &kernel) const {
  const InternalBuffer *wanted = kernel.findInternal(InternalBuffer::Role::Statics);
  if (!wanted) return nullptr;
  for (const auto &[key, other] : variants) {
    if (key.first != &signature || !other.statics) continue;
    const InternalBuffer &held = *other.kernel->findInternal(InternalBuffer::Role::Statics);
    if (held.size != wanted->size || held.init != wanted->init)
      fail("with these arguments '", signature.name,
           "' uses other statics than in an earlier launch, so they cannot be carried on");
    return other.statics;
  }
  return kernel.newStatics();
}

} // namespace unpoint::runtime
