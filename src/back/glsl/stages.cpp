#include "back/glsl/stages.h"

#include "back/glsl/dialect.h"

#include <algorithm>

namespace unpoint::back::glsl {
namespace {

using namespace text;
using enum StageBuiltIn;

constexpr std::string_view drawParameters = "GL_ARB_shader_draw_parameters";
constexpr std::string_view layerArray = "GL_ARB_shader_viewport_layer_array";

constexpr BuiltInSpelling inVulkan[] = {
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

/// A point is upside down, as the whole picture is. The copy is `highp`, which the built-in need not be.
constexpr std::string_view pointCoord = "unpoint_point_coord()";
constexpr std::string_view pointCoordDefinition =
    "vec2 unpoint_point_coord() { vec2 at = gl_PointCoord; return vec2(at.x, 1.0 - at.y); }";

constexpr BuiltInSpelling inOpenGl[] = {
    {Position, "gl_FragCoord", "gl_Position"},
    {VertexIndex, "gl_VertexID"},
    {InstanceIndex, "gl_InstanceID"},
    {PointSize, "", "gl_PointSize"},
    {FrontFacing, "gl_FrontFacing"},
    {PointCoord, pointCoord},
    {Depth, "", "gl_FragDepth"},
    // OpenGL ES has none from here on.
    {ClipDistance, "", "gl_ClipDistance"},
    {Layer, "gl_Layer"},
    {ViewportIndex, "gl_ViewportIndex"},
    {PrimitiveIndex, "gl_PrimitiveID"},
    {SampleIndex, "gl_SampleID"},
    {SampleMask, "gl_SampleMaskIn[0]", "gl_SampleMask[0]"},
};

/// Inputs and outputs are globals.
class GlslStage final : public StageText {
public:
  GlslStage(Language &language, const Entry &entry, const Dialect &dialect)
      : StageText(language, entry, dialect.builtIns), dialect(dialect) {}

  Lines declarations() override {
    Lines lines;
    if (entry.testsDepthEarly && dialect.hasEarlyDepthTests) lines.emplace_back("layout(early_fragment_tests) in;");
    declareAll(entry.inputs, inputPortOf(entry.stage), inputs, lines);
    declareAll(entry.outputs, outputPortOf(entry.stage), outputs, lines);
    return lines;
  }

  std::string head(const std::vector<std::string> & /*resources*/) override { return "void main()"; }

  Lines write(size_t output, const std::vector<std::string> &scalars) const override {
    Lines lines = StageText::write(output, scalars);
    if (entry.outputs[output].builtIn == SampleMask && !dialect.masksSingleSamples)
      lines.emplace_back("if ((gl_SampleMask[0] & gl_SampleMaskIn[0]) == 0) discard");
    return lines;
  }

private:
  void declareAll(const std::vector<StageVariable> &variables, Port port, Lines &names, Lines &lines) {
    for (size_t index = 0; index < variables.size(); ++index) {
      const StageVariable &variable = variables[index];
      names[index] = nameFor(variable, port);
      if (names[index] == pointCoord) language.symbols.define(pointCoordDefinition);
      if (!isBuiltIn(variable)) lines.push_back(declare(variable, port, names[index]) + ';');
      if (variable.isInvariant && !isInput(port)) lines.emplace_back("invariant gl_Position;");
    }
  }

  bool meetsByName(const StageVariable &variable, Port port) const {
    return isVarying(variable, port) && !dialect.hasVaryingLocations;
  }

  std::string nameFor(const StageVariable &variable, Port port) {
    if (isBuiltIn(variable)) return std::string(builtInName(variable, port));
    if (meetsByName(variable, port)) return concat("unpoint_varying", *variable.location);
    return language.symbols.names.claim(concat(isInput(port) ? "in_" : "out_", variable.name));
  }

  std::string declare(const StageVariable &variable, Port port, const std::string &name) override {
    constexpr std::array interpolations = {"", "noperspective ", "flat "};
    constexpr std::array samplings = {"", "centroid ", "sample "};
    const std::string qualifiers = concat(interpolations.at(static_cast<size_t>(variable.interpolation)),
                                          samplings.at(static_cast<size_t>(variable.sampling)));
    const std::string layout =
        concat("layout(location = ", *variable.location, variable.blendSource ? ", index = 1) " : ") ");
    return concat(meetsByName(variable, port) ? "" : layout, isVarying(variable, port) ? qualifiers : "",
                  isInput(port) ? "in " : "out ", typeName(variable), ' ', name);
  }

  bool isSigned(const StageVariable &variable) const override {
    return isBuiltIn(variable) ? holdsIntegers(variable) : StageText::isSigned(variable);
  }

  const Dialect &dialect;
};

} // namespace

constexpr BuiltInSpellings vulkanBuiltIns = inVulkan, openGlBuiltIns = inOpenGl;
constexpr BuiltInSpellings esBuiltIns = {inOpenGl,
                                         std::ranges::find(inOpenGl, ClipDistance, &BuiltInSpelling::builtIn)};

std::unique_ptr<StageText> newStage(Language &language, const Entry &entry) {
  return std::make_unique<GlslStage>(language, entry, dialectOf(language.job));
}

std::string stageExtensions(const Job &job) {
  std::string lines;
  for (const std::string_view name : extensionsFor(job.module, dialectOf(job).builtIns))
    lines += concat("#extension ", name, " : require\n");
  return lines;
}

} // namespace unpoint::back::glsl
