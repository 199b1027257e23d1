#include "cli/shadow_arguments.h"

#include "abi/textures.h"
#include "checks/floats.h"
#include "cli/failure.h"

#include <llvm/ADT/STLExtras.h>

namespace unpoint::cli {
namespace {

/// By this name or by an alias.
bool holdsSeeds(const EntryPoint &entry, size_t owner) {
  return llvm::any_of(llvm::enumerate(entry.arguments), [&](const auto &other) {
    return other.value().shadow() && other.value().shadow()->isSeed && ownerOfBuffer(entry, other.index()) == owner;
  });
}

} // namespace

void completeShadows(const EntryPoint &entry, std::span<const Assignment *const> given, Seeds seeds,
                     const Textures &textures, KernelArguments &arguments) {
  for (const auto &[index, shadow] : llvm::enumerate(entry.arguments)) {
    if (!shadow.shadow() || !entry.placements[index].binding || ownerOfBuffer(entry, index) != index) continue;
    const size_t buffer = ownerOfBuffer(entry, shadow.shadow()->argument);
    size_t size = arguments.bytes[buffer].size();
    std::optional<formats::ArrayType> type = arguments.types[buffer];
    if (const auto texture = textures.find(buffer); texture != textures.end()) {
      size = bytesInShadow(entry, buffer, texture->second.layout);
      type = formats::arrayTypeOf(texture->second.layout, entry.arguments[buffer].texture().type.dimension);
      type->number = {Field::Kind::Float};
    }
    Bytes &bytes = arguments.bytes[index];
    if (given[index] && bytes.size() < size)
      wrongUsage("'", shadow.name, "' has ", bytes.size(), " bytes, but needs the ", size, " of '",
                 entry.arguments[buffer].name, "'");
    if (!arguments.types[index] && (!given[index] || bytes.size() == size)) arguments.types[index] = type;
    if (given[index]) continue;

    bytes.resize(size);
    if (!holdsSeeds(entry, index)) continue;
    const checks::Floats floats(shadow.data(), arguments.types[index], size);
    if (size && !floats.size() && shadow.data().fields.empty())
      wrongUsage("cannot tell where '", shadow.name, "' holds floats; add --arg ", shadow.name, "=VALUE");
    for (size_t n = 0; n < floats.size(); ++n)
      floats.write(n, seeds == Seeds::Ones ? 1 : checks::randomSeed(index, n), bytes);
  }
}

} // namespace unpoint::cli
