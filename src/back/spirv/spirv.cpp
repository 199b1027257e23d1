#include "back/spirv/spirv.h"

#include "back/spirv/float_modes.h"
#include "back/spirv/functions.h"
#include "back/spirv/matrices.h"
#include "back/spirv/stages.h"
#include "back/spirv/subgroups.h"
#include "back/spirv/textures.h"
#include "core/stages.h"
#include "shader/features.h"
#include "shader/textures.h"
#include "shader/walk.h"

namespace unpoint::back::spirv {

using namespace shader;

namespace {

constexpr std::pair<Feature, spv::Capability> capabilities[] = {
    {Feature::Int8, spv::CapabilityInt8},
    {Feature::Int16, spv::CapabilityInt16},
    {Feature::Int64, spv::CapabilityInt64},
    {Feature::F16, spv::CapabilityFloat16},
    {Feature::F64, spv::CapabilityFloat64},
    {Feature::Storage8, spv::CapabilityStorageBuffer8BitAccess},
    {Feature::Storage16, spv::CapabilityStorageBuffer16BitAccess},
    {Feature::Atomics64, spv::CapabilityInt64Atomics},
    {Feature::FloatAtomics, spv::CapabilityAtomicFloat32AddEXT},
    {Feature::DotProducts, spv::CapabilityDotProduct},
    {Feature::DotProducts, spv::CapabilityDotProductInput4x8BitPacked},
    {Feature::Matrices, capabilityCooperativeMatrix},
    {Feature::Matrices, spv::CapabilityVulkanMemoryModel},
    {Feature::Matrices, spv::CapabilityVulkanMemoryModelDeviceScope},
    {Feature::Addresses, spv::CapabilityPhysicalStorageBufferAddresses},
    {Feature::Clock, spv::CapabilityShaderClockKHR},
    {Feature::Specials, spv::CapabilitySignedZeroInfNanPreserve},
    {Feature::RoundEven, spv::CapabilityRoundingModeRTE},
    {Feature::Subnormals16, spv::CapabilityDenormPreserve},
    {Feature::Subnormals, spv::CapabilityDenormPreserve},
};

constexpr std::pair<FeatureSet, std::string_view> extensions[] = {
    {{Feature::Storage8}, "SPV_KHR_8bit_storage"},
    {{Feature::Specials, Feature::RoundEven, Feature::Subnormals16, Feature::Subnormals}, "SPV_KHR_float_controls"},
    {{Feature::Reconvergence}, "SPV_KHR_maximal_reconvergence"},
    {{Feature::Addresses}, "SPV_KHR_physical_storage_buffer"},
    {{Feature::Clock}, "SPV_KHR_shader_clock"},
    {{Feature::FloatAtomics}, "SPV_EXT_shader_atomic_float_add"},
    {{Feature::DotProducts}, "SPV_KHR_integer_dot_product"},
    {{Feature::Matrices}, "SPV_KHR_cooperative_matrix"},
    {{Feature::Matrices}, "SPV_KHR_vulkan_memory_model"},
};

/// Of SPV_KHR_maximal_reconvergence, which is newer than Debian's headers.
constexpr Word maximallyReconverges = 6023;

constexpr std::array models = {spv::ExecutionModelGLCompute, spv::ExecutionModelVertex, spv::ExecutionModelFragment};

class ModuleWriter {
public:
  explicit ModuleWriter(Job &job) : job(job), module(job.module), declarations(module, assembler) {}

