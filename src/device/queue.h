#pragma once

#include "device/batch.h"
#include "device/image.h"
#include "device/sampler.h"

#include <deque>

namespace unpoint::device {

/// Gets bytes that the device wrote, in some later call of the queue. It must not throw.
using Reader = std::function<void(std::span<const uint8_t>)>;

/// What one slot of a pipeline is given. Only the members for the slot's type count.
struct Operand {
  BufferView buffer; ///< its offset must suit the device, and it must not be empty
  std::shared_ptr<Image> image;
  std::shared_ptr<const Sampler> sampler;
  bool isByAddress = false; ///< the shader does not use the buffer's binding, which then holds only its first word

  /// In place of a buffer: so many bytes for this launch alone, which begin with `start`, then zeros.
  uint64_t transientBytes = 0;
  std::span<const uint8_t> start;
  uint64_t undefinedBytes = 0; ///< at the end of those, which need no zeros
  uint64_t readBytes = 0;      ///< of those, for `reader` afterwards
  Reader reader;
};

struct Work {
  std::shared_ptr<const Pipeline> pipeline;
  std::span<const Operand> operands; ///< in the order of its slots
  std::span<const uint8_t> pushConstants;
};

/// Work that takes effect in the order of the calls. It is sent to the device in batches, with a barrier wherever one
/// command touches what another wrote. One thread at a time may use it. Errors are `RunError`s.
class Queue {
public:
  explicit Queue(std::shared_ptr<Context> context) : context(std::move(context)) {}
  Queue(const Queue &) = delete;
  Queue &operator=(const Queue &) = delete;
  /// Waits for its work.
  ~Queue();

  // These copy the bytes before they return.
  void write(const BufferView &to, std::span<const uint8_t> bytes);
  /// Zeros make up for what is lacking.
  void write(const std::shared_ptr<Image> &to, std::span<const uint8_t> texels);
  // These wait for all earlier work.
  void read(const BufferView &from, std::span<uint8_t> bytes);
  void read(const std::shared_ptr<Image> &from, std::span<uint8_t> texels);

  void fill(const BufferView &to, uint32_t word);
  void copy(const BufferView &to, const BufferView &from);
  void dispatch(const Work &work, const Size3 &groups);
  void draw(const Work &work, const std::shared_ptr<const RenderPass> &pass);

  /// The event comes about only after a flush.
  std::shared_ptr<const Event> mark();
  /// Later work follows the event, whose queue must have been flushed.
  void follow(const std::shared_ptr<const Event> &event);
  void flush();
  void finish();
  /// The same, but nothing interrupts it.
  void drain();
  /// Waits until a few more batches can be sent at once. Like `finish` and the reads, this can be interrupted.
  void makeRoom();

  const std::shared_ptr<Context> context;

private:
  /// The one that is being recorded. Call it only between commands, since it may flush.
  Batch &nextBatch();
  void retireOldest(bool isInterruptible = false);
  void retireFinished();
  // A resource gets its first content in a batch that is flushed at once, so that every queue finds it there.
  void start(const std::shared_ptr<Buffer> &buffer);
  void start(const std::shared_ptr<Image> &image, bool needsZeros = true);
  void run(const Work &work, std::vector<Touch> touches, const std::function<void(Batch &)> &record);

  std::unique_ptr<Batch> recording;
  uint64_t newBytes = 0; ///< of the buffers that were first used since the last flush
  std::deque<std::unique_ptr<Batch>> running;
  std::vector<std::unique_ptr<Batch>> spare;
};

} // namespace unpoint::device
