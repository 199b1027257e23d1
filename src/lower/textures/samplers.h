#pragma once

#include "ir/markers.h"
#include "lower/textures/accesses.h"

#include <variant>

namespace unpoint::lower {

/// The device samples.
struct DeviceSampling {
  uint32_t sampler = 0;        ///< as in `ir::TextureOperation`
  bool dividesBySize = false;  ///< the coordinates count texels, and the sampler's do not
  std::vector<int32_t> offset; ///< empty if it is zero
  uint32_t channel = 0;        ///< of a gather
};
/// The shader reads the texels and mixes them.
struct EmulatedSampling {};
using SamplingPlan = std::variant<DeviceSampling, EmulatedSampling, ir::Unsupported>;

/// Chooses for each access whether the target can sample as it asks, and enters in the layout what that takes.
class SamplingPlanner {
public:
  /// Needs the textures' types settled.
  explicit SamplingPlanner(Context &context);

  SamplingPlan plan(const TextureAccess &access);

private:
  bool mayHaveWideFloats(uint32_t texture) const;
  bool canFilter(uint32_t texture) const;
  bool deviceHas(const SamplerState &state, const TextureAccess &access) const;
  void warnOfOffset(const TextureAccess &access);
  SamplingPlan planForCube(const TextureAccess &access, const std::optional<SamplerState> &state);
  SamplingPlan onDevice(const TextureAccess &access, std::optional<SamplerState> state, DeviceSampling sampling);
  uint32_t addConstant(const SamplerState &state);

  Context &context;
  const std::vector<Argument> &arguments;
  std::vector<Placement> &placements;
  bool hasWarnedOfOffset = false;
};

} // namespace unpoint::lower
