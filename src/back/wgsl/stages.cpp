#include "back/wgsl/stages.h"

#include <algorithm>

namespace unpoint::back::wgsl {
namespace {

using namespace text;
using enum StageBuiltIn;

constexpr BuiltInSpelling builtInSpellings[] = {
    {Position, "position", "position"}, {VertexIndex, "vertex_index"},
    {InstanceIndex, "instance_index"},  {ClipDistance, "", "clip_distances", "clip_distances"},
    {FrontFacing, "front_facing"},      {PrimitiveIndex, "primitive_index", "", "primitive_index"},
    {SampleIndex, "sample_index"},      {SampleMask, "sample_mask", "sample_mask"},
    {Depth, "", "frag_depth"},
};

bool blendsTwoSources(const Entry &entry) { return std::ranges::any_of(entry.outputs, &StageVariable::blendSource); }

std::string interpolationOf(const StageVariable &varying) {
  if (varying.sampling != StageVariable::Sampling::Center &&
      varying.interpolation != StageVariable::Interpolation::Flat)
    return concat("@interpolate(", nameOf(varying.interpolation), ", ", nameOf(varying.sampling), ") ");
  if (varying.interpolation == StageVariable::Interpolation::Perspective) return {};
  return concat("@interpolate(", nameOf(varying.interpolation), ") ");
}

class WgslStage final : public StageText {
public:
  using StageText::StageText;

  std::string head(const std::vector<std::string> & /*resources*/) override {
    return concat('@', nameOf(entry.stage), '\n',
                  Language::aligned(concat("fn ", language.symbols[entry.function]), parameters()),
                  outputType.empty() ? "" : " -> ", outputType);
  }

private:
  std::string declare(const StageVariable &variable, Port port, const std::string &name) override {
    const std::string typed = concat(
        name, ": ", isDistance(variable.builtIn) ? concat("array<f32, ", variable.count, '>') : typeName(variable));
    if (isBuiltIn(variable))
      return concat("@builtin(", builtInName(variable, port), ") ", variable.isInvariant ? "@invariant " : "", typed);
    const bool isSource = port == Port::FragmentOutput && blendsTwoSources(entry);
    return concat("@location(", *variable.location, ") ",
                  isSource ? concat("@blend_src(", variable.blendSource, ") ") : "",
                  isVarying(variable, port) ? interpolationOf(variable) : "", typed);
  }

  std::string defineStruct(const std::string &name, const std::vector<std::string> &members) const override {
    return concat("struct ", name, " {\n  ", join(members, ",\n  "), ",\n}");
  }
  std::string declareInputs(const std::string &type, const std::string &name) const override {
    return concat(name, ": ", type);
  }
  std::string declareOutputs(const std::string &type, const std::string &name) const override {
    return concat("var ", name, ": ", type);
  }
};

} // namespace

std::unique_ptr<StageText> newStage(Language &language, const Entry &entry) {
  return std::make_unique<WgslStage>(language, entry, builtInSpellings);
}

Lines stageDirectives(const Module &module) {
  Lines lines;
  for (const std::string_view name : extensionsFor(module, builtInSpellings))
    lines.push_back(concat("enable ", name, ';'));
  if (std::ranges::any_of(module.entries, blendsTwoSources)) lines.emplace_back("enable dual_source_blending;");
  // Like the other languages, this leaves it to the program that a quad reaches each derivative together.
  const auto hasDerivative = [&](const Entry &entry) {
    return anyInstruction(module, entry, [](const Module &, const Instruction &it) { return derives(it.op); });
  };
  if (std::ranges::any_of(module.entries, hasDerivative)) lines.emplace_back("diagnostic(off, derivative_uniformity);");
  return lines;
}

void checkStages(Job &job) {
  checkBuiltIns(job, builtInSpellings);
  refuseEarlyDepthTests(job);
}

} // namespace unpoint::back::wgsl
