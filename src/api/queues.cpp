// The functions of <unpoint/device.h> for launches, queues and events.
#include "api/arguments.h"
#include "api/program.h"
#include "core/textures.h"

#include <algorithm>
#include <cstdio>

using namespace unpoint;
using namespace unpoint::api;

namespace {

struct Output {
  static void toStreams(void * /*user*/, UnpointOutput kind, const char *text, size_t size) {
    std::fwrite(text, 1, size, kind == UNPOINT_OUTPUT_PRINTED ? stdout : stderr);
  }

  void give(UnpointOutput kind, const std::string &text) const {
    if (!text.empty()) function(user, kind, text.c_str(), text.size());
  }

  decltype(&toStreams) function = toStreams;
  void *user = nullptr;
};

} // namespace

struct UnpointQueue {
  explicit UnpointQueue(const UnpointDevice &device) : queue(device.context) {}

  std::mutex mutex;
  Output output;
  runtime::Reports reports; ///< before the queue, whose end may still add to it
  device::Queue queue;
};

struct UnpointEvent {
  std::shared_ptr<const device::Event> event;
};

namespace {

/// Gives `work` the queue to itself.
auto locked(UnpointQueue *queue, const auto &work) {
  const std::scoped_lock lock(required(queue, "the queue")->mutex);
  return work(queue->queue);
}

UnpointStatus enqueue(UnpointQueue *queue, const auto &work) {
  return guarded([&] {
    locked(queue, [&](device::Queue &own) {
      own.makeRoom();
      work(own);
    });
  });
}

/// For work that leaves the queue empty. The host's function is called without the lock, so that it may use the queue.
UnpointStatus awaitAndReport(UnpointQueue *queue, const auto &work) {
  return guarded([&] {
    const auto [reports, output] = locked(queue, [&](device::Queue &own) {
      work(own);
      return std::pair(std::exchange(queue->reports, {}), queue->output);
    });
    output.give(UNPOINT_OUTPUT_PRINTED, reports.printed.text);
    if (reports.printed.lostCalls) output.give(UNPOINT_OUTPUT_WARNING, render(warningOfLostCalls(reports.printed)));
    if (reports.fullHeap) output.give(UNPOINT_OUTPUT_WARNING, render(*reports.fullHeap));
    for (const Diagnostic &warning : reports.warnings) output.give(UNPOINT_OUTPUT_WARNING, render(warning));
    if (!reports.trap) return;
    std::string message = render(*reports.trap);
    message.pop_back();
    throw Failure(UNPOINT_TRAPPED, message);
  });
}

template <class Byte, class Data> std::span<Byte> spanOf(Data *data, size_t size) {
  return {static_cast<Byte *>(size ? required(data, "the data") : data), size};
}

const device::BufferView &viewOf(const UnpointBuffer *buffer) { return required(buffer, "a buffer")->view; }
const device::Event &eventOf(const UnpointEvent *event) { return *required(event, "an event")->event; }

const std::shared_ptr<device::Image> &wholeImage(const UnpointImage *image, size_t size) {
  if (size != unpoint_image_size(required(image, "the image")))
    misuse("the image has ", unpoint_image_size(image), " bytes, not ", size);
  return image->image;
}

std::pair<Grid, std::optional<Size3>> readGrid(const UnpointGrid &given) {
  if (given.dimensions < 1 || given.dimensions > 3) misuse("a grid has 1 to 3 dimensions, not ", given.dimensions);
  Grid grid{.dimensions = given.dimensions};
  std::copy_n(given.threads, given.dimensions, grid.threads.begin());
  std::copy_n(given.offset, given.dimensions, grid.offset.begin());
  Size3 workgroup = {1, 1, 1};
  std::copy_n(given.workgroup_size, given.dimensions, workgroup.begin());
  const auto zeros = std::ranges::count(workgroup, 0U);
  if (zeros && zeros != given.dimensions) misuse("a workgroup's size must be given along every axis, or along none");
  return {grid, zeros ? std::nullopt : std::optional(workgroup)};
}

/// A launch whose arguments suit its kernel.
struct CheckedLaunch {
  CheckedLaunch(UnpointProgram *program, const char *kernel, const UnpointGrid *given,
                std::span<const UnpointArgument> arguments)
      : kernels(*required(program, "the program")->kernels),
        signature(kernels.signatureOf(required(kernel, "the kernel's name"))) {
    std::optional<Size3> workgroupSize;
    std::tie(grid, workgroupSize) = readGrid(*required(given, "the grid"));
    values = valuesFor(signature, arguments);
    if (!std::ranges::count(grid.threads, 0U)) variant = &kernels.variantFor(signature, values, grid, workgroupSize);
  }

  runtime::Program &kernels;
  const Signature &signature;
  Grid grid;
  std::vector<runtime::Value> values;
  const runtime::Program::Variant *variant = nullptr; ///< none if no invocation runs
};

uint32_t effectsOf(const runtime::Program::Variant &variant) {
  const runtime::LoadedEntry &loaded = *variant.kernel.loaded;
  const bool sharesHeap = loaded.keepsAddresses && loaded.findInternal(InternalBuffer::Role::Heap);
  return (loaded.entry.prints.empty() ? 0 : UNPOINT_EFFECT_PRINTS) |
         (variant.statics ? UNPOINT_EFFECT_SHARES_STATICS : 0) | (sharesHeap ? UNPOINT_EFFECT_SHARES_HEAP : 0);
}

bool isWritten(const Placement &placement) {
  if (const auto *texture = std::get_if<TexturePlacement>(&placement.form)) return isWritable(texture->type);
  const auto *buffer = std::get_if<BufferPlacement>(&placement.form);
  return buffer && buffer->access == Access::ReadWrite;
}

} // namespace

