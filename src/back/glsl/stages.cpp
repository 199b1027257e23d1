#include "back/glsl/stages.h"

namespace unpoint::back::glsl {
namespace {

using namespace text;
using enum StageBuiltIn;

constexpr std::string_view drawParameters = "GL_ARB_shader_draw_parameters";
constexpr std::string_view layerArray = "GL_ARB_shader_viewport_layer_array";

constexpr BuiltInSpelling builtInSpellings[] = {
    {Position, "gl_FragCoord", "gl_Position"},
    {VertexIndex, "gl_VertexIndex"},
    {InstanceIndex, "gl_InstanceIndex"},
    {BaseVertex, "gl_BaseVertexARB", "", drawParameters},
    {BaseInstance, "gl_BaseInstanceARB", "", drawParameters},
    {DrawIndex, "gl_DrawIDARB", "", drawParameters},
    {ViewIndex, "gl_ViewIndex", "", "GL_EXT_multiview"},
    {PointSize, "", "gl_PointSize"},
    {ClipDistance, "", "gl_ClipDistance"},
    {CullDistance, "", "gl_CullDistance"},
    {Layer, "gl_Layer", "gl_Layer", layerArray},
    {ViewportIndex, "gl_ViewportIndex", "gl_ViewportIndex", layerArray},
    {FrontFacing, "gl_FrontFacing"},
    {PointCoord, "gl_PointCoord"},
    {PrimitiveIndex, "gl_PrimitiveID"},
    {SampleIndex, "gl_SampleID"},
    {SampleMask, "gl_SampleMaskIn[0]", "gl_SampleMask[0]"},
    {Depth, "", "gl_FragDepth"},
};

/// Inputs and outputs are globals.
class GlslStage final : public StageText {
public:
  using StageText::StageText;

  Lines declarations() override {
    Lines lines;
    if (entry.testsDepthEarly) lines.emplace_back("layout(early_fragment_tests) in;");
    declareAll(entry.inputs, inputPortOf(entry.stage), inputs, lines);
    declareAll(entry.outputs, outputPortOf(entry.stage), outputs, lines);
    return lines;
  }

  std::string head(const std::vector<std::string> & /*resources*/) override { return "void main()"; }

private:
  void declareAll(const std::vector<StageVariable> &variables, Port port, Lines &names, Lines &lines) {
    for (size_t index = 0; index < variables.size(); ++index) {
      const StageVariable &variable = variables[index];
      const std::string hint = concat(isInput(port) ? "in_" : "out_", variable.name);
      names[index] =
          isBuiltIn(variable) ? std::string(builtInName(variable, port)) : language.symbols.names.claim(hint);
      if (!isBuiltIn(variable)) lines.push_back(declare(variable, port, names[index]) + ';');
      if (variable.isInvariant && !isInput(port)) lines.emplace_back("invariant gl_Position;");
    }
  }

  std::string declare(const StageVariable &variable, Port port, const std::string &name) override {
    constexpr std::array interpolations = {"", "noperspective ", "flat "};
    constexpr std::array samplings = {"", "centroid ", "sample "};
    const std::string qualifiers = concat(interpolations.at(static_cast<size_t>(variable.interpolation)),
                                          samplings.at(static_cast<size_t>(variable.sampling)));
    return concat("layout(location = ", *variable.location, variable.blendSource ? ", index = 1) " : ") ",
                  isVarying(variable, port) ? qualifiers : "", isInput(port) ? "in " : "out ", typeName(variable), ' ',
                  name);
  }

  bool isSigned(const StageVariable &variable) const override {
    return isBuiltIn(variable) ? holdsIntegers(variable) : StageText::isSigned(variable);
  }
};

} // namespace

std::unique_ptr<StageText> newStage(Language &language, const Entry &entry) {
  return std::make_unique<GlslStage>(language, entry, builtInSpellings);
}

std::string stageExtensions(const Module &module) {
  std::string lines;
  for (const std::string_view name : extensionsFor(module, builtInSpellings))
    lines += concat("#extension ", name, " : require\n");
  return lines;
}

} // namespace unpoint::back::glsl
