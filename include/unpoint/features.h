#pragma once

#include "unpoint/enum_set.h"

#include <optional>
#include <string_view>

namespace unpoint {

/// Something that a device may lack.
enum class Feature : uint8_t {
  Int8,          ///< 8-bit integer arithmetic
  Int16,         ///< 16-bit integer arithmetic
  Int64,         ///< 64-bit integer arithmetic
  F16,           ///< half-precision arithmetic
  F64,           ///< double-precision arithmetic
  Fma,           ///< the device's multiply-add rounds once
  Subgroups,     ///< subgroup operations
  Storage8,      ///< 8-bit elements in storage buffers
  Storage16,     ///< 16-bit elements in storage buffers
  Filter32,      ///< linear filtering of textures of 32-bit floats
  CubeArrays,    ///< arrays of cube textures
  Specials,      ///< it can be told to keep infinities, NaNs and the signs of zeros
  RoundEven,     ///< it can be told to round to nearest, with ties to even
  Subnormals16,  ///< it can be told to keep subnormal halves
  Reconvergence, ///< it can be told to keep lanes together wherever the source does
  Atomics64,     ///< 64-bit integer atomics in storage buffers
  FloatAtomics,  ///< atomic sums of floats in storage buffers
  DotProducts,   ///< dot products of four bytes that are packed in a word
  Matrices,      ///< products of 8x8 matrices that a subgroup holds: in Vulkan, of halves with sums of floats
  Subnormals,    ///< it can be told to keep subnormal numbers of every width
  Addresses,     ///< it can reach a buffer by its device address, which the host then writes into a table
  Clock,         ///< a subgroup can read a counter of time
};

/// A fault of some drivers, or a freedom that only some take, which costs something to work round.
enum class Quirk : uint8_t {
  LoopExits,        ///< SwiftShader spoils what a loop loaded, for lanes that leave it early
  UnsignedToFloat,  ///< SwiftShader rounds a large `u32` twice on its way to `f32`
  LevelOffsets,     ///< SwiftShader misplaces a constant offset when it samples between two levels
  DeepNesting,      ///< lavapipe ignores branches more than 80 deep, and nests what follows a jump
  SubgroupBarriers, ///< lavapipe takes a subgroup's barrier for the workgroup's
  WrappingCounters, ///< Mesa miscounts a loop that ends when its counter wraps round, or is a float
  WholeDoubles,     ///< lavapipe rounds a double to the wrong whole number, or loses the sign of its zero
  IdleLoads,        ///< lavapipe follows an address that all lanes share even when none of them is active
  InexactDivision,  ///< quotients and square roots may be a few steps from the nearest number
  Divergence,       ///< lanes that have parted need not rejoin, as Vulkan allows
  MinimumLimits,    ///< WebKit allows no more than WGSL promises
  LastVertex,       ///< OpenGL ES takes a flat varying from the last vertex of a primitive
};

using FeatureSet = EnumSet<Feature>;
using QuirkSet = EnumSet<Quirk>;
constexpr FeatureSet knownFeatures = FeatureSet::upTo(Feature::Clock);
/// `--features all`. Many devices that have all these lack the next four, and addresses need the host.
constexpr FeatureSet usualFeatures = FeatureSet::upTo(Feature::Atomics64);
constexpr QuirkSet knownQuirks = QuirkSet::upTo(Quirk::LastVertex);

std::string_view nameOf(Feature feature);
std::string_view nameOf(Quirk quirk);

} // namespace unpoint
