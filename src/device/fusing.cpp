#include "device/fusing.h"

#include "abi/error.h"
#include "device/pipeline.h"
#include "device/queue.h"

#include <bit>
#include <spirv/unified1/GLSL.std.450.h>
#include <spirv/unified1/spirv.hpp>

namespace unpoint::device {
namespace {

/// The product is an odd integer that lies halfway between two floats, and the addend is too small for a wider float to
/// hold. So the sum is rounded up only if it is rounded once.
struct Trial {
  uint32_t width;
  std::optional<Feature> feature;
  std::array<uint64_t, 3> operands;
  uint64_t fused;
};

constexpr uint64_t bitsOf(float value) { return std::bit_cast<uint32_t>(value); }
constexpr uint64_t bitsOf(double value) { return std::bit_cast<uint64_t>(value); }

constexpr Trial trials[] = {
    {32, {}, {bitsOf(97.0F), bitsOf(172961.0F), bitsOf(0x1p-40F)}, bitsOf(0x1p24F + 2)},
    {64, Feature::F64, {bitsOf(3.0), bitsOf(3002399751580331.0), bitsOf(0x1p-70)}, bitsOf(0x1p53 + 2)},
};

/// Takes each eight bytes of a buffer for as many floats as fit, and puts the `fma` of the first three in the first.
std::vector<uint32_t> kernelFor(uint32_t width) {
  enum Id : uint8_t {
    Glsl = 1,
    Main,
    Void,
    Signature,
    Word,
    Pair,
    Array,
    Block,
    ToBlock,
    ToPair,
    Data,
    Real,
    Reals,
    Sum,
    Bits,
    Label,
    Index,
    Place = Index + 3,
    Loaded = Place + 3,
    Cast = Loaded + 3,
    Bound = Cast + 3
  };
  constexpr uint32_t version = 0x10300;
  std::vector<uint32_t> code = {spv::MagicNumber, version, 0, Bound, 0};
  const auto emit = [&](spv::Op op, auto... operands) {
    code.insert(code.end(), {static_cast<uint32_t>((sizeof...(operands) + 1) << spv::WordCountShift | op),
                             static_cast<uint32_t>(operands)...});
  };
  const auto letters = [](const char (&four)[5]) { return four[0] | four[1] << 8 | four[2] << 16 | four[3] << 24; };
  const Id lanes = width == 64 ? Real : Reals;
  emit(spv::OpCapability, spv::CapabilityShader);
  if (width == 64) emit(spv::OpCapability, spv::CapabilityFloat64);
  emit(spv::OpExtInstImport, Glsl, letters("GLSL"), letters(".std"), letters(".450"), 0);
  emit(spv::OpMemoryModel, spv::AddressingModelLogical, spv::MemoryModelGLSL450);
  emit(spv::OpEntryPoint, spv::ExecutionModelGLCompute, Main, letters("main"), 0);
  emit(spv::OpExecutionMode, Main, spv::ExecutionModeLocalSize, 1, 1, 1);
  emit(spv::OpDecorate, Array, spv::DecorationArrayStride, sizeof(uint64_t));
  emit(spv::OpDecorate, Block, spv::DecorationBlock);
  emit(spv::OpMemberDecorate, Block, 0, spv::DecorationOffset, 0);
  emit(spv::OpDecorate, Data, spv::DecorationDescriptorSet, 0);
  emit(spv::OpDecorate, Data, spv::DecorationBinding, 0);
  emit(spv::OpDecorate, Sum, spv::DecorationNoContraction);
  emit(spv::OpTypeVoid, Void);
  emit(spv::OpTypeFunction, Signature, Void);
  emit(spv::OpTypeInt, Word, 32, 0);
  emit(spv::OpTypeVector, Pair, Word, 2);
  emit(spv::OpTypeRuntimeArray, Array, Pair);
  emit(spv::OpTypeStruct, Block, Array);
  emit(spv::OpTypePointer, ToBlock, spv::StorageClassStorageBuffer, Block);
  emit(spv::OpTypePointer, ToPair, spv::StorageClassStorageBuffer, Pair);
  emit(spv::OpVariable, ToBlock, Data, spv::StorageClassStorageBuffer);
  emit(spv::OpTypeFloat, Real, width);
  if (lanes == Reals) emit(spv::OpTypeVector, Reals, Real, 2);
  for (int nth = 0; nth < 3; ++nth) emit(spv::OpConstant, Word, Index + nth, nth);
  emit(spv::OpFunction, Void, Main, spv::FunctionControlMaskNone, Signature);
  emit(spv::OpLabel, Label);
  for (int nth = 0; nth < 3; ++nth) {
    emit(spv::OpAccessChain, ToPair, Place + nth, Data, Index, Index + nth);
    emit(spv::OpLoad, Pair, Loaded + nth, Place + nth);
    emit(spv::OpBitcast, lanes, Cast + nth, Loaded + nth);
  }
  emit(spv::OpExtInst, lanes, Sum, Glsl, GLSLstd450Fma, Cast, Cast + 1, Cast + 2);
  emit(spv::OpBitcast, Pair, Bits, Sum);
  emit(spv::OpStore, Place, Bits);
  emit(spv::OpReturn);
  emit(spv::OpFunctionEnd);
  return code;
}

bool passes(const Trial &trial, const std::shared_ptr<Context> &context) {
  if (trial.feature && !context->adapter.info.features.has(*trial.feature)) return true;
  const std::vector<uint32_t> code = kernelFor(trial.width);
  const std::string_view spirv(reinterpret_cast<const char *>(code.data()), code.size() * sizeof(uint32_t));
  const auto pipeline = std::make_shared<Pipeline>(
      context, PipelineDescription{.shaders = {{spirv, "main", Stage::Compute}},
                                   .slots = {{Binding(), {VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, true}}},
                                   .workgroupSize = {1, 1, 1}});
  std::array<uint64_t, 3> data = trial.operands;
  const std::span bytes(reinterpret_cast<uint8_t *>(data.data()), sizeof data);
  const Operand operand{.buffer = std::make_shared<Buffer>(context, bytes.size(), bytes)};
  Queue queue(context);
  queue.dispatch({pipeline, {&operand, 1}}, {1, 1, 1});
  queue.read(operand.buffer, bytes);
  return data.front() == trial.fused;
}

} // namespace

std::shared_ptr<Context> openAndProbe(Adapter adapter) {
  auto context = std::make_shared<Context>(std::move(adapter));
  const std::string key = concat("fuses ", context->adapter.build);
  std::optional<std::string> answer = context->cache.load(key);
  if (!answer) {
    answer = std::ranges::all_of(trials, [&](const Trial &trial) { return passes(trial, context); }) ? "yes" : "no";
    context->cache.store(key, *answer);
  }
  if (answer == "yes") context->adapter.info.features.add(Feature::Fma);
  return context;
}

} // namespace unpoint::device
