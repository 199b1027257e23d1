#include "back/glsl/refusals.h"

#include "back/glsl/dialect.h"
#include "shader/features.h"
#include "shader/textures.h"
#include "shader/walk.h"

namespace unpoint::back::glsl {
namespace {

using namespace shader;

/// Of four channels but not of 16-bit fractions, or of one word.
bool isCommonImageFormat(TexelFormat format) {
  const bool isFraction = format.number == TexelFormat::Number::Unorm || format.number == TexelFormat::Number::Snorm;
  return format.channels == 4 ? format.bits == 8 || !isFraction : format.channels == 1 && format.bits == 32;
}

class Checker {
public:
  explicit Checker(Job &job)
      : job(job), module(job.module), entry(module.entries.front()), dialect(dialectOf(job)), target(job.target) {}

  void run() {
    text::checkBuiltIns(job, dialect.builtIns);
    if (!dialect.hasEarlyDepthTests) text::refuseEarlyDepthTests(job);
    for (const StageVariable &input : entry.inputs) checkVariable(input, inputPortOf(entry.stage));
    for (const StageVariable &output : entry.outputs) checkVariable(output, outputPortOf(entry.stage));
    for (const FunctionId id : reachableFunctions(module, entry.function)) {
      const Function &function = module.functions[id];
      forEachInstruction(function, [&](ValueId value) { checkInstruction(function.values[value]); });
    }
    for (const Feature feature : featuresUsed(module, entry).list())
      if (!target.expressibleFeatures.has(feature)) refuse({}, concat("this needs the feature ", nameOf(feature)));
  }

private:
  void checkVariable(const StageVariable &variable, Port port) {
    const auto refuseAs = [&](std::string_view what) {
      refuse(variable.position, concat('\'', variable.name, "' is ", what));
    };
    if (variable.blendSource && !dialect.hasSecondBlendSource) refuseAs("a second blend source");
    if (!isVarying(variable, port)) return;
    if (variable.interpolation == StageVariable::Interpolation::Linear && !dialect.hasLinearVaryings)
      refuseAs("a varying without perspective");
    if (variable.sampling == StageVariable::Sampling::Sample && !dialect.hasSampleVaryings)
      refuseAs("a varying taken per sample");
    if (variable.interpolation == StageVariable::Interpolation::Flat && isInput(port) && target.has(Quirk::LastVertex))
      job.diagnostics.warning(orEntry(variable.position),
                              concat('\'', variable.name,
                                     "' is flat, and OpenGL ES takes it from a primitive's last vertex rather than its "
                                     "first; if they agree, leave last_vertex out of --quirks"));
  }

  void checkInstruction(const Instruction &instruction) {
    std::string lack = instruction.variable ? lackOfAccess(instruction) : lackOfOperation(instruction.op);
    if (const std::string_view what = unlowered(instruction); !what.empty()) lack = concat("this needs ", what);
    if (lack.empty()) return;
    const auto &[file, line, column] = instruction.location;
    refuse(line ? SourcePosition{module.files[file], line, column} : SourcePosition(), lack);
  }

  /// Lowering leaves none of these, but a file of shader IR may have them.
  std::string_view unlowered(const Instruction &instruction) const {
    const Op op = instruction.op;
    if (op == Op::Fence && !target.hasFences) return "a fence";
    if (gathers(op) && !target.hasGather) return "a gather";
    if (!instruction.variable) return {};
    const Variable &variable = module.variables[instruction.variable];
    const TextureType &type = variable.texture;
    if (variable.space == Space::PushConstant && !target.hasPushConstants) return "push constants";
    const bool needsStorage =
        variable.space == Space::Storage ? variable.access != Access::Read || op == Op::ArrayLength : isWritable(type);
    if (needsStorage && !target.hasWritableResources) return "storage";
    if (variable.space != Space::Texture) return {};
    if (type.attachment && !target.hasInputAttachments) return "an input attachment";
    if (axesOf(type.dimension) == 1 && !target.hasFull1dTextures) return "a 1D texture";
    const bool isCounted = type.isMultisampled ? target.knowsSampleCount : target.knowsLevelCount;
    return op == Op::TextureLevels && !isCounted ? "a count of levels or samples" : "";
  }

  std::string lackOfOperation(Op op) const {
    if (op < Op::FineDerivativeX || op > Op::CoarseDerivativeY || dialect.hasChoiceOfDerivatives) return {};
    return concat("this is a ", op <= Op::FineDerivativeY ? "fine" : "coarse", " derivative");
  }

  std::string lackOfAccess(const Instruction &access) const {
    const Variable &variable = module.variables[access.variable];
    const auto is = [&](const auto &...what) { return concat('\'', variable.name, "' is ", what...); };
    if (variable.space != Space::Texture) return {};

    const TextureType &type = variable.texture;
    if (type.isMultisampled && !dialect.hasMultisampledTextures) return is("a multisampled texture");
    if (type.dimension == Dimension::CubeArray && !dialect.hasCubeArrays) return is("an array of cubes");
    if (type.dimension == Dimension::CubeArray && access.op == Op::SampleCompare && abilitiesOf(entry.stage).hasQuads &&
        !dialect.comparesCubeArraysAtLevel)
      return is("an array of cubes that a fragment stage compares at level 0");
    if (!isWritable(type)) return {};
    if (dialect.hasAllImageFormats) return {};
    if (!isCommonImageFormat(*type.format)) return is("a writable texture of ", nameOf(*type.format));
    if (type.use == TextureType::Use::ReadWrite && type.format->channels != 1)
      return is("a texture of ", nameOf(*type.format), " that is both read and written");
    return {};
  }

  SourcePosition orEntry(const SourcePosition &position) const {
    return position.line ? position : job.entries.front().position;
  }

  /// Each reason once.
  void refuse(const SourcePosition &position, const std::string &reason) {
    if (reported.insert(reason).second)
      job.diagnostics.error(orEntry(position), concat(reason, ", which the ", target.name, " target lacks"));
  }

  Job &job;
  const Module &module;
  const Entry &entry;
  const Dialect &dialect;
  const TargetDescription &target;
  std::set<std::string> reported;
};

} // namespace

void refuseWhatDialectLacks(Job &job) { Checker(job).run(); }

} // namespace unpoint::back::glsl
