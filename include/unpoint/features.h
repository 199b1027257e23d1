#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

namespace unpoint {

/// Something that a device may lack.
enum class Feature : uint8_t {
  Int8,       ///< 8-bit integer arithmetic
  Int16,      ///< 16-bit integer arithmetic
  Int64,      ///< 64-bit integer arithmetic
  F16,        ///< half-precision arithmetic
  F64,        ///< double-precision arithmetic
  Fma,        ///< the device's multiply-add rounds once
  Subgroups,  ///< subgroup operations
  Storage8,   ///< 8-bit elements in storage buffers
  Storage16,  ///< 16-bit elements in storage buffers
  Filter32,   ///< linear filtering of textures of 32-bit floats
  CubeArrays, ///< arrays of cube textures
};

std::string_view nameOf(Feature feature);
std::optional<Feature> featureNamed(std::string_view name);

class FeatureSet {
public:
  constexpr FeatureSet() = default;
  constexpr FeatureSet(std::initializer_list<Feature> features) {
    for (const Feature feature : features) add(feature);
  }
  static FeatureSet all();

  constexpr bool has(Feature feature) const { return (bits & bit(feature)) != 0; }
  constexpr void add(Feature feature) { bits |= bit(feature); }
  constexpr FeatureSet operator&(FeatureSet other) const {
    other.bits &= bits;
    return other;
  }
  constexpr bool operator==(const FeatureSet &) const = default;
  std::vector<Feature> list() const;

private:
  static constexpr uint32_t bit(Feature feature) { return 1U << static_cast<unsigned>(feature); }
  uint32_t bits = 0;
};

} // namespace unpoint
