// Where the code will run. A pass asks this description a question, and never asks for the target's name.
#pragma once

#include "unpoint/options.h"
#include "unpoint/signature.h"

namespace unpoint {

/// The most that a workgroup can have on any device. Zero where each device decides.
struct WorkgroupLimits {
  Size3 size{};
  uint32_t invocations = 0;
  uint32_t bytes = 0;
};

/// What holds for every device that takes a language, or a dialect of one.
struct LanguageTraits {
  Target target;
  std::string_view name;
  std::string_view extension;
  FeatureSet expressibleFeatures;
  QuirkSet possibleQuirks; ///< of the drivers that it can reach, if only through a translator
  WorkgroupLimits workgroupLimits;
  uint32_t mostVariableBytes = UINT32_MAX; ///< of one that is private or local

  bool hasKernels = true;
  bool hasWritableResources = true; ///< buffers and textures
  /// Where a device need not have storage buffers or storage textures. Those that are only read are sampled textures
  /// there, and the host passes a buffer's length.
  EnumSet<Stage> stagesWithoutStorage;

  bool knowsBufferLength = false;   ///< else the host passes it
  bool knowsGroupCount = false;     ///< else the host passes it
  bool knowsLevelCount = true;      ///< of a texture; else the host passes it
  bool knowsSampleCount = true;     ///< likewise
  bool vertexIndexHasBase = true;   ///< else the host passes the base
  bool instanceIndexHasBase = true; ///< likewise
  bool hasPushConstants = false;
  bool hasBufferViews = false;     ///< one buffer may be declared with several types
  bool stagesHaveOwnSlots = false; ///< a vertex and a fragment stage may give one binding to different resources
  bool hasFences = false;          ///< else only relaxed atomics are possible
  bool fencesAreRecent = false;    ///< they need a newer version of the language than all else does

  bool canForbidReordering = false; ///< of float arithmetic, whatever flags its compiler gets
  bool extremesIgnoreNan = false;   ///< its own minimum and maximum pass over a NaN
  bool hasDoubleFunctions = true;   ///< square roots and whole numbers of doubles, if it has doubles
  bool hasLooseHalves = false;      ///< a type for halves, which cannot be trusted to keep their bits
  bool hasLooseHalfArrays = false;  ///< of that type, laid out alike however its compiler is run

  bool numbersSubgroups = false; ///< and counts them
  bool lanesFollowLocalIndex = false;
  bool hasSubgroupBarrier = false; ///< else the whole workgroup meets
  bool knowsMatrixLayout = false;  ///< which lane holds which element; else only memory gives them an order

  bool combinesSamplers = false; ///< a texture and a sampler may share one binding
  bool hasBorderColors = false;
  bool hasFull1dTextures = false; ///< with levels, offsets and layers
  bool hasGather = true;
  bool hasGatherOffsets = true; ///< in the range of other offsets
  bool updatesAnyFormat = true; ///< else a texture that is both read and written has one channel of 32 bits
  bool hasInputAttachments = false;
  bool hasSampleMask = true;
  bool hasPointSize = false;
  bool matchesVaryingsByOrder = false;
  bool provesUniformity = false; ///< its compiler refuses a barrier unless it can prove that all reach it together
  bool assumesProgress = false;  ///< its compiler may delete a loop that has no effect, as C++'s may
};

const LanguageTraits &traitsOf(Target target, GlslDialect dialect = GlslDialect::Vulkan);

/// A language, and what the options say of the device.
struct TargetDescription : LanguageTraits {
  explicit TargetDescription(const TargetOptions &options);

  bool has(Feature feature) const { return features.has(feature); }
  bool has(Quirk quirk) const { return quirks.has(quirk); }

  FeatureSet features;   ///< those that may be used
  QuirkSet quirks;       ///< those that must be worked round
  uint32_t subgroupSize; ///< 0 if it is not known
  /// `f16` was asked of a language whose halves cannot be trusted to keep their bits. They stay in words, and under
  /// fast maths their conversions are the device's.
  bool convertsHalves;
  /// That language also has a type for them, which serves where their bits do not matter.
  bool usesLooseHalves;
  /// Those conversions keep every half that is a number, so strict code may use them where they do not round. No such
  /// language lets a host ask, so this takes `subnormals`, which `all` leaves out.
  bool convertsHalvesExactly;
  bool isDeviceAtHand; ///< as in `TargetOptions`
};

} // namespace unpoint
