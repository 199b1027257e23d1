#include "runtime/kernel.h"

#include "abi/alignment.h"
#include "abi/error.h"
#include "abi/textures.h"
#include "core/textures.h"

#include <algorithm>

namespace unpoint::runtime {
namespace {

using device::Buffer;
using device::BufferView;
using device::Operand;
using Kind = Argument::Kind;
using Role = InternalBuffer::Role;

/// Whether a kernel touches it so little that it can stay in the host's memory.
bool staysOnHost(const InternalBuffer &buffer) {
  return buffer.role == Role::Grid || (buffer.role == Role::Status && buffer.size <= sizeof(StatusRecord));
}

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

bool hasImplicit(const EntryPoint &entry, ImplicitParameter::Role role, std::optional<size_t> argument = {}) {
  return entry.parameters && std::ranges::any_of(entry.parameters->implicit, [&](const ImplicitParameter &parameter) {
           return parameter.role == role && parameter.argument == argument.value_or(parameter.argument);
         });
}

bool mayHavePointers(const DataType &type) {
  using enum DataType::Kind;
  const bool isWideInteger = (type.kind == Signed || type.kind == Unsigned) && type.size == sizeof(uint64_t);
  return type.kind == Pointer || type.kind == Opaque || isWideInteger ||
         std::ranges::any_of(type.parts, mayHavePointers);
}

void notePrints(const EntryPoint &entry, std::span<const uint8_t> buffer, Reports &reports) try {
  const Printout printed = decodePrints(entry, buffer);
  reports.printed.text += printed.text;
  reports.printed.lostCalls += printed.lostCalls;
} catch (const RunError &error) {
  if (!reports.trap) reports.trap = Diagnostic{.message = error.what()};
}

} // namespace

bool mustSplit(const Size3 &groups, const device::Adapter &adapter) {
  return !std::ranges::equal(groups, adapter.limits.maxComputeWorkGroupCount, std::less_equal());
}

/// Gives each slot of the pipeline its operand, for one launch.
class Kernel::Launcher {
public:
  Launcher(const Kernel &kernel, std::span<const Value> values, const Grid &grid, Reports &reports)
      : kernel(kernel), entry(kernel.entry), context(kernel.pipeline->context), values(values), grid(grid),
        reports(reports), groups(groupsOf(grid, entry.workgroupSize)), facts(values.size()),
        operands(kernel.pipeline->slots.size()) {}

  void run(device::Queue &queue, const std::shared_ptr<Buffer> &statics, StoredPointers *pointers) {
    for (size_t index = 0; index < values.size(); ++index) takeArgument(index);
    for (size_t index = 0; index < values.size(); ++index)
      if (isBoundBuffer(index)) settleBuffer(index);
    for (size_t index = 0; index < entry.samplers.size(); ++index)
      at(entry.samplers[index].binding).sampler = kernel.samplers[index];
    const Bytes parameters = entry.parameters ? packParameters(entry, facts, grid) : Bytes();
    if (pointers) {
      pointers->admit(entry, regionsWith(statics));
      writePointees(queue);
    }
    device::Work work{kernel.pipeline, operands};
    if (entry.parameters && entry.parameters->kind == ParameterBlock::Kind::PushConstant)
      work.pushConstants = parameters;
    else if (entry.parameters)
      at(entry.parameters->binding) = {.transientBytes = parameters.size(), .start = parameters};
    for (const InternalBuffer &buffer : entry.internal) bindInternal(buffer, statics);
    if (kernel.findInternal(Role::Grid))
      dispatchInPieces(queue, work);
    else
      queue.dispatch(work, groups);
  }

private:
  Operand &at(Binding binding) {
    const auto &slots = kernel.pipeline->slots;
    return operands[std::ranges::lower_bound(slots, binding, {}, [](const auto &slot) { return slot.first; }) -
                    slots.begin()];
  }

  bool isBoundBuffer(size_t index) const { return entry.arguments[index].kind() == Kind::Buffer && bindingOf(index); }
  const std::optional<Binding> &bindingOf(size_t index) const { return entry.placements[index].binding; }
  bool isWritten(size_t buffer) const { return entry.placements[buffer].buffer().access == Access::ReadWrite; }
  const BufferView &viewOf(size_t index) const { return std::get<BufferView>(values[index]); }

