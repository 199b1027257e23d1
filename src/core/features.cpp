#include "unpoint/features.h"

#include <array>

namespace unpoint {
namespace {

constexpr std::array<std::string_view, 11> names = {
    "int8", "int16", "int64", "f16", "f64", "fma", "subgroups", "storage8", "storage16", "filter32", "cube_arrays"};

} // namespace

std::string_view nameOf(Feature feature) { return names.at(static_cast<size_t>(feature)); }

std::optional<Feature> featureNamed(std::string_view name) {
  for (const Feature feature : FeatureSet::all().list())
    if (nameOf(feature) == name) return feature;
  return std::nullopt;
}

FeatureSet FeatureSet::all() {
  FeatureSet set;
  set.bits = (1U << names.size()) - 1;
  return set;
}

std::vector<Feature> FeatureSet::list() const {
  std::vector<Feature> features;
  for (size_t index = 0; index < names.size(); ++index)
    if (has(static_cast<Feature>(index))) features.push_back(static_cast<Feature>(index));
  return features;
}

} // namespace unpoint
