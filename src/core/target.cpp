#include "core/target.h"

namespace unpoint {
namespace {

using enum Feature;
using enum Quirk;

constexpr QuirkSet softwareFaults = {LoopExits,   UnsignedToFloat,  LevelOffsets,
                                     DeepNesting, WrappingCounters, WholeDoubles};
constexpr QuirkSet vulkanQuirks = softwareFaults | QuirkSet{SubgroupBarriers, IdleLoads, InexactDivision, Divergence};

constexpr std::array<LanguageTraits, 5> languages = {{
    {.target = Target::Spirv,
     .name = "spirv",
     .extension = ".spv",
     .expressibleFeatures = knownFeatures,
     .possibleQuirks = vulkanQuirks,
     .knowsBufferLength = true,
     .knowsGroupCount = true,
     .hasPushConstants = true,
     .hasBufferViews = true,
     .hasFences = true,
     .canForbidReordering = true,
     .extremesIgnoreNan = true,
     .numbersSubgroups = true,
     .hasSubgroupBarrier = true,
     .combinesSamplers = true,
     .hasBorderColors = true,
     .hasFull1dTextures = true,
     .hasInputAttachments = true,
     .hasPointSize = true},
    {.target = Target::Wgsl,
     .name = "wgsl",
     .extension = ".wgsl",
     .expressibleFeatures = {Fma, Subgroups, Filter32, DotProducts},
     .possibleQuirks = softwareFaults | QuirkSet{InexactDivision, Divergence, MinimumLimits},
     .mostVariableBytes = 65536, // in Dawn
     .knowsBufferLength = true,
     .knowsGroupCount = true,
     .hasLooseHalves = true,
     .hasLooseHalfArrays = true,
     .updatesAnyFormat = false,
     .provesUniformity = true},
    {.target = Target::Glsl,
     .name = "glsl",
     .extension = ".glsl",
     .expressibleFeatures = knownFeatures,
     .possibleQuirks = vulkanQuirks,
     .knowsBufferLength = true,
     .knowsGroupCount = true,
     .hasPushConstants = true,
     .hasBufferViews = true,
     .hasFences = true,
     .canForbidReordering = true,
     .numbersSubgroups = true,
     .hasSubgroupBarrier = true,
     .combinesSamplers = true,
     .hasBorderColors = true,
     .hasFull1dTextures = true,
     .hasInputAttachments = true,
     .hasPointSize = true},
    {.target = Target::Hlsl,
     .name = "hlsl",
     .extension = ".hlsl",
     .expressibleFeatures = {Int64, F64, Subgroups, Filter32, DotProducts},
     .possibleQuirks = softwareFaults | QuirkSet{InexactDivision},
     .workgroupLimits = {.size = {1024, 1024, 64}, .invocations = 1024, .bytes = 32768},
     .knowsBufferLength = true,
     .vertexIndexHasBase = false,
     .instanceIndexHasBase = false,
     .hasFences = true,
     .canForbidReordering = true,
     .hasDoubleFunctions = false,
     .hasLooseHalves = true,
     .combinesSamplers = true,
     .hasBorderColors = true,
     .hasFull1dTextures = true,
     .matchesVaryingsByOrder = true},
    {.target = Target::Msl,
     .name = "msl",
     .extension = ".metal",
     .expressibleFeatures = {Int8, Int16, Int64, Fma, Subgroups, Storage8, Storage16, Filter32, Matrices},
     .possibleQuirks = {InexactDivision},
     .knowsGroupCount = true,
     .stagesHaveOwnSlots = true,
     .hasFences = true,
     .fencesAreRecent = true,
     .hasLooseHalves = true,
     .numbersSubgroups = true,
     .lanesFollowLocalIndex = true,
     .hasSubgroupBarrier = true,
     .knowsMatrixLayout = true,
     .hasBorderColors = true,
     .hasPointSize = true,
     .assumesProgress = true},
}};

constexpr LanguageTraits openGl = {.target = Target::Glsl,
                                   .name = "GLSL 4.30",
                                   .extension = ".glsl",
                                   .expressibleFeatures = {F64, Fma, Filter32, CubeArrays},
                                   .possibleQuirks = softwareFaults | QuirkSet{InexactDivision},
                                   .stagesWithoutStorage = {Stage::Vertex},
                                   .knowsBufferLength = true,
                                   .knowsGroupCount = true,
                                   .knowsSampleCount = false,
                                   .instanceIndexHasBase = false,
                                   .hasFences = true,
                                   .canForbidReordering = true,
                                   .combinesSamplers = true,
                                   .hasBorderColors = true,
                                   .hasFull1dTextures = true,
                                   .hasPointSize = true};

constexpr LanguageTraits openGlEs = [] {
  LanguageTraits traits = openGl;
  traits.name = "GLSL ES 3.10";
  traits.expressibleFeatures = {Filter32};
  traits.possibleQuirks = traits.possibleQuirks | QuirkSet{LastVertex};
  traits.stagesWithoutStorage = {Stage::Vertex, Stage::Fragment};
  traits.knowsLevelCount = traits.canForbidReordering = false;
  traits.hasBorderColors = traits.hasFull1dTextures = traits.hasGatherOffsets = traits.hasSampleMask = false;
  return traits;
}();

constexpr LanguageTraits webGl = [] {
  LanguageTraits traits = openGlEs;
  traits.name = "GLSL ES 3.00";
  traits.mostVariableBytes = 65536; // in ANGLE
  traits.hasKernels = traits.hasWritableResources = traits.hasFences = traits.hasGather = false;
  return traits;
}();

constexpr std::array<std::pair<std::string_view, const LanguageTraits *>, 4> dialects = {{
    {"vulkan", &languages[static_cast<size_t>(Target::Glsl)]},
    {"430", &openGl},
    {"310es", &openGlEs},
    {"300es", &webGl},
}};

std::optional<Target> targetWith(std::string_view LanguageTraits::*property, std::string_view value) {
  for (const LanguageTraits &traits : languages)
    if (traits.*property == value) return traits.target;
  return std::nullopt;
}

} // namespace

const LanguageTraits &traitsOf(Target target, GlslDialect dialect) {
  return target == Target::Glsl ? *dialects.at(static_cast<size_t>(dialect)).second
                                : languages.at(static_cast<size_t>(target));
}

std::string_view nameOf(GlslDialect dialect) { return dialects.at(static_cast<size_t>(dialect)).first; }

std::optional<GlslDialect> dialectNamed(std::string_view name) {
  for (size_t index = 0; index < dialects.size(); ++index)
    if (dialects[index].first == name) return static_cast<GlslDialect>(index);
  return std::nullopt;
}

std::string_view nameOf(Target target) { return traitsOf(target).name; }
std::optional<Target> targetNamed(std::string_view name) { return targetWith(&LanguageTraits::name, name); }

std::optional<Target> targetWithExtension(std::string_view extension) {
  return targetWith(&LanguageTraits::extension, extension);
}

TargetDescription::TargetDescription(const TargetOptions &options)
    : LanguageTraits(traitsOf(options.language, options.dialect)), features(options.features & expressibleFeatures),
      quirks(options.quirks & possibleQuirks),
      subgroupSize(expressibleFeatures.has(Subgroups) ? options.subgroupSize : 0),
      convertsHalves(options.features.has(F16) && !features.has(F16)),
      usesLooseHalves(convertsHalves && hasLooseHalves),
      convertsHalvesExactly(convertsHalves && options.features.has(Subnormals)),
      isDeviceAtHand(options.isDeviceAtHand) {
  constexpr uint32_t widestLavapipe = 16;
  if (subgroupSize > widestLavapipe) quirks.remove(SubgroupBarriers);
  if (has(Reconvergence)) quirks.remove(Divergence);
  if (has(Subnormals)) features.add(Subnormals16);
}

} // namespace unpoint