  template <class Wanted> const Wanted &valueOf(size_t index, std::string_view what) const {
    if (!std::holds_alternative<Wanted>(values[index])) misuse("'", entry.arguments[index].name, "' takes ", what);
    return std::get<Wanted>(values[index]);
  }

  void takeArgument(size_t index) {
    const Argument &argument = entry.arguments[index];
    switch (argument.kind()) {
    case Kind::Value: facts[index].value = valueOf<Bytes>(index, "a value"); break;
    case Kind::Buffer:
      if (bindingOf(index))
        widen(at(*bindingOf(index)).buffer, valueOf<BufferView>(index, "a buffer"), argument);
      else
        valueOf<Null>(index, "null, as it was compiled to");
      break;
    case Kind::Texture: takeTexture(index, valueOf<std::shared_ptr<device::Image>>(index, "a texture")); break;
    case Kind::Sampler:
      if (!takesSamplerState(entry, index)) break;
      checkSampler(entry, index, facts[index].sampler = valueOf<SamplerModes>(index, "a sampler").state);
      if (bindingOf(index))
        at(*bindingOf(index)).sampler = std::make_shared<device::Sampler>(context, facts[index].sampler);
      break;
    case Kind::Workgroup: break;
    }
  }

  void takeTexture(size_t index, const std::shared_ptr<device::Image> &image) {
    const Argument &argument = entry.arguments[index];
    const TextureType &type = entry.placements[index].texture().type;
    if (image->dimension != type.dimension)
      misuse("'", argument.name, "' is a ", nameOf(type.dimension), " texture, not a ", nameOf(image->dimension),
             " one");
    checkTexture(entry, index, facts[index].layout = image->layout);
    image->checkUse(type.use, entry.placements[index].texture().isFiltered);
    for (size_t earlier = 0; earlier < index; ++earlier) {
      const Argument &other = entry.arguments[earlier];
      if (other.kind() == Kind::Texture && at(*bindingOf(earlier)).image == image &&
          (isWritable(type) || isWritable(entry.placements[earlier].texture().type)))
        misuse("'", other.name, "' and '", argument.name, "' are one texture, which is written");
    }
    at(*bindingOf(index)).image = image;
  }

  /// Makes a binding hold one more view, from an offset that the device takes.
  void widen(BufferView &bound, const BufferView &view, const Argument &argument) const {
    if (bound.buffer && bound.buffer->handle != view.buffer->handle)
      misuse("'", argument.name,
             "' must be in the same buffer as another argument, like its alias or the buffer that it is a shadow of");
    const VkPhysicalDeviceLimits &limits = context->adapter.limits;
    const uint64_t alignment =
        std::max<uint64_t>(sizeof(uint32_t), argument.isUniform() ? limits.minUniformBufferOffsetAlignment
                                                                  : limits.minStorageBufferOffsetAlignment);
    const uint64_t end = std::max(bound.end(), view.end());
    const uint64_t start = std::min(bound.buffer ? bound.offset : UINT64_MAX, view.offset / alignment * alignment);
    bound.buffer = view.buffer;
    bound.offset = start;
    bound.size = end - start;
    if (bound.size > maxBufferBytes) fail("'", argument.name, "' is too large: a buffer must be below 2 GiB");
  }

  void settleBuffer(size_t index) {
    const Argument &argument = entry.arguments[index];
    const BufferView &view = viewOf(index);
    Operand &operand = at(*bindingOf(index));
    const bool takesOffset = hasImplicit(entry, ImplicitParameter::Role::ByteOffset, index);
    if (!operand.buffer.size) {
      // Vulkan binds no empty range, so the pointer goes to the end of a word that nothing else uses.
      operand = {.transientBytes = sizeof(uint32_t)};
      facts[index].offset = facts[index].boundBytes = takesOffset ? sizeof(uint32_t) : 0;
      return;
    }
    facts[index].boundBytes = operand.buffer.size;
    facts[index].offset = view.offset - operand.buffer.offset;
    if (argument.isUniform()) {
      if (view.size < argument.data().size())
        misuse("'", argument.name, "' takes ", argument.data().size(), " bytes, not ", view.size);
      operand.buffer.size = argument.data().size();
    }
    if (argument.shadow() ? facts[index].offset != facts[argument.shadow()->argument].offset
                          : facts[index].offset && !takesOffset)
      misuse("'", argument.name, "' cannot start at byte ", view.offset, " of its buffer",
             argument.shadow() ? "; give it the offset of the buffer that it is a shadow of" : "");
    if (kernel.usesLengths && !argument.isUniform() && view.end() != operand.buffer.end())
      fail("'", argument.name, "' overlaps an argument that ends later, so the kernel cannot know its length");
    if (kernel.usesLengths && view.size % sizeof(uint32_t) && argument.data().size() &&
        argument.data().size() % sizeof(uint32_t) == 0)
      misuse("'", argument.name, "' has ", view.size, " bytes, which is no whole number of its elements");
    if (const std::optional<Shadow> shadow = argument.shadow()) checkShadow(index, *shadow);
    refuseOverlaps(index);
  }

