#include "shader/module.h"

namespace unpoint::shader {

uint32_t bitsOf(Scalar scalar) {
  constexpr uint32_t bits[] = {1, 8, 16, 32, 64, 16, 32, 64};
  return bits[static_cast<size_t>(scalar)];
}

TypeId Module::intern(const Type &type) {
  const auto [entry, isNew] = typeIds.try_emplace(type);
  if (isNew) entry->second = typeArena.add(type);
  return entry->second;
}

} // namespace unpoint::shader