  std::string write() {
    SourcePosition position;
    try {
      writePreamble();
      for (size_t index = 0; index < module.entries.size(); ++index) {
        position = job.entries[index].position;
        writeEntry(module.entries[index], job.entries[index]);
      }
      return assembler.finish();
    } catch (const LimitExceeded &limit) {
      job.diagnostics.error(position, limit.message);
      return {};
    }
  }

private:
  void writePreamble() {
    FeatureSet features;
    for (const Entry &entry : module.entries) features = features | featuresUsed(module, entry);
    if (features.has(Feature::Subnormals)) features.remove(Feature::Subnormals16); // they share a capability
    assembler.emit(Section::Preamble, spv::OpCapability, {spv::CapabilityShader});
    for (const auto &[feature, capability] : capabilities)
      if (features.has(feature)) assembler.emit(Section::Preamble, spv::OpCapability, {capability});
    for (const spv::Capability capability : subgroupCapabilities(module))
      assembler.emit(Section::Preamble, spv::OpCapability, {capability});
    for (const spv::Capability capability : textureCapabilities(module))
      assembler.emit(Section::Preamble, spv::OpCapability, {capability});
    const StageNeeds stages = stageNeeds(module);
    for (const spv::Capability capability : stages.capabilities)
      assembler.emit(Section::Preamble, spv::OpCapability, {capability});
    for (const std::string_view extension : stages.extensions)
      assembler.emit(Section::Preamble, spv::OpExtension, withString({}, extension));
    for (const auto &[users, extension] : extensions)
      if ((features & users) != FeatureSet())
        assembler.emit(Section::Preamble, spv::OpExtension, withString({}, extension));
    extendedInstructions = assembler.define(Section::Preamble, spv::OpExtInstImport, 0, withString({}, "GLSL.std.450"));
    const spv::AddressingModel addressing =
        features.has(Feature::Addresses) ? spv::AddressingModelPhysicalStorageBuffer64 : spv::AddressingModelLogical;
    const spv::MemoryModel model = declarations.hasVulkanModel ? spv::MemoryModelVulkan : spv::MemoryModelGLSL450;
    assembler.emit(Section::Preamble, spv::OpMemoryModel, {addressing, model});
  }

  void writeEntry(const Entry &entry, EntryPoint &reflection) {
    const std::vector<FunctionId> functions = reachableFunctions(module, entry.function);
    const auto sharesAny = [&](Space space) {
      return std::ranges::any_of(reachableGlobals(module, entry.function), [&](VariableId id) {
        return module.variables[id].space == space && module.variables[id].coherent;
      });
    };
    EntryContext context = {.module = module,
                            .entry = entry,
                            .assembler = assembler,
                            .declarations = declarations,
                            .extendedInstructions = extendedInstructions,
                            .sourceLines = job.options.sourceLines,
                            .sharesStorage = sharesAny(Space::Storage),
                            .sharesTextures = sharesAny(Space::Texture)};
    declareStageVariables(context);
    for (const FunctionId id : functions) writeFunction(context, id);

    reflection.symbol = asLiteral(reflection.name);
    while (!symbols.insert(reflection.symbol).second) reflection.symbol += '_';
    const Word id = context.functions.at(entry.function);
    assembler.emit(Section::EntryPoints, spv::OpEntryPoint,
                   withString({models.at(static_cast<size_t>(entry.stage)), id}, reflection.symbol,
                              {context.inputs.begin(), context.inputs.end()}));
    writeModes(entry, id);
    if (!abilitiesOf(entry.stage).hasWorkgroups) return writeStageModes(context, id);
    const auto [x, y, z] = entry.workgroupSize;
    assembler.emit(Section::Modes, spv::OpExecutionMode, {id, spv::ExecutionModeLocalSize, x, y, z});
  }

  void writeModes(const Entry &entry, Word id) {
    const FeatureSet used = featuresUsed(module, entry);
    for (const auto [mode, width] : floatModesOf(used))
      assembler.emit(Section::Modes, spv::OpExecutionMode, {id, spellingOf(mode).mode, width});
    if (used.has(Feature::Reconvergence))
      assembler.emit(Section::Modes, spv::OpExecutionMode, {id, maximallyReconverges});
  }

  Job &job;
  const Module &module;
  Assembler assembler;
  Declarations declarations;
  Word extendedInstructions = 0;
  std::set<std::string> symbols;
};

} // namespace

std::string generate(Job &job) {
  std::string code;
  job.log.run("spirv", [&] { code = ModuleWriter(job).write(); });
  return code;
}

} // namespace unpoint::back::spirv