  /// Aliases are one array to the kernel, and its derivative goes to the shadow whichever of them it was read through.
  void checkShadow(size_t index, const Shadow &shadow) const {
    const BufferView &buffer = viewOf(shadow.argument);
    if (viewOf(index).size < buffer.size)
      misuse("'", entry.arguments[index].name, "' has ", viewOf(index).size, " bytes, but needs the ", buffer.size,
             " of '", entry.arguments[shadow.argument].name, "'");
    for (size_t alias = 0; alias < values.size(); ++alias) {
      const auto isItsShadow = [&](const Argument &other) {
        return other.shadow() && other.shadow()->argument == alias && other.shadow()->derivative == shadow.derivative;
      };
      if (!isBoundBuffer(alias) || bindingOf(alias) != bindingOf(shadow.argument) ||
          std::ranges::any_of(entry.arguments, isItsShadow))
        continue;
      if (viewOf(alias).offset < buffer.offset || viewOf(alias).end() > buffer.end())
        misuse("'", entry.arguments[alias].name, "' overlaps '", entry.arguments[shadow.argument].name,
               "' and reaches beyond it, so it needs a shadow too");
    }
  }

  std::vector<BoundRegion> regionsWith(const std::shared_ptr<Buffer> &statics) const {
    std::vector<BoundRegion> regions;
    for (size_t index = 0; index < values.size(); ++index) {
      if (!isBoundBuffer(index)) continue;
      const BufferPlacement &buffer = entry.placements[index].buffer();
      const DataType &element = entry.arguments[index].data().type;
      regions.push_back({entry.arguments[index].name, viewOf(index), &buffer.pointers, buffer.region,
                         viewOf(index).offset - facts[index].offset,
                         isWritten(index) && (element.size == 1 || mayHavePointers(element))});
    }
    if (statics)
      regions.push_back({"its statics", statics, &entry.pointersInStatics, 0, 0, statics->size >= sizeof(uint64_t)});
    return regions;
  }

  void writePointees(device::Queue &queue) const {
    for (size_t index = 0; index < values.size(); ++index) {
      const std::optional<PointerPlace> place = entry.arguments[index].pointer();
      if (!place || !isBoundBuffer(place->argument)) continue;
      const uint64_t address = uint64_t{entry.placements[index].buffer().region} << 32 | facts[index].offset;
      queue.write(viewOf(place->argument).part(place->offset, sizeof address),
                  std::bit_cast<std::array<uint8_t, sizeof address>>(address));
    }
  }

  /// The compiler takes two bindings to be apart.
  void refuseOverlaps(size_t index) const {
    const Argument &argument = entry.arguments[index];
    for (size_t earlier = 0; earlier < index; ++earlier) {
      const Argument &other = entry.arguments[earlier];
      if (isBoundBuffer(earlier) && bindingOf(earlier) != bindingOf(index) && viewOf(earlier).overlaps(viewOf(index)) &&
          (isWritten(earlier) || isWritten(index)))
        misuse("'", other.name, "' and '", argument.name, "' must not overlap");
    }
  }

  void bindInternal(const InternalBuffer &buffer, const std::shared_ptr<Buffer> &statics) {
    Operand &operand = at(buffer.binding);
    if (buffer.role == Role::Constants || buffer.role == Role::Statics) {
      operand.buffer = buffer.role == Role::Statics ? statics : kernel.constants;
      return;
    }
    operand = {.transientBytes = buffer.size, .start = buffer.init};
    if (buffer.role == Role::Grid) return;
    operand.readBytes =
        buffer.role == Role::Print ? buffer.size : std::min<uint64_t>(buffer.size, sizeof(StatusRecord));
    operand.reader = [owner = kernel.shared_from_this(), role = buffer.role, offset = grid.offset,
                      &reports = reports](std::span<const uint8_t> bytes) {
      if (role == Role::Print)
        notePrints(owner->entry, bytes, reports);
      else if (!reports.trap)
        reports.trap = trapIn(owner->entry, bytes, offset);
    };
  }

