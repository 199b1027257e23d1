#include "back/spirv/stages.h"

#include "core/stages.h"
#include "shader/stages.h"

#include <algorithm>

namespace unpoint::back::spirv {

using namespace shader;

namespace {

using enum StageBuiltIn;
using Interpolation = StageVariable::Interpolation;
using Sampling = StageVariable::Sampling;

struct BuiltInRow {
  StageBuiltIn builtIn;
  spv::BuiltIn decoration;
  spv::Capability capability = spv::CapabilityShader;
};

constexpr BuiltInRow builtIns[] = {
    {Position, spv::BuiltInPosition},
    {VertexIndex, spv::BuiltInVertexIndex},
    {InstanceIndex, spv::BuiltInInstanceIndex},
    {BaseVertex, spv::BuiltInBaseVertex, spv::CapabilityDrawParameters},
    {BaseInstance, spv::BuiltInBaseInstance, spv::CapabilityDrawParameters},
    {DrawIndex, spv::BuiltInDrawIndex, spv::CapabilityDrawParameters},
    {ViewIndex, spv::BuiltInViewIndex, spv::CapabilityMultiView},
    {PointSize, spv::BuiltInPointSize},
    {ClipDistance, spv::BuiltInClipDistance, spv::CapabilityClipDistance},
    {CullDistance, spv::BuiltInCullDistance, spv::CapabilityCullDistance},
    {Layer, spv::BuiltInLayer, spv::CapabilityGeometry},
    {ViewportIndex, spv::BuiltInViewportIndex, spv::CapabilityMultiViewport},
    {FrontFacing, spv::BuiltInFrontFacing},
    {PointCoord, spv::BuiltInPointCoord},
    {PrimitiveIndex, spv::BuiltInPrimitiveId, spv::CapabilityGeometry},
    {SampleIndex, spv::BuiltInSampleId, spv::CapabilitySampleRateShading},
    {SampleMask, spv::BuiltInSampleMask},
    {Depth, spv::BuiltInFragDepth},
};
static_assert(std::size(builtIns) == static_cast<size_t>(Depth));

const BuiltInRow &rowOf(StageBuiltIn builtIn) { return *std::ranges::find(builtIns, builtIn, &BuiltInRow::builtIn); }

void addNeeds(StageNeeds &needs, const StageVariable &variable, Port port) {
  if (port == Port::VertexOutput && (variable.builtIn == Layer || variable.builtIn == ViewportIndex)) {
    needs.capabilities.insert(spv::CapabilityShaderViewportIndexLayerEXT);
    needs.extensions.insert("SPV_EXT_shader_viewport_index_layer");
  } else if (isBuiltIn(variable)) {
    needs.capabilities.insert(rowOf(variable.builtIn).capability);
  } else if (isVarying(variable, port) && variable.sampling == Sampling::Sample) {
    needs.capabilities.insert(spv::CapabilitySampleRateShading);
  }
}

bool controlsDerivative(const Module & /*module*/, const Instruction &instruction) {
  return instruction.op >= Op::FineDerivativeX && instruction.op <= Op::CoarseDerivativeY;
}

class StageVariableWriter {
public:
  StageVariableWriter(EntryContext &context, const StageVariable &variable, Port port)
      : assembler(context.assembler), declarations(context.declarations), variable(variable), port(port),
        storage(isInput(port) ? spv::StorageClassInput : spv::StorageClassOutput) {}

  Word declare() {
    const Word content = isArray()
                             ? assembler.intern(spv::OpTypeArray, 0, {storedType(), declarations.word(variable.count)})
                             : storedType();
    const Word id =
        assembler.define(Section::Declarations, spv::OpVariable, declarations.pointerType(storage, content), {storage});
    assembler.name(id, variable.name);
    decorate(id);
    return id;
  }

  Word read(Word id) {
    const Word stored = compute(spv::OpLoad, storedType(), {element(id, 0)});
    if (variable.builtIn == FrontFacing)
      return compute(spv::OpSelect, valueType(), {stored, declarations.word(1), declarations.word(0)});
    return isSigned() ? compute(spv::OpBitcast, valueType(), {stored}) : stored;
  }

  void write(Word id, const Words &scalars) {
    for (uint32_t index = 0; index < variable.count; ++index) {
      Word value = variable.lanes == 1 ? scalars[index] : compute(spv::OpCompositeConstruct, valueType(), scalars);
      if (isSigned()) value = compute(spv::OpBitcast, storedType(), {value});
      assembler.emit(Section::Code, spv::OpStore, {element(id, index), value});
    }
  }

private:
  bool isArray() const { return isDistance(variable.builtIn) || variable.builtIn == SampleMask; }
  /// A built-in may have either sign.
  bool isSigned() const { return variable.number == StageVariable::Number::Signed && !isBuiltIn(variable); }
  Word valueType() { return declarations.type(typeOf(variable)); }

