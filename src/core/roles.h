// What the host writes into the parameter block besides the kernel's values.
#pragma once

#include "unpoint/interface.h"

#include <algorithm>

namespace unpoint {

struct RoleTraits {
  std::string_view name; ///< in the reflection
  std::string_view hint; ///< for its name in the shader, after the argument's
  uint32_t size;
  bool isOfArgument;
};

inline const RoleTraits &traitsOf(ImplicitParameter::Role role) {
  static constexpr std::array<RoleTraits, 13> roles = {{
      {"byte_length", "_bytes", 4, true},
      {"num_groups", "group_count", 12, false},
      {"grid_size", "grid_size", 12, false},
      {"global_offset", "global_offset", 12, false},
      {"sampler_state", "_state", sizeof(SamplerWords), true},
      {"channel_order", "_channel_order", 4, true},
      {"channel_type", "_channel_type", 4, true},
      {"texel_count", "_texels", 4, true},
      {"dimensions", "dimensions", 4, false},
      {"byte_offset", "_offset", 4, true},
      {"index_bases", "index_bases", 8, false},
      {"large_byte_length", "_bytes", 8, true},
      {"level_count", "_levels", 4, true},
  }};
  return roles.at(static_cast<size_t>(role));
}

/// Where the padding of the parameter block starts.
inline uint32_t usedParameterBytes(const Signature &signature, const Layout &layout) {
  uint32_t end = 0;
  for (size_t index = 0; index < layout.placements.size(); ++index)
    if (const auto *value = std::get_if<ValuePlacement>(&layout.placements[index].form))
      end = std::max(end, value->offset + signature.arguments[index].data().size());
  if (layout.parameters)
    for (const ImplicitParameter &other : layout.parameters->implicit) end = std::max(end, other.offset + other.size);
  return end;
}

} // namespace unpoint
