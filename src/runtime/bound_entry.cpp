#include "runtime/bound_entry.h"

#include "runtime/error.h"
#include "runtime/texture_arguments.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/MathExtras.h>

#include <cstring>

namespace unpoint::runtime {
namespace {

void checkDevice(const EntryPoint &entry, const DeviceInfo &device) {
  for (const Feature feature : entry.features.list())
    if (feature != Feature::Fma && !device.features.has(feature))
      fail("the kernel uses the feature '", nameOf(feature), "', which ", device.name, " lacks");
  if (entry.deviceSubgroupSize && entry.deviceSubgroupSize != device.subgroupSize)
    fail("the kernel was compiled for subgroups of ", entry.deviceSubgroupSize, " lanes, which ", device.name,
         " lacks");
}

void checkArguments(const EntryPoint &entry, const Launch &launch) {
  if (launch.arguments.size() != entry.arguments.size())
    fail("'", entry.name, "' takes ", entry.arguments.size(), " arguments, not ", launch.arguments.size());
  for (const auto &[argument, bytes] : llvm::zip(entry.arguments, launch.arguments)) {
    if (argument.kind == Argument::Kind::Value && bytes.size() != argument.size)
      fail("'", argument.name, "' takes ", argument.size, " bytes, not ", bytes.size());
    if (bytes.size() > maxBufferBytes) fail("'", argument.name, "' is too large: a buffer must be below 2 GiB");
  }
}

Size3 implicitValue(const ImplicitParameter &parameter, const EntryPoint &entry, const Launch &launch, const Job &job) {
  switch (parameter.role) {
  case ImplicitParameter::Role::ByteLength:
    return {static_cast<uint32_t>(launch.arguments[ownerOfBuffer(entry, parameter.argument)].size())};
  case ImplicitParameter::Role::SamplerState:
  case ImplicitParameter::Role::ChannelOrder:
  case ImplicitParameter::Role::ChannelType:
  case ImplicitParameter::Role::TexelCount: return implicitValueOfHandle(parameter, launch);
  case ImplicitParameter::Role::NumGroups: return job.groups;
  case ImplicitParameter::Role::GridSize: return launch.threads;
  case ImplicitParameter::Role::GlobalOffset: return launch.globalOffset;
  case ImplicitParameter::Role::Dimensions: return {launch.dimensions};
  }
  return {};
}

Bytes parameterBlock(const EntryPoint &entry, const Launch &launch, const Job &job) {
  Bytes block(llvm::alignTo(entry.parameters->size, 4));
  for (const auto &[argument, bytes] : llvm::zip(entry.arguments, launch.arguments))
    if (argument.kind == Argument::Kind::Value) llvm::copy(bytes, block.begin() + argument.offset);
  for (const ImplicitParameter &parameter : entry.parameters->implicit)
    std::memcpy(&block[parameter.offset], implicitValue(parameter, entry, launch, job).data(), parameter.size);
  return block;
}

void bindArguments(const EntryPoint &entry, Launch &launch, Job &job) {
  for (const auto &[index, argument] : llvm::enumerate(entry.arguments)) {
    if (argument.kind != Argument::Kind::Buffer || !argument.binding) continue;
    BoundBuffer &bound = job.buffers[*argument.binding];
    bound.content = &launch.arguments[ownerOfBuffer(entry, index)];
    bound.uniform = argument.isUniform;
    bound.written |= argument.access == Access::ReadWrite;
  }
}

} // namespace

Shader::Shader(std::string_view spirv, std::string symbol, Stage stage)
    : code(spirv.size() / sizeof(uint32_t)), symbol(std::move(symbol)), stage(stage) {
  std::copy_n(spirv.begin(), code.size() * sizeof(uint32_t), reinterpret_cast<char *>(code.data()));
}

BoundEntry::BoundEntry(std::string_view spirv, const EntryPoint &entry, Launch &launch, const DeviceInfo &device,
                       Job &job)
    : entry(entry), launch(launch), internal(entry.internal.size()) {
  checkDevice(entry, device);
  checkArguments(entry, launch);
  job.shaders.emplace_back(spirv, entry.symbol, entry.stage);
  bindArguments(entry, launch, job);
  bindTexturesAndSamplers(entry, launch, job);
  if (const auto &block = entry.parameters) {
    parameters = parameterBlock(entry, launch, job);
    if (block->kind == ParameterBlock::Kind::PushConstant)
      job.pushConstants = parameters;
    else
      job.buffers[block->binding] = {.content = &parameters, .uniform = block->kind == ParameterBlock::Kind::Uniform};
  }
  for (const auto &[buffer, bytes] : llvm::zip(entry.internal, internal)) {
    bytes = buffer.init;
    bytes.resize(buffer.size);
    job.buffers[buffer.binding] = {.content = &bytes, .written = buffer.access == Access::ReadWrite};
  }
}

void BoundEntry::report(Outcome &outcome) const {
  for (const auto &[buffer, bytes] : llvm::zip(entry.internal, internal)) {
    if (buffer.role == InternalBuffer::Role::Print) outcome.printed = decodePrints(entry, bytes);
    if (buffer.role != InternalBuffer::Role::Status) continue;
    StatusRecord record{};
    std::memcpy(&record, bytes.data(), std::min(bytes.size(), sizeof record));
    for (size_t axis = 0; axis < 3; ++axis) record.globalId[axis] += launch.globalOffset[axis];
    outcome.trap = decodeTrap(entry, record);
  }
}

} // namespace unpoint::runtime