  Word storedType() {
    if (variable.builtIn == FrontFacing) return declarations.scalarType(Scalar::Bool);
    if (!isSigned()) return valueType();
    const Word scalar = assembler.intern(spv::OpTypeInt, 0, {32, /*signedness*/ 1});
    return variable.lanes == 1 ? scalar : assembler.intern(spv::OpTypeVector, 0, {scalar, variable.lanes});
  }

  Word compute(spv::Op opcode, Word type, Words operands) {
    return assembler.define(Section::Code, opcode, type, std::move(operands));
  }

  Word element(Word id, uint32_t index) {
    if (!isArray()) return id;
    return compute(spv::OpAccessChain, declarations.pointerType(storage, storedType()), {id, declarations.word(index)});
  }

  void decorate(Word id) {
    const auto decorateIf = [&](bool holds, spv::Decoration decoration) {
      if (holds) assembler.decorate(id, decoration);
    };
    const bool entersFragment = port == Port::FragmentInput;
    if (isBuiltIn(variable)) {
      const bool isPixel = entersFragment && variable.builtIn == Position;
      assembler.decorate(id, spv::DecorationBuiltIn,
                         {isPixel ? spv::BuiltInFragCoord : rowOf(variable.builtIn).decoration});
      decorateIf(entersFragment && holdsIntegers(variable) && variable.builtIn != FrontFacing, spv::DecorationFlat);
      return decorateIf(variable.isInvariant && !entersFragment, spv::DecorationInvariant);
    }
    assembler.decorate(id, spv::DecorationLocation, {*variable.location});
    if (variable.blendSource) assembler.decorate(id, spv::DecorationIndex, {variable.blendSource});
    if (!isVarying(variable, port)) return;
    decorateIf(variable.interpolation == Interpolation::Flat, spv::DecorationFlat);
    decorateIf(variable.interpolation == Interpolation::Linear, spv::DecorationNoPerspective);
    decorateIf(variable.sampling == Sampling::Centroid, spv::DecorationCentroid);
    decorateIf(variable.sampling == Sampling::Sample, spv::DecorationSample);
  }

  Assembler &assembler;
  Declarations &declarations;
  const StageVariable &variable;
  Port port;
  spv::StorageClass storage;
};

} // namespace

StageNeeds stageNeeds(const Module &module) {
  StageNeeds needs;
  for (const Entry &entry : module.entries) {
    for (const StageVariable &input : entry.inputs) addNeeds(needs, input, inputPortOf(entry.stage));
    for (const StageVariable &output : entry.outputs) addNeeds(needs, output, outputPortOf(entry.stage));
    if (abilitiesOf(entry.stage).hasQuads && anyInstruction(module, entry, controlsDerivative))
      needs.capabilities.insert(spv::CapabilityDerivativeControl);
  }
  needs.capabilities.erase(spv::CapabilityShader);
  return needs;
}

void declareStageVariables(EntryContext &context) {
  const Entry &entry = context.entry;
  for (const StageVariable &input : entry.inputs)
    context.stageVariables.push_back(StageVariableWriter(context, input, inputPortOf(entry.stage)).declare());
  for (const StageVariable &output : entry.outputs)
    context.stageVariables.push_back(StageVariableWriter(context, output, outputPortOf(entry.stage)).declare());
  context.inputs.insert(context.stageVariables.begin(), context.stageVariables.end());
}

void writeStageModes(EntryContext &context, Word function) {
  const auto addIf = [&](bool holds, spv::ExecutionMode mode) {
    if (holds) context.assembler.emit(Section::Modes, spv::OpExecutionMode, {function, mode});
  };
  const Entry &entry = context.entry;
  addIf(entry.stage == Stage::Fragment, spv::ExecutionModeOriginUpperLeft);
  addIf(entry.testsDepthEarly, spv::ExecutionModeEarlyFragmentTests);
  addIf(std::ranges::count(entry.outputs, Depth, &StageVariable::builtIn) != 0, spv::ExecutionModeDepthReplacing);
}

Word accessStageVariable(EntryContext &context, const Instruction &instruction, const Words &operands) {
  const Entry &entry = context.entry;
  const size_t index = instruction.immediate;
  if (instruction.op == Op::Input)
    return StageVariableWriter(context, entry.inputs[index], inputPortOf(entry.stage))
        .read(context.stageVariables[index]);
  StageVariableWriter(context, entry.outputs[index], outputPortOf(entry.stage))
      .write(context.stageVariables[entry.inputs.size() + index], operands);
  return 0;
}

} // namespace unpoint::back::spirv