  void dispatchInPieces(device::Queue &queue, const device::Work &work) {
    // What is on the device lasts for the whole grid, and is read once.
    std::vector<std::pair<Operand *, device::Reader>> lastReaders;
    for (const InternalBuffer &buffer : entry.internal) {
      if (Operand &operand = at(buffer.binding); operand.reader && !staysOnHost(buffer)) {
        operand.buffer = std::make_shared<Buffer>(context, buffer.size, buffer.init);
        lastReaders.emplace_back(&operand, std::exchange(operand.reader, nullptr));
      }
    }
    GridPiece piece{.groupCount = groups};
    at(kernel.findInternal(Role::Grid)->binding).start = {reinterpret_cast<const uint8_t *>(&piece), sizeof piece};
    const std::span most = context->adapter.limits.maxComputeWorkGroupCount;
    for (bool isLast = false; !isLast;) {
      Size3 count, next = piece.firstGroup;
      for (size_t axis = 0; axis < 3; ++axis) count[axis] = std::min(most[axis], groups[axis] - next[axis]);
      size_t axis = 0;
      while (axis < 3 && (next[axis] += count[axis]) == groups[axis]) next[axis++] = 0;
      isLast = axis == 3;
      if (isLast)
        for (const auto &[operand, reader] : lastReaders) operand->reader = reader;
      queue.dispatch(work, count);
      piece.firstGroup = next;
    }
  }

  const Kernel &kernel;
  const EntryPoint &entry;
  const std::shared_ptr<device::Context> &context;
  std::span<const Value> values;
  const Grid &grid;
  Reports &reports;
  Size3 groups;
  std::vector<ArgumentFacts> facts;
  std::vector<Operand> operands;
};

Kernel::Kernel(const std::shared_ptr<device::Context> &context, std::string_view spirv, EntryPoint compiled)
    : entry(std::move(compiled)) {
  if (entry.stage != Stage::Compute) misuse("'", entry.name, "' is a ", nameOf(entry.stage), " stage, and no kernel");
  checkDevice(entry, context->adapter.info);
  const bool pushes = entry.parameters && entry.parameters->kind == ParameterBlock::Kind::PushConstant;
  const device::PipelineDescription description{
      .shaders = {{spirv, entry.symbol, entry.stage}},
      .slots = slotsOf(entry),
      .pushConstantBytes = pushes ? static_cast<uint32_t>(alignUp(entry.parameters->size, 4)) : 0,
      .workgroupSize = entry.workgroupSize,
      .subgroupSize = entry.deviceSubgroupSize};
  pipeline = std::make_shared<device::Pipeline>(context, description);
  usesLengths = description.shaders.front().asksForLengths() || hasImplicit(entry, ImplicitParameter::Role::ByteLength);
  if (const InternalBuffer *tables = findInternal(Role::Constants))
    constants = std::make_shared<Buffer>(context, tables->size, tables->init);
  for (const ConstantSampler &sampler : entry.samplers)
    samplers.push_back(std::make_shared<device::Sampler>(context, sampler.state));
}

const InternalBuffer *Kernel::findInternal(Role role) const {
  const auto found = std::ranges::find(entry.internal, role, &InternalBuffer::role);
  return found == entry.internal.end() ? nullptr : &*found;
}

std::shared_ptr<Buffer> Kernel::newStatics() const {
  const InternalBuffer *statics = findInternal(Role::Statics);
  return statics ? std::make_shared<Buffer>(pipeline->context, statics->size, statics->init) : nullptr;
}

void Kernel::launch(device::Queue &queue, std::span<const Value> values, const Grid &grid,
                    const std::shared_ptr<Buffer> &statics, Reports &reports, StoredPointers *pointers) const {
  if (values.size() != entry.arguments.size())
    misuse("'", entry.name, "' takes ", entry.arguments.size(), " arguments, not ", values.size());
  if (queue.context != pipeline->context) misuse("'", entry.name, "' belongs to another device");
  Launcher(*this, values, grid, reports).run(queue, statics, pointers);
}

} // namespace unpoint::runtime
