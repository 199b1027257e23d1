#include "abi/parameters.h"

#include "abi/alignment.h"
#include "abi/error.h"
#include "core/dispatch_limits.h"
#include "core/textures.h"

#include <algorithm>
#include <cstring>

namespace unpoint {
namespace {

Size3 valueOf(const ImplicitParameter &parameter, const EntryPoint &entry, std::span<const ArgumentFacts> arguments,
              const Grid &grid) {
  using enum ImplicitParameter::Role;
  switch (parameter.role) {
  case ByteLength:
  case LargeByteLength: {
    const uint64_t bytes = arguments[parameter.argument].boundBytes;
    return {static_cast<uint32_t>(bytes), static_cast<uint32_t>(bytes >> 32)};
  }
  case ByteOffset: return {arguments[parameter.argument].offset};
  case SamplerState: return packSampler(arguments[parameter.argument].sampler);
  case ChannelOrder: return {channelOrderOf(arguments[parameter.argument].layout.format)};
  case ChannelType: return {channelTypeOf(arguments[parameter.argument].layout.format)};
  case TexelCount: return {arguments[parameter.argument].layout.size[0]};
  case LevelCount: return {arguments[parameter.argument].layout.levels};
  case NumGroups: return groupsOf(grid, entry.workgroupSize);
  case GridSize: return grid.threads;
  case GlobalOffset: return grid.offset;
  case Dimensions: return {grid.dimensions};
  case IndexBases: return {}; // only Direct3D and OpenGL need them
  }
  return {};
}

} // namespace

Size3 groupsOf(const Grid &grid, const Size3 &workgroupSize) {
  Size3 groups;
  for (size_t axis = 0; axis < 3; ++axis) {
    groups[axis] = quotientUp(grid.threads[axis], workgroupSize[axis]);
    const uint64_t threads = uint64_t{groups[axis]} * workgroupSize[axis];
    if (threads + grid.offset[axis] > UINT32_MAX) fail("too many threads for 32-bit ids");
    if (threads > maxThreadsAlongAnAxis)
      fail("a dispatch can have at most ", maxThreadsAlongAnAxis, " threads along ", "XYZ"[axis]);
  }
  return groups;
}

Bytes packParameters(const EntryPoint &entry, std::span<const ArgumentFacts> arguments, const Grid &grid) {
  Bytes block(alignUp(entry.parameters->size, 4));
  for (size_t index = 0; index < arguments.size(); ++index) {
    const Argument &argument = entry.arguments[index];
    if (argument.kind() != Argument::Kind::Value) continue;
    const std::span<const uint8_t> bytes = arguments[index].value;
    if (bytes.size() != argument.data().size())
      misuse("'", argument.name, "' takes ", argument.data().size(), " bytes, not ", bytes.size());
    std::ranges::copy(bytes, block.begin() + entry.placements[index].value().offset);
  }
  for (const ImplicitParameter &parameter : entry.parameters->implicit)
    std::memcpy(&block[parameter.offset], valueOf(parameter, entry, arguments, grid).data(), parameter.size);
  return block;
}

void checkDevice(const EntryPoint &entry, const DeviceInfo &device) {
  for (const Feature feature : entry.features.list())
    if (feature != Feature::Fma && !device.features.has(feature))
      fail("the kernel uses the feature '", nameOf(feature), "', which ", device.name, " lacks");
  if (entry.deviceSubgroupSize && entry.deviceSubgroupSize != device.subgroupSize)
    fail("the kernel was compiled for subgroups of ", entry.deviceSubgroupSize, " lanes, which ", device.name,
         " lacks");
}

std::optional<Diagnostic> trapIn(const EntryPoint &entry, std::span<const uint8_t> status, const Size3 &globalOffset) {
  StatusRecord record{};
  std::memcpy(&record, status.data(), std::min(status.size(), sizeof record));
  for (size_t axis = 0; axis < 3; ++axis) record.globalId[axis] += globalOffset[axis];
  return decodeTrap(entry, record);
}

size_t ownerOfBuffer(const EntryPoint &entry, size_t argument) {
  // A sampler may share the binding of a texture, but not its data.
  if (entry.arguments.at(argument).kind() != Argument::Kind::Buffer) return argument;
  const std::optional<Binding> &binding = entry.placements[argument].binding;
  for (size_t earlier = 0; binding && earlier < argument; ++earlier)
    if (entry.placements[earlier].binding == binding) return earlier;
  return argument;
}

} // namespace unpoint
