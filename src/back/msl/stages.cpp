#include "back/msl/stages.h"

namespace unpoint::back::msl {
namespace {

using namespace text;
using enum StageBuiltIn;

constexpr BuiltInSpelling builtInSpellings[] = {
    {Position, "position", "position"},
    {VertexIndex, "vertex_id"},
    {InstanceIndex, "instance_id"},
    {BaseVertex, "base_vertex"},
    {BaseInstance, "base_instance"},
    {PointSize, "", "point_size"},
    {ClipDistance, "", "clip_distance"},
    {Layer, "render_target_array_index", "render_target_array_index"},
    {ViewportIndex, "viewport_array_index", "viewport_array_index"},
    {FrontFacing, "front_facing"},
    {PointCoord, "point_coord"},
    {PrimitiveIndex, "primitive_id"},
    {SampleIndex, "sample_id"},
    {SampleMask, "sample_mask", "sample_mask"},
    {Depth, "", "depth(any)"},
};

std::string interpolationOf(const StageVariable &varying) {
  using Interpolation = StageVariable::Interpolation;
  if (varying.interpolation == Interpolation::Flat) return ", flat";
  const bool isLinear = varying.interpolation == Interpolation::Linear;
  if (!isLinear && varying.sampling == StageVariable::Sampling::Center) return {};
  return concat(", ", nameOf(varying.sampling), isLinear ? "_no_perspective" : "_perspective");
}

class MslStage final : public StageText {
public:
  using StageText::StageText;

  std::string head(const std::vector<std::string> &resources) override {
    std::vector<std::string> declared = parameters();
    declared.insert(declared.end(), resources.begin(), resources.end());
    return concat(entry.testsDepthEarly ? "[[early_fragment_tests]]\n" : "",
                  Language::aligned(concat(nameOf(entry.stage), ' ', outputType.empty() ? "void" : outputType, ' ',
                                           language.symbols[entry.function]),
                                    declared));
  }

private:
  std::string attributesOf(const StageVariable &variable, Port port) const {
    if (isBuiltIn(variable))
      return concat(builtInName(variable, port), variable.isInvariant && !isInput(port) ? ", invariant" : "");
    if (port == Port::VertexInput) return concat("attribute(", *variable.location, ')');
    if (port == Port::FragmentOutput)
      return concat("color(", *variable.location, variable.blendSource ? "), index(1)" : ")");
    return concat("user(locn", *variable.location, ')', isInput(port) ? interpolationOf(variable) : "");
  }

  std::string declare(const StageVariable &variable, Port port, const std::string &name) override {
    return concat(typeName(variable), ' ', name, " [[", attributesOf(variable, port), "]]",
                  isDistance(variable.builtIn) ? concat(" [", variable.count, ']') : "");
  }

  std::string changeSign(const std::string &type, const std::string &value) const override {
    return concat("as_type<", type, ">(", value, ')');
  }

  std::string declareInputs(const std::string &type, const std::string &name) const override {
    return concat(type, ' ', name, " [[stage_in]]");
  }
};

} // namespace

std::unique_ptr<StageText> newStage(Language &language, const Entry &entry) {
  return std::make_unique<MslStage>(language, entry, builtInSpellings);
}

void checkStages(Job &job) { checkBuiltIns(job, builtInSpellings); }

} // namespace unpoint::back::msl
