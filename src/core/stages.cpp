#include "unpoint/stages.h"

#include <array>

namespace unpoint {
namespace {

constexpr std::array<std::string_view, 19> builtInNames = {"",
                                                           "position",
                                                           "vertex_index",
                                                           "instance_index",
                                                           "base_vertex",
                                                           "base_instance",
                                                           "draw_index",
                                                           "view_index",
                                                           "point_size",
                                                           "clip_distance",
                                                           "cull_distance",
                                                           "layer",
                                                           "viewport_index",
                                                           "front_facing",
                                                           "point_coord",
                                                           "primitive_index",
                                                           "sample_index",
                                                           "sample_mask",
                                                           "depth"};
static_assert(builtInNames.size() == static_cast<size_t>(StageBuiltIn::Depth) + 1);

} // namespace

std::string_view nameOf(StageBuiltIn builtIn) { return builtInNames.at(static_cast<size_t>(builtIn)); }

std::optional<StageBuiltIn> builtInNamed(std::string_view name) {
  for (size_t index = 1; index < builtInNames.size(); ++index)
    if (builtInNames[index] == name) return static_cast<StageBuiltIn>(index);
  return std::nullopt;
}

std::string_view nameOf(StageVariable::Number number) {
  constexpr std::array names = {"float", "sint", "uint"};
  return names.at(static_cast<size_t>(number));
}

std::string_view nameOf(StageVariable::Interpolation interpolation) {
  constexpr std::array names = {"perspective", "linear", "flat"};
  return names.at(static_cast<size_t>(interpolation));
}

std::string_view nameOf(StageVariable::Sampling sampling) {
  constexpr std::array names = {"center", "centroid", "sample"};
  return names.at(static_cast<size_t>(sampling));
}

} // namespace unpoint