UnpointStatus unpoint_program_prepare(UnpointProgram *program, const char *kernel, const UnpointGrid *grid,
                                      const UnpointArgument *arguments, size_t count, uint8_t *written,
                                      uint32_t *effects) {
  return guarded([&] {
    const CheckedLaunch launch(program, kernel, grid, spanOf<const UnpointArgument>(arguments, count));
    if (effects) *effects = launch.variant ? effectsOf(*launch.variant) : 0;
    for (size_t position = 0; written && position < count; ++position) {
      const char *name = arguments[position].name;
      const size_t index = name ? findArgument(launch.signature, name).value_or(position) : position;
      written[position] = launch.variant && isWritten(launch.variant->kernel.loaded->entry.placements[index]);
    }
  });
}

UnpointStatus unpoint_queue_create(UnpointDevice *device, UnpointQueue **queue) {
  return create(queue, [&] { return UnpointQueue(*required(device, "the device")); });
}

void unpoint_queue_destroy(UnpointQueue *queue) {
  if (!queue) return;
  // No status can carry it, and a trap must not pass in silence.
  if (awaitAndReport(queue, std::mem_fn(&device::Queue::drain)) == UNPOINT_TRAPPED)
    guarded([&] { queue->output.give(UNPOINT_OUTPUT_WARNING, concat(unpoint_error(), '\n')); });
  destroy(queue);
}

void unpoint_queue_set_output(UnpointQueue *queue, void (*output)(void *, UnpointOutput, const char *, size_t),
                              void *user) {
  guarded([&] { locked(queue, [&](device::Queue &) { queue->output = output ? Output{output, user} : Output(); }); });
}

UnpointStatus unpoint_queue_launch(UnpointQueue *queue, UnpointProgram *program, const char *kernel,
                                   const UnpointGrid *grid, const UnpointArgument *arguments, size_t count) {
  return guarded([&] {
    const CheckedLaunch launch(program, kernel, grid, spanOf<const UnpointArgument>(arguments, count));
    if (!launch.variant) return;
    const Output output = locked(queue, [&](device::Queue &own) {
      own.makeRoom();
      launch.kernels.launch(*launch.variant, own, launch.values, launch.grid, queue->reports);
      return queue->output;
    });
    output.give(UNPOINT_OUTPUT_WARNING, program->takeWarnings());
  });
}

UnpointStatus unpoint_queue_write(UnpointQueue *queue, const UnpointBuffer *to, const void *data, size_t size) {
  return enqueue(queue, [&](device::Queue &own) { own.write(viewOf(to), spanOf<const uint8_t>(data, size)); });
}

UnpointStatus unpoint_queue_copy(UnpointQueue *queue, const UnpointBuffer *to, const UnpointBuffer *from) {
  return enqueue(queue, [&](device::Queue &own) { own.copy(viewOf(to), viewOf(from)); });
}

UnpointStatus unpoint_queue_fill(UnpointQueue *queue, const UnpointBuffer *to, uint32_t word) {
  return enqueue(queue, [&](device::Queue &own) { own.fill(viewOf(to), word); });
}

UnpointStatus unpoint_queue_write_image(UnpointQueue *queue, const UnpointImage *to, const void *data, size_t size) {
  return enqueue(queue,
                 [&](device::Queue &own) { own.write(wholeImage(to, size), spanOf<const uint8_t>(data, size)); });
}

UnpointStatus unpoint_queue_flush(UnpointQueue *queue) {
  return guarded([&] { locked(queue, std::mem_fn(&device::Queue::flush)); });
}

UnpointStatus unpoint_queue_synchronize(UnpointQueue *queue) {
  return awaitAndReport(queue, std::mem_fn(&device::Queue::finish));
}

UnpointStatus unpoint_queue_read(UnpointQueue *queue, const UnpointBuffer *from, void *data, size_t size) {
  return awaitAndReport(queue, [&](device::Queue &own) { own.read(viewOf(from), spanOf<uint8_t>(data, size)); });
}

UnpointStatus unpoint_queue_read_image(UnpointQueue *queue, const UnpointImage *from, void *data, size_t size) {
  return awaitAndReport(queue,
                        [&](device::Queue &own) { own.read(wholeImage(from, size), spanOf<uint8_t>(data, size)); });
}

UnpointStatus unpoint_queue_mark(UnpointQueue *queue, UnpointEvent **event) {
  return create(event, [&] {
    return locked(queue, [](device::Queue &own) {
      own.makeRoom();
      UnpointEvent marked{own.mark()};
      own.flush();
      return marked;
    });
  });
}

UnpointStatus unpoint_queue_follow(UnpointQueue *queue, const UnpointEvent *event) {
  return enqueue(queue, [&](device::Queue &own) { own.follow(required(event, "the event")->event); });
}

void unpoint_event_destroy(UnpointEvent *event) { destroy(event); }

UnpointStatus unpoint_event_poll(const UnpointEvent *event, int *done) {
  return guarded([&] { *required(done, "its result") = eventOf(event).isDone(); });
}

UnpointStatus unpoint_event_wait(const UnpointEvent *event) {
  return guarded([&] { eventOf(event).wait(); });
}

UnpointStatus unpoint_event_seconds(const UnpointEvent *start, const UnpointEvent *end, double *seconds) {
  return guarded([&] {
    if (eventOf(start).context != eventOf(end).context) misuse("the events belong to different devices");
    const std::optional<double> elapsed = eventOf(end).secondsSince(eventOf(start));
    if (!elapsed) fail("the device has no clock");
    *required(seconds, "its result") = *elapsed;
  });
}
