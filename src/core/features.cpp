#include "unpoint/features.h"

#include <array>

namespace unpoint {

std::string_view nameOf(Feature feature) {
  constexpr std::array names = {"int8",        "int16",         "int64",        "f16",          "f64",
                                "fma",         "subgroups",     "storage8",     "storage16",    "filter32",
                                "cube_arrays", "specials",      "round_even",   "subnormals16", "reconvergence",
                                "atomics64",   "float_atomics", "dot_products", "matrices",     "subnormals",
                                "addresses",   "clock"};
  return names.at(static_cast<size_t>(feature));
}

std::string_view nameOf(Quirk quirk) {
  constexpr std::array names = {"loop_exits",        "unsigned_to_float", "level_offsets",  "deep_nesting",
                                "subgroup_barriers", "wrapping_counters", "whole_doubles",  "idle_loads",
                                "inexact_division",  "divergence",        "minimum_limits", "last_vertex"};
  return names.at(static_cast<size_t>(quirk));
}

} // namespace unpoint
