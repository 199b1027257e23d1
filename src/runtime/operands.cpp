#include "runtime/operands.h"

#include "abi/alignment.h"
#include "abi/error.h"
#include "abi/textures.h"
#include "core/dispatch_limits.h"
#include "core/textures.h"

#include <algorithm>
#include <cstring>

namespace unpoint::runtime {
namespace {

using device::BufferView;
using device::Operand;
using Kind = Argument::Kind;
using Role = InternalBuffer::Role;

void notePrints(const EntryPoint &entry, std::span<const uint8_t> buffer, Reports &reports) try {
  const Printout printed = decodePrints(entry, buffer);
  reports.printed.text += printed.text;
  reports.printed.lostCalls += printed.lostCalls;
} catch (const RunError &error) {
  if (!reports.trap) reports.trap = Diagnostic{.message = error.what()};
}

void noteShortfall(uint32_t heapBytes, std::span<const uint8_t> firstWord, Reports &reports) {
  uint32_t refused = 0;
  std::memcpy(&refused, firstWord.data(), sizeof refused);
  if (refused)
    reports.fullHeap = {.severity = Severity::Warning,
                        .message = concat("the heap of ", heapBytes, " bytes had no room for a block of ", refused,
                                          refused == UINT32_MAX ? " or more" : "", "; enlarge it with --heap BYTES")};
}

} // namespace

Operands::Operands(const std::shared_ptr<const LoadedEntry> &loaded, std::span<const Value> values,
                   const Surroundings &around)
    : loaded(loaded), entry(loaded->entry), values(values), around(around), facts(values.size()),
      operands(loaded->slots.size()) {
  if (values.size() != entry.arguments.size())
    misuse("'", entry.name, "' takes ", entry.arguments.size(), " arguments, not ", values.size());
  if (loaded->keepsAddresses && around.numbers) regions.resize(values.size());
  for (size_t index = 0; index < values.size(); ++index) takeArgument(index);
  for (const auto step : {&Operands::settleBuffer, &Operands::finishBuffer})
    for (size_t index = 0; index < values.size(); ++index)
      if (isBoundBuffer(index)) (this->*step)(index);
  for (size_t index = 0; index < entry.samplers.size(); ++index)
    at(entry.samplers[index].binding).sampler = loaded->samplers[index];
  if (entry.parameters) parameters = packParameters(entry, facts, around.grid);
  if (entry.parameters && !loaded->pushConstantBytes())
    at(entry.parameters->binding) = {.transientBytes = parameters.size(), .start = parameters};
  for (const InternalBuffer &buffer : entry.internal) bindInternal(buffer);
}

Operand &Operands::at(Binding binding) {
  const auto &slots = loaded->slots;
  return operands[std::ranges::lower_bound(slots, binding, {}, [](const auto &slot) { return slot.first; }) -
                  slots.begin()];
}

void Operands::takeArgument(size_t index) {
  const Argument &argument = entry.arguments[index];
  const Value &value = values[index];
  if (argument.kind() == Kind::Workgroup || (argument.kind() == Kind::Sampler && !takesSamplerState(entry, index)))
    return;
  checkKind(argument, value);
  if (const auto *bytes = std::get_if<Bytes>(&value)) {
    facts[index].value = *bytes;
  } else if (const auto *image = std::get_if<std::shared_ptr<device::Image>>(&value)) {
    takeTexture(index, *image);
  } else if (const auto *modes = std::get_if<SamplerModes>(&value)) {
    checkSampler(entry, index, facts[index].sampler = modes->state);
    if (bindingOf(index))
      at(*bindingOf(index)).sampler = std::make_shared<device::Sampler>(loaded->context, modes->state);
  } else if (std::holds_alternative<Null>(value) == bindingOf(index).has_value()) {
    misuse("'", argument.name, "' takes ", bindingOf(index) ? "a buffer" : "null, as it was compiled to");
  } else if (bindingOf(index)) {
    widen(at(*bindingOf(index)).buffer, viewOf(index), argument);
  }
}

void Operands::takeTexture(size_t index, const std::shared_ptr<device::Image> &image) {
  const Argument &argument = entry.arguments[index];
  const TextureType &type = entry.placements[index].texture().type;
  if (image->dimension != type.dimension)
    misuse("'", argument.name, "' is a ", nameOf(type.dimension), " texture, not a ", nameOf(image->dimension), " one");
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
void Operands::widen(BufferView &bound, const BufferView &view, const Argument &argument) const {
  if (bound.buffer && bound.buffer->handle != view.buffer->handle)
    misuse("'", argument.name,
           "' must be in the same buffer as another argument, like its alias or the buffer that it is a shadow of");
  const VkPhysicalDeviceLimits &limits = loaded->context->adapter.limits;
  const uint64_t alignment =
      std::max<uint64_t>(sizeof(uint32_t), argument.isUniform() ? limits.minUniformBufferOffsetAlignment
                                                                : limits.minStorageBufferOffsetAlignment);
  const uint64_t end = std::max(bound.end(), view.end());
  const uint64_t ownStart = regions.empty() || argument.isUniform() ? view.first() / alignment * alignment : 0;
  const uint64_t start = std::min(bound.buffer ? bound.offset : UINT64_MAX, ownStart);
  bound.buffer = view.buffer;
  bound.offset = start;
  bound.size = end - start;
}

void Operands::settleBuffer(size_t index) {
  const Argument &argument = entry.arguments[index];
  const BufferView &view = viewOf(index);
  Operand &operand = at(*bindingOf(index));
  const bool takesOffset = loaded->hasImplicit(ImplicitParameter::Role::ByteOffset, index);
  if (!operand.buffer.size && loaded->measuresBindings)
    fail("'", argument.name, "' is empty, but '", entry.name, "' takes its lengths from the device, where nothing is");
  operand.isByAddress = entry.placements[index].buffer().firstPiece.has_value();
  if (operand.buffer.size > (operand.isByAddress ? maxLargeBufferBytes : maxBufferBytes))
    fail("'", argument.name, "' is too large: a buffer must be below ", operand.isByAddress ? "128 GiB" : "2 GiB");
  if (view.offset - operand.buffer.offset > maxBufferBytes)
    fail("'", argument.name, "' starts 2 GiB or more into an argument that it overlaps");
  facts[index].boundBytes = operand.buffer.size;
  facts[index].offset = view.offset - operand.buffer.offset;
  if (argument.isUniform()) {
    if (view.size < argument.data().size())
      misuse("'", argument.name, "' takes ", argument.data().size(), " bytes, not ", view.size);
    // The shader may read it as whole vectors, and our own buffers have room for that.
    operand.buffer.size = alignUp(argument.data().size(), 16);
    if (view.buffer->isHosts())
      operand.buffer.size = std::min(operand.buffer.size, view.buffer->size - operand.buffer.offset);
  }
  if (argument.shadow() ? facts[index].offset != facts[argument.shadow()->argument].offset
                        : facts[index].offset && !takesOffset)
    misuse("'", argument.name, "' cannot start at byte ", view.offset, " of its buffer",
           argument.shadow() ? "; give it the offset of the buffer that it is a shadow of" : "");
  if (loaded->usesLengths && !argument.isUniform() && view.end() != operand.buffer.end())
    fail("'", argument.name, "' overlaps an argument that ends later, so the kernel cannot know its length");
  if (loaded->usesLengths && view.size % sizeof(uint32_t) && argument.data().size() &&
      argument.data().size() % sizeof(uint32_t) == 0)
    misuse("'", argument.name, "' has ", view.size, " bytes, which is no whole number of its elements");
  if (const std::optional<Shadow> shadow = argument.shadow()) checkShadow(index, *shadow);
  refuseOverlaps(index);
}

/// Aliases are one array to the kernel, and its derivative goes to the shadow whichever of them it was read through.
void Operands::checkShadow(size_t index, const Shadow &shadow) const {
  const Argument &original = entry.arguments[shadow.argument];
  const uint64_t needed = original.kind() == Kind::Buffer ? viewOf(shadow.argument).size
                          : original.kind() == Kind::Value
                              ? original.data().size()
                              : bytesInShadow(entry, shadow.argument, facts[shadow.argument].layout);
  if (viewOf(index).size < needed)
    misuse("'", entry.arguments[index].name, "' has ", viewOf(index).size, " bytes, but needs the ", needed, " of '",
           original.name, "'");
  if (original.kind() != Kind::Buffer) return;
  const BufferView &buffer = viewOf(shadow.argument);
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

/// The compiler takes two bindings to be apart.
void Operands::refuseOverlaps(size_t index) const {
  const Argument &argument = entry.arguments[index];
  for (size_t earlier = 0; earlier < index; ++earlier) {
    const Argument &other = entry.arguments[earlier];
    if (isBoundBuffer(earlier) && bindingOf(earlier) != bindingOf(index) && viewOf(earlier).overlaps(viewOf(index)) &&
        (isWritten(earlier) || isWritten(index)))
      misuse("'", other.name, "' and '", argument.name, "' must not overlap");
  }
}

/// Once the lengths are known, a binding can be longer than its arguments.
void Operands::finishBuffer(size_t index) {
  Operand &operand = at(*bindingOf(index));
  const std::shared_ptr<device::Buffer> &allocation = viewOf(index).buffer;
  if (!regions.empty() && !entry.arguments[index].isUniform()) {
    regions[index] = around.numbers->of(allocation);
    // A stored pointer may lead to any part of it.
    if (allocation->size > maxBufferBytes)
      fail("'", entry.arguments[index].name, "' lies in a buffer of 2 GiB or more, where no address can be kept");
    operand.buffer = allocation;
  }
  // Vulkan binds no empty range.
  if (!operand.buffer.size) operand = {.transientBytes = sizeof(uint32_t)};
}

void Operands::writePointees(device::Queue &queue) const {
  for (size_t index = 0; index < values.size(); ++index) {
    const std::optional<PointerPlace> place = entry.arguments[index].pointer();
    if (!place || !isBoundBuffer(place->argument)) continue;
    const uint64_t region = regions.empty() ? entry.placements[index].buffer().region : regions[index];
    const uint64_t address = region << 32 | facts[index].offset;
    queue.write(viewOf(place->argument).part(place->offset, sizeof address),
                std::bit_cast<std::array<uint8_t, sizeof address>>(address));
  }
}

std::span<const uint8_t> Operands::listAddresses(size_t count) {
  addresses.resize(count);
  for (size_t index = 0; index < values.size(); ++index) {
    if (!isBoundBuffer(index) || entry.arguments[index].isUniform()) continue;
    const BufferPlacement &placement = entry.placements[index].buffer();
    const BufferView &bound = at(*bindingOf(index)).buffer;
    if (placement.region < count && bound.buffer) addresses[placement.region] = bound.address();
    for (uint64_t piece = 0; placement.firstPiece && piece * bytesInPiece < bound.size; ++piece)
      addresses[*placement.firstPiece + piece] = bound.address() + piece * bytesInPiece;
  }
  return {reinterpret_cast<const uint8_t *>(addresses.data()), count * sizeof(uint64_t)};
}

void Operands::bindInternal(const InternalBuffer &buffer) {
  Operand &operand = at(buffer.binding);
  if (buffer.role == Role::Constants || buffer.role == Role::Statics) {
    operand.buffer = buffer.role == Role::Statics ? around.statics : loaded->constants;
    return;
  }
  operand = {.transientBytes = buffer.size, .start = buffer.init};
  if (buffer.role == Role::Heap) {
    if (around.heap) operand = {.buffer = around.heap};
    operand.readBytes = sizeof(uint32_t);
    operand.reader = [size = buffer.size, &reports = around.reports](std::span<const uint8_t> bytes) {
      noteShortfall(size, bytes, reports);
    };
  }
  if (buffer.role == Role::Regions && !regions.empty())
    operand.start = {reinterpret_cast<const uint8_t *>(regions.data()), buffer.size};
  if (buffer.role == Role::Tape)
    operand.undefinedBytes = buffer.size - alignUp(buffer.size / tapeWordsPerFlag, sizeof(uint32_t));
  if (buffer.role == Role::Addresses) operand.start = listAddresses(buffer.size / sizeof(uint64_t));
  if (buffer.role != Role::Status && buffer.role != Role::Print) return;
  operand.readBytes = buffer.role == Role::Print ? buffer.size : std::min<uint64_t>(buffer.size, sizeof(StatusRecord));
  operand.reader = [owner = loaded, role = buffer.role, offset = around.grid.offset,
                    &reports = around.reports](std::span<const uint8_t> bytes) {
    if (role == Role::Print)
      notePrints(owner->entry, bytes, reports);
    else if (!reports.trap)
      reports.trap = trapIn(owner->entry, bytes, offset);
  };
}

} // namespace unpoint::runtime
