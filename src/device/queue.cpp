#include "device/queue.h"

#include "abi/alignment.h"
#include "abi/error.h"
#include "device/limits.h"
#include "device/render_pass.h"

#include <algorithm>

namespace unpoint::device {
namespace {

constexpr size_t mostRunning = 8;

void recordCopy(Batch &batch, const BufferView &to, const BufferView &from) {
  batch.retain(to.buffer);
  batch.retain(from.buffer);
  if (!from.size) return;
  batch.order(std::array{touchOf(to, true), touchOf(from, false)});
  const VkBufferCopy region{from.offset, to.offset, from.size};
  batch.context->vk.vkCmdCopyBuffer(batch.commands, from.buffer->handle, to.buffer->handle, 1, &region);
}

void recordFill(Batch &batch, const BufferView &to, uint32_t word) {
  batch.retain(to.buffer);
  if (!to.size) return;
  batch.order(std::array{touchOf(to, true)});
  batch.context->vk.vkCmdFillBuffer(batch.commands, to.buffer->handle, to.offset, alignUp(to.size, sizeof word), word);
}

void recordStart(Batch &batch, const BufferView &to, std::span<const uint8_t> start) {
  if (start.size() < alignUp(to.size, sizeof(uint32_t))) recordFill(batch, to, 0);
  if (!start.empty()) recordCopy(batch, to.part(0, start.size()), batch.stage(start.size(), start));
}

void recordUpload(Batch &batch, const std::shared_ptr<Image> &to, std::span<const uint8_t> texels) {
  batch.retain(to);
  const BufferView from = batch.stage(to->storedBytes(), texels);
  batch.order(std::array{Touch{to->handle(), true}});
  const std::vector<VkBufferImageCopy> levels = to->copiesFrom(from.offset);
  batch.context->vk.vkCmdCopyBufferToImage(batch.commands, from.buffer->handle, to->handle(), imageLayout,
                                           levels.size(), levels.data());
}

std::span<const uint8_t> bytesOf(const BufferView &mapped) {
  return {mapped.buffer->mapped + mapped.offset, mapped.size};
}

bool isDynamic(VkDescriptorType type) {
  return type == VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER_DYNAMIC || type == VK_DESCRIPTOR_TYPE_STORAGE_BUFFER_DYNAMIC;
}

/// The memory behind a slot that takes a buffer. Small transient bytes stay on the host, and so cost no command.
BufferView place(Batch &batch, const Operand &operand, VkDescriptorType type) {
  if (operand.buffer.buffer) return operand.buffer;
  if (isDynamic(type)) return batch.stage(alignUp(operand.transientBytes, sizeof(uint32_t)), operand.start);
  const BufferView scratch = batch.scratch(operand.transientBytes);
  recordStart(batch, scratch.part(0, operand.transientBytes - operand.undefinedBytes), operand.start);
  return scratch;
}

void readAfterwards(Batch &batch, BufferView bytes, const Reader &reader) {
  if (!bytes.buffer->mapped) {
    const BufferView copy = batch.stage(bytes.size);
    recordCopy(batch, copy, bytes);
    bytes = copy;
  }
  batch.whenDone([bytes, reader] { reader(bytesOf(bytes)); });
}

} // namespace

Queue::~Queue() {
  try {
    drain();
  } catch (const std::exception &) {
    return; // the device has failed, and nobody is left to tell
  }
}

Batch &Queue::nextBatch() {
  context->checkAlive();
  // A batch keeps its buffers alive, and the host may have dropped them.
  constexpr uint64_t mostNewBytes = 16 << 20;
  if (recording && (recording->isFull() || newBytes >= mostNewBytes)) flush();
  if (recording) return *recording;
  retireFinished();
  if (running.size() >= mostRunning) retireOldest();
  if (spare.empty()) spare.push_back(std::make_unique<Batch>(context));
  spare.back()->begin();
  recording = std::move(spare.back());
  spare.pop_back();
  return *recording;
}

void Queue::flush() {
  context->checkAlive();
  newBytes = 0;
  if (!recording) return;
  running.push_back(std::move(recording));
  try {
    running.back()->submit();
  } catch (...) {
    running.pop_back();
    throw;
  }
}

void Queue::retireOldest(bool isInterruptible) {
  context->wait(*running.front()->fence->handle, isInterruptible);
  std::unique_ptr<Batch> batch = std::move(running.front());
  running.pop_front();
  batch->retire();
  spare.push_back(std::move(batch));
}

void Queue::retireFinished() {
  while (!running.empty() && context->isSignalled(*running.front()->fence->handle)) retireOldest();
}

void Queue::finish() {
  flush();
  while (!running.empty()) retireOldest(/*isInterruptible=*/true);
}

void Queue::drain() {
  flush();
  while (!running.empty()) retireOldest();
}

void Queue::makeRoom() {
  while (running.size() > mostRunning / 2) retireOldest(/*isInterruptible=*/true);
}

void Queue::start(const std::shared_ptr<Buffer> &buffer) {
  if (buffer->context != context) misuse("the buffer belongs to another device");
  buffer->start.run([&] {
    newBytes += buffer->size;
    if (!buffer->pendingStart) return;
    recordStart(nextBatch(), buffer, *buffer->pendingStart);
    flush();
    buffer->pendingStart.reset();
  });
}

void Queue::start(const std::shared_ptr<Image> &image, bool needsZeros) {
  if (image->context != context) misuse("the texture belongs to another device");
  image->start.run([&] {
    Batch &batch = nextBatch();
    batch.retain(image);
    const VkImageMemoryBarrier change{.sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
                                      .dstAccessMask = VK_ACCESS_TRANSFER_WRITE_BIT,
                                      .oldLayout = VK_IMAGE_LAYOUT_UNDEFINED,
                                      .newLayout = imageLayout,
                                      .srcQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
                                      .dstQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
                                      .image = image->handle(),
                                      .subresourceRange = image->whole()};
    context->vk.vkCmdPipelineBarrier(batch.commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, VK_PIPELINE_STAGE_TRANSFER_BIT,
                                     0, 0, nullptr, 0, nullptr, 1, &change);
    if (needsZeros) recordUpload(batch, image, {});
    flush();
  });
}

void Queue::write(const BufferView &to, std::span<const uint8_t> bytes) {
  const BufferView part = to.part(0, bytes.size());
  context->checkAlive();
  start(to.buffer);
  retireFinished();
  if (to.buffer->mapped && !to.buffer->batchesUsing && !context->isShared()) {
    std::ranges::copy(bytes, to.buffer->mapped + to.offset);
    return;
  }
  Batch &batch = nextBatch();
  recordCopy(batch, part, batch.stage(bytes.size(), bytes));
}

void Queue::write(const std::shared_ptr<Image> &to, std::span<const uint8_t> texels) {
  if (texels.size() > to->storedBytes()) misuse("the texture has only ", to->storedBytes(), " bytes");
  start(to, /*needsZeros=*/false);
  recordUpload(nextBatch(), to, texels);
}

void Queue::read(const BufferView &from, std::span<uint8_t> bytes) {
  BufferView source = from.part(0, bytes.size());
  start(from.buffer);
  if (!source.buffer->mapped) {
    const BufferView copy = std::make_shared<Buffer>(context, bytes.size(), Buffer::Place::Host);
    recordCopy(nextBatch(), copy, source);
    source = copy;
  }
  if (context->isShared()) nextBatch(); // to wait for the host's work too
  finish();
  std::ranges::copy(bytesOf(source), bytes.begin());
}

void Queue::read(const std::shared_ptr<Image> &from, std::span<uint8_t> texels) {
  if (texels.size() > from->storedBytes()) misuse("the texture has only ", from->storedBytes(), " bytes");
  start(from);
  const auto copy = std::make_shared<Buffer>(context, from->storedBytes(), Buffer::Place::Host);
  Batch &batch = nextBatch();
  batch.retain(from);
  batch.retain(copy);
  batch.order(std::array{Touch{from->handle(), false}});
  const std::vector<VkBufferImageCopy> levels = from->copiesFrom(0);
  context->vk.vkCmdCopyImageToBuffer(batch.commands, from->handle(), imageLayout, copy->handle, levels.size(),
                                     levels.data());
  finish();
  std::copy_n(copy->mapped, texels.size(), texels.begin());
}

void Queue::fill(const BufferView &to, uint32_t word) {
  if ((to.offset | to.size) % sizeof word) misuse("only whole, aligned words can be filled");
  start(to.buffer);
  recordFill(nextBatch(), to, word);
}

void Queue::copy(const BufferView &to, const BufferView &from) {
  const BufferView part = to.part(0, from.size);
  start(to.buffer);
  start(from.buffer);
  Batch &batch = nextBatch();
  if (!part.overlaps(from)) return recordCopy(batch, part, from);
  const BufferView between = batch.scratch(from.size);
  recordCopy(batch, between, from);
  recordCopy(batch, part, between);
}

void Queue::run(const Work &work, std::vector<Touch> touches, const std::function<void(Batch &)> &record) {
  const Pipeline &pipeline = *work.pipeline;
  for (size_t index = 0; index < work.operands.size(); ++index) {
    const Operand &operand = work.operands[index];
    if (operand.image) start(operand.image);
    if (operand.buffer.buffer) start(operand.buffer.buffer);
    if (operand.isByAddress) continue;
    checkBoundBytes(std::max(operand.buffer.size, operand.transientBytes), pipeline.slots[index].second.type, pipeline);
  }

  Batch &batch = nextBatch();
  batch.retain(work.pipeline);
  std::vector<Descriptor> descriptors(work.operands.size());
  std::vector<uint32_t> dynamicOffsets;
  std::vector<std::pair<BufferView, const Reader *>> results;
  for (size_t index = 0; index < work.operands.size(); ++index) {
    const Operand &operand = work.operands[index];
    const Slot slot = pipeline.slots[index].second;
    if (operand.sampler) {
      batch.retain(operand.sampler);
      descriptors[index].sampler = *operand.sampler->handle;
    }
    if (operand.image) {
      batch.retain(operand.image);
      descriptors[index].view = operand.image->view();
      touches.push_back({operand.image->handle(), slot.isWritten});
    }
    if (operand.sampler || operand.image) continue;
    BufferView view = place(batch, operand, slot.type);
    view.size = alignUp(view.size, sizeof(uint32_t));
    batch.retain(view.buffer);
    descriptors[index] = {view.buffer->handle, isDynamic(slot.type) ? 0 : view.offset,
                          operand.isByAddress ? sizeof(uint32_t) : view.size};
    if (isDynamic(slot.type)) dynamicOffsets.push_back(view.offset);
    if (!isDynamic(slot.type)) touches.push_back(touchOf(view, slot.isWritten));
    if (operand.reader) results.emplace_back(view.part(0, operand.readBytes), &operand.reader);
  }

  const Instance &vk = context->vk;
  if (!descriptors.empty()) {
    const std::vector<VkDescriptorSet> &sets = batch.descriptors.setsFor(pipeline, descriptors);
    vk.vkCmdBindDescriptorSets(batch.commands, pipeline.bindPoint, *pipeline.layout, 0, sets.size(), sets.data(),
                               dynamicOffsets.size(), dynamicOffsets.data());
  }
  vk.vkCmdBindPipeline(batch.commands, pipeline.bindPoint, *pipeline.handle);
  if (const std::span<const uint8_t> constants = work.pushConstants; !constants.empty())
    vk.vkCmdPushConstants(batch.commands, *pipeline.layout, pipeline.stages, 0, constants.size(), constants.data());
  batch.order(touches);
  record(batch);
  for (const auto &[view, reader] : results) readAfterwards(batch, view, *reader);
}

void Queue::dispatch(const Work &work, const Size3 &groups) {
  checkGroups(groups, context->adapter);
  run(work, {}, [&](Batch &batch) { context->vk.vkCmdDispatch(batch.commands, groups[0], groups[1], groups[2]); });
}

void Queue::draw(const Work &work, const std::shared_ptr<const RenderPass> &pass) {
  std::vector<Touch> touches;
  for (const std::shared_ptr<Image> &surface : pass->surfaces) {
    start(surface);
    touches.push_back({surface->handle(), true});
  }
  for (const std::shared_ptr<Buffer> &buffer : pass->geometry) start(buffer);
  run(work, std::move(touches), [&](Batch &batch) {
    batch.retain(pass);
    pass->record(batch.commands);
  });
}

std::shared_ptr<const Event> Queue::mark() {
  Batch &batch = nextBatch();
  auto event = std::make_shared<const Event>(batch.fence);
  batch.retain(event);
  if (*event->clock) {
    context->vk.vkCmdResetQueryPool(batch.commands, *event->clock, 0, 1);
    context->vk.vkCmdWriteTimestamp(batch.commands, VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT, *event->clock, 0);
  }
  return event;
}

// All queues submit to one of Vulkan's, and every batch starts with a barrier. So it is enough that there is a batch to
// come, for `finish` to wait for.
void Queue::follow(const std::shared_ptr<const Event> &event) { nextBatch().retain(event); }

} // namespace unpoint::device
