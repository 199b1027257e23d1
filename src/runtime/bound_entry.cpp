#include "runtime/bound_entry.h"

#include "abi/error.h"
#include "abi/parameters.h"
#include "abi/textures.h"
#include "runtime/texture_arguments.h"

namespace unpoint::runtime {
namespace {

std::vector<ArgumentFacts> factsOf(const EntryPoint &entry, const Launch &launch) {
  if (launch.arguments.size() != entry.arguments.size())
    misuse("'", entry.name, "' takes ", entry.arguments.size(), " arguments, not ", launch.arguments.size());
  std::vector<ArgumentFacts> facts(entry.arguments.size());
  for (size_t index = 0; index < facts.size(); ++index) {
    const Argument &argument = entry.arguments[index];
    const Bytes &bytes = launch.arguments[ownerOfBuffer(entry, index)];
    if (bytes.size() > maxBufferBytes) fail("'", argument.name, "' is too large: a buffer must be below 2 GiB");
    facts[index] = {.value = bytes, .boundBytes = static_cast<uint32_t>(bytes.size())};
    if (argument.kind() == Argument::Kind::Texture) facts[index].layout = layoutOf(entry, launch, index);
    if (takesSamplerState(entry, index)) facts[index].sampler = stateOf(entry, launch, index);
  }
  return facts;
}

void bindArguments(const EntryPoint &entry, Launch &launch, Job &job) {
  for (size_t index = 0; index < entry.arguments.size(); ++index) {
    const Argument &argument = entry.arguments[index];
    const Placement &placement = entry.placements[index];
    if (argument.kind() != Argument::Kind::Buffer || !placement.binding) continue;
    BoundBuffer &bound = job.buffers[*placement.binding];
    bound.content = &launch.arguments[ownerOfBuffer(entry, index)];
    bound.uniform = argument.isUniform();
    bound.written |= placement.buffer().access == Access::ReadWrite;
  }
}

} // namespace

BoundEntry::BoundEntry(std::string_view spirv, const EntryPoint &entry, Launch &launch, const DeviceInfo &device,
                       Job &job)
    : entry(entry) {
  checkDevice(entry, device);
  const std::vector<ArgumentFacts> facts = factsOf(entry, launch);
  job.shaders.emplace_back(spirv, entry.symbol, entry.stage);
  bindArguments(entry, launch, job);
  bindTexturesAndSamplers(entry, launch, job);
  if (const auto &block = entry.parameters) {
    parameters = packParameters(entry, facts, {});
    if (block->kind == ParameterBlock::Kind::PushConstant)
      job.pushConstants = parameters;
    else
      job.buffers[block->binding] = {.content = &parameters, .uniform = block->kind == ParameterBlock::Kind::Uniform};
  }
  for (const InternalBuffer &buffer : entry.internal) {
    Bytes &bytes = internal[buffer.role] = buffer.init;
    bytes.resize(buffer.size);
    job.buffers[buffer.binding] = {.content = &bytes, .written = buffer.access == Access::ReadWrite};
  }
}

void BoundEntry::report(Outcome &outcome) const {
  for (const auto &[role, bytes] : internal) {
    if (role == InternalBuffer::Role::Print) outcome.printed = decodePrints(entry, bytes);
    if (role == InternalBuffer::Role::Status) outcome.trap = trapIn(entry, bytes, {});
  }
}

} // namespace unpoint::runtime
