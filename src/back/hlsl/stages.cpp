#include "back/hlsl/stages.h"

#include "core/stages.h"

#include <algorithm>

namespace unpoint::back::hlsl {
namespace {

using namespace text;
using enum StageBuiltIn;

constexpr uint32_t mostDistances = 4;

constexpr BuiltInSpelling builtInSpellings[] = {
    {Position, "SV_Position", "SV_Position"},
    {VertexIndex, "SV_VertexID"},
    {InstanceIndex, "SV_InstanceID"},
    {ClipDistance, "", "SV_ClipDistance"},
    {CullDistance, "", "SV_CullDistance"},
    {Layer, "SV_RenderTargetArrayIndex", "SV_RenderTargetArrayIndex"},
    {ViewportIndex, "SV_ViewportArrayIndex", "SV_ViewportArrayIndex"},
    {FrontFacing, "SV_IsFrontFace"},
    {PrimitiveIndex, "SV_PrimitiveID"},
    {SampleIndex, "SV_SampleIndex"},
    {SampleMask, "SV_Coverage", "SV_Coverage"},
    {Depth, "", "SV_Depth"},
};

/// Each element of an array takes a register, and Direct3D has two for distances. Slang knows only arrays.
std::string declareDistances(uint32_t count, const std::string &name) {
  return count <= 2 ? concat("float ", name, '[', count, ']') : concat("float", count, ' ', name);
}

class HlslStage final : public StageText {
public:
  using StageText::StageText;

  std::string head(const std::vector<std::string> & /*resources*/) override {
    std::vector<std::string> declared = parameters();
    const auto position = std::ranges::find(entry.inputs, Position, &StageVariable::builtIn);
    if (position != entry.inputs.end()) {
      // Direct3D gives w, and the others its reciprocal.
      std::string &pixel = inputs[position - entry.inputs.begin()];
      pixel = concat("float4(", pixel, ".xyz, 1.0f / ", pixel, ".w)");
    } else if (abilitiesOf(entry.stage).readsVaryings && !inputType.empty()) {
      // The varyings must lie where the vertex stage puts them: after the position.
      declared.insert(declared.begin(), "float4 unpoint_position : SV_Position");
    }
    return concat(
        entry.testsDepthEarly ? "[earlydepthstencil]\n" : "",
        Language::aligned(concat(outputType.empty() ? "void" : outputType, ' ', language.symbols[entry.function]),
                          declared));
  }

private:
  std::string declare(const StageVariable &variable, Port port, const std::string &name) override {
    if (isBuiltIn(variable)) return declareBuiltIn(variable, port, name);
    constexpr std::array interpolations = {"", "noperspective ", "nointerpolation "};
    constexpr std::array samplings = {"", "centroid ", "sample "};
    const std::string qualifiers = concat(interpolations.at(static_cast<size_t>(variable.interpolation)),
                                          samplings.at(static_cast<size_t>(variable.sampling)));
    return concat("[[vk::location(", *variable.location, variable.blendSource ? ")]] [[vk::index(1)]] " : ")]] ",
                  isVarying(variable, port) ? qualifiers : "", typeName(variable), ' ', name,
                  port == Port::FragmentOutput ? " : SV_Target" : " : TEXCOORD",
                  *variable.location + variable.blendSource);
  }

  std::string declareBuiltIn(const StageVariable &variable, Port port, const std::string &name) const {
    const std::string typed =
        isDistance(variable.builtIn) ? declareDistances(variable.count, name) : concat(typeName(variable), ' ', name);
    return concat(variable.isInvariant && !isInput(port) ? "precise " : "", typed, " : ", builtInName(variable, port));
  }

  std::string declareOutputs(const std::string &type, const std::string &name) const override {
    return concat(type, ' ', name, " = (", type, ")0");
  }
};

} // namespace

std::unique_ptr<StageText> newStage(Language &language, const Entry &entry) {
  return std::make_unique<HlslStage>(language, entry, builtInSpellings);
}

void checkStages(Job &job) {
  checkBuiltIns(job, builtInSpellings);
  for (const EntryPoint &entry : job.entries)
    for (const StageVariable &output : entry.outputs)
      if (output.count > mostDistances)
        job.diagnostics.error(output.position.line ? output.position : entry.position,
                              concat('\'', output.name, "' has ", output.count,
                                     " distances, but the hlsl target allows ", mostDistances));
}

} // namespace unpoint::back::hlsl
