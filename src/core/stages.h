// Facts about the inputs and outputs of stages that the front ends, the lowering and the shader IR share.
#pragma once

#include "core/operations.h"
#include "unpoint/interface.h"

#include <span>

namespace unpoint {

inline bool draws(Stage stage) { return stage == Stage::Vertex || stage == Stage::Fragment; }

/// Where a variable enters or leaves the pipeline's stages.
enum class Port : uint8_t { VertexInput, VertexOutput, FragmentInput, FragmentOutput };

inline Port inputPortOf(Stage stage) { return stage == Stage::Vertex ? Port::VertexInput : Port::FragmentInput; }
inline Port outputPortOf(Stage stage) { return stage == Stage::Vertex ? Port::VertexOutput : Port::FragmentOutput; }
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
