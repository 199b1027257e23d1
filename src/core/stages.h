// What each stage may do, and facts about its inputs and outputs, which the front ends, lowering and shader IR share.
#pragma once

#include "core/operations.h"
#include "unpoint/interface.h"

#include <span>

namespace unpoint {

/// A pass asks these, and does not test which stage it has.
struct StageAbilities {
  bool isSupported = false; ///< else it has none of the others
  bool draws = false;       ///< it has inputs and outputs, and shares its pipeline's bindings with another stage

  bool hasWorkgroups = false;     ///< with their ids, memory and barriers; its invocations may wait for each other
  bool hasQuads = false;          ///< with derivatives across pixels, and helper invocations
  bool discards = false;          ///< and does so when it traps
  bool writesResources = false;   ///< buffers and textures, the shared statics and the record of traps among them
  bool ownsPushConstants = false; ///< a pipeline has one block of them
  bool isDifferentiable = false;

  bool readsAttributes = false;
  bool feedsRasterizer = false; ///< it gives a position, and varyings
  bool readsVaryings = false;
  bool writesRenderTargets = false; ///< after a depth test, which comes early unless it writes resources
};
const StageAbilities &abilitiesOf(Stage stage);

inline bool draws(Stage stage) { return abilitiesOf(stage).draws; }

/// Where a variable enters or leaves the pipeline's stages.
enum class Port : uint8_t { VertexInput, VertexOutput, FragmentInput, FragmentOutput };

inline Port inputPortOf(Stage stage) {
  return abilitiesOf(stage).readsAttributes ? Port::VertexInput : Port::FragmentInput;
}
inline Port outputPortOf(Stage stage) {
  return abilitiesOf(stage).feedsRasterizer ? Port::VertexOutput : Port::FragmentOutput;
}
inline bool isInput(Port port) { return port == Port::VertexInput || port == Port::FragmentInput; }

inline bool isBuiltIn(const StageVariable &variable) { return variable.builtIn != StageBuiltIn::None; }
inline bool holdsIntegers(const StageVariable &variable) { return variable.number != StageVariable::Number::Float; }
inline bool isVarying(const StageVariable &variable, Port port) {
  return !isBuiltIn(variable) && (port == Port::VertexOutput || port == Port::FragmentInput);
}
/// Whether it is an array even in a compiled entry point.
inline bool isDistance(StageBuiltIn builtIn) {
  return builtIn == StageBuiltIn::ClipDistance || builtIn == StageBuiltIn::CullDistance;
}
bool existsAt(StageBuiltIn builtIn, Port port);

/// No device has more attributes or varyings.
constexpr uint32_t maxLocations = 32;

struct StageFault {
  SourcePosition position; ///< of the variable, if it has one
  std::string message;
};

/// The first thing in these that no target allows. Needs each to have a location or to be a built-in.
std::optional<StageFault> findStageFault(Stage stage, std::span<const StageVariable> inputs,
                                         std::span<const StageVariable> outputs);

/// Whether it looks at the other pixels of its quad.
inline bool derives(Op op) { return infoOf(op).effect == Effect::Derives; }

} // namespace unpoint
