#include "runtime/loaded_entry.h"

#include "abi/alignment.h"
#include "abi/error.h"
#include "abi/parameters.h"
#include "core/textures.h"

#include <algorithm>

namespace unpoint::runtime {
namespace {

using Role = InternalBuffer::Role;

std::map<Binding, device::Slot> slotsOf(const EntryPoint &entry) {
  std::map<Binding, device::Slot> slots;
  const auto add = [&](Binding binding, VkDescriptorType type, bool isWritten = false) {
    device::Slot &slot = slots.try_emplace(binding, device::Slot{type}).first->second;
    if (slot.type != type) slot.type = VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER;
    slot.isWritten |= isWritten;
  };
  for (size_t index = 0; index < entry.arguments.size(); ++index) {
    const auto &[form, binding] = entry.placements[index];
    if (!binding) continue;
    if (const auto *buffer = std::get_if<BufferPlacement>(&form))
      add(*binding,
          entry.arguments[index].isUniform() ? VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER : VK_DESCRIPTOR_TYPE_STORAGE_BUFFER,
          buffer->access == Access::ReadWrite);
    else if (const auto *texture = std::get_if<TexturePlacement>(&form))
      add(*binding, isStorage(texture->type) ? VK_DESCRIPTOR_TYPE_STORAGE_IMAGE : VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE,
          isWritable(texture->type));
    else
      add(*binding, VK_DESCRIPTOR_TYPE_SAMPLER);
  }
  for (const ConstantSampler &sampler : entry.samplers) add(sampler.binding, VK_DESCRIPTOR_TYPE_SAMPLER);
  if (const auto &block = entry.parameters; block && block->kind != ParameterBlock::Kind::PushConstant)
    add(block->binding, block->kind == ParameterBlock::Kind::Uniform ? VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER_DYNAMIC
                                                                     : VK_DESCRIPTOR_TYPE_STORAGE_BUFFER_DYNAMIC);
  for (const InternalBuffer &buffer : entry.internal)
    add(buffer.binding,
        staysOnHost(buffer) ? VK_DESCRIPTOR_TYPE_STORAGE_BUFFER_DYNAMIC : VK_DESCRIPTOR_TYPE_STORAGE_BUFFER,
        buffer.access == Access::ReadWrite);
  return slots;
}

} // namespace

bool staysOnHost(const InternalBuffer &buffer) {
  return buffer.role == Role::Grid || buffer.role == Role::Regions || buffer.role == Role::Addresses ||
         (buffer.role == Role::Status && buffer.size <= sizeof(StatusRecord));
}

LoadedEntry::LoadedEntry(std::shared_ptr<device::Context> owner, const device::Shader &shader, EntryPoint compiled)
    : context(std::move(owner)), entry(std::move(compiled)), measuresBindings(shader.asksForLengths()),
      usesLengths(measuresBindings || hasImplicit(ImplicitParameter::Role::ByteLength)),
      keepsAddresses(findInternal(Role::Regions)) {
  checkDevice(entry, context->adapter.info);
  for (const Placement &placement : entry.placements)
    if (const auto *buffer = std::get_if<BufferPlacement>(&placement.form); buffer && buffer->packIndex)
      misuse("'", entry.name, "' has packed buffers, which only a host of your own can bind");
  std::ranges::copy(slotsOf(entry), std::back_inserter(slots));
  if (const InternalBuffer *tables = findInternal(Role::Constants))
    constants = std::make_shared<device::Buffer>(context, tables->size, tables->init);
  for (const ConstantSampler &sampler : entry.samplers)
    samplers.push_back(std::make_shared<device::Sampler>(context, sampler.state));
}

const InternalBuffer *LoadedEntry::findInternal(Role role) const {
  const auto found = std::ranges::find(entry.internal, role, &InternalBuffer::role);
  return found == entry.internal.end() ? nullptr : &*found;
}

bool LoadedEntry::hasImplicit(ImplicitParameter::Role role, std::optional<size_t> argument) const {
  return entry.parameters && std::ranges::any_of(entry.parameters->implicit, [&](const ImplicitParameter &parameter) {
           return parameter.role == role && parameter.argument == argument.value_or(parameter.argument);
         });
}

std::shared_ptr<device::Buffer> LoadedEntry::newStatics() const {
  const InternalBuffer *statics = findInternal(Role::Statics);
  return statics ? std::make_shared<device::Buffer>(context, statics->size, statics->init) : nullptr;
}

uint32_t LoadedEntry::pushConstantBytes() const {
  const bool pushes = entry.parameters && entry.parameters->kind == ParameterBlock::Kind::PushConstant;
  return pushes ? alignUp(entry.parameters->size, 4) : 0;
}

} // namespace unpoint::runtime
