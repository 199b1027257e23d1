// <unpoint/device.h> for C++17. Objects are shared handles, so copying one is cheap. A failure throws `Error`.
#pragma once

#include "device.h"

#include <algorithm>
#include <array>
#include <initializer_list>
#include <memory>
#include <stdexcept>
#include <string>
#include <type_traits>
#include <vector>

// The inner namespace keeps these apart from the names that kernels and the compiler have in the outer one.
namespace unpoint {
inline namespace host {

struct Error : std::runtime_error {
  explicit Error(UnpointStatus status) : runtime_error(unpoint_error()), status(status) {}
  UnpointStatus status;
};

inline void check(UnpointStatus status) {
  if (status != UNPOINT_DONE) throw Error(status);
}

template <class Object, void (*Destroy)(Object *)> class Handle {
public:
  /// Takes over an object of the C API.
  explicit Handle(Object *object) : object(object, Destroy) {}
  Object *get() const { return object.get(); }

protected:
  template <class Create, class... Arguments> static Object *made(Create create, Arguments... arguments) {
    Object *object = nullptr;
    check(create(arguments..., &object));
    return object;
  }

private:
  std::shared_ptr<Object> object;
};

struct Device : Handle<UnpointDevice, unpoint_device_destroy> {
  using Handle::Handle;
  explicit Device(const char *choice = {}) : Handle(made(unpoint_device_open, choice)) {}

  std::string name() const { return unpoint_device_name(get()); }
  void setTimeout(uint32_t milliseconds) const { unpoint_device_set_timeout(get(), milliseconds); }
};

template <class Element> struct Buffer : Handle<UnpointBuffer, unpoint_buffer_destroy> {
  static_assert(std::is_trivially_copyable_v<Element>);

  using Handle::Handle;
  Buffer(const Device &device, size_t count) : Handle(made(unpoint_buffer_create, device.get(), bytesIn(count))) {}

  size_t size() const { return unpoint_buffer_size(get()) / sizeof(Element); }
  Buffer view(size_t first, size_t count) const {
    return Buffer(made(unpoint_buffer_view, get(), bytesIn(first), bytesIn(count)));
  }

private:
  /// It saturates, so that too many are refused.
  static size_t bytesIn(size_t count) { return std::min(count, SIZE_MAX / sizeof(Element)) * sizeof(Element); }
};

struct Image : Handle<UnpointImage, unpoint_image_destroy> {
  using Handle::Handle;
  Image(const Device &device, const UnpointImageShape &shape)
      : Handle(made(unpoint_image_create, device.get(), &shape)) {}
};

struct Sampler {
  const char *modes;
};

struct WorkgroupMemory {
  size_t bytes;
};

struct Program : Handle<UnpointProgram, unpoint_program_destroy> {
  using Handle::Handle;
  /// `options` are words of `unpoint compile`, and `files` are linked together.
  Program(const Device &device, const std::vector<std::string> &files, const std::vector<std::string> &options = {})
      : Handle(load(device, files, options)) {}

private:
  static UnpointProgram *load(const Device &device, const std::vector<std::string> &files,
                              const std::vector<std::string> &options) {
    const Handle<UnpointJob, unpoint_job_destroy> job(unpoint_job_create());
    for (const std::string &file : files) unpoint_job_add_file(job.get(), file.c_str());
    for (const std::string &option : options) unpoint_job_add_option(job.get(), option.c_str());
    return made(unpoint_program_create, device.get(), nullptr, job.get());
  }
};

struct Event : Handle<UnpointEvent, unpoint_event_destroy> {
  using Handle::Handle;

  bool isDone() const {
    int done = 0;
    check(unpoint_event_poll(get(), &done));
    return done != 0;
  }
  void wait() const { check(unpoint_event_wait(get())); }
  double secondsSince(const Event &start) const {
    double seconds = 0;
    check(unpoint_event_seconds(start.get(), get(), &seconds));
    return seconds;
  }
};

/// So many threads along one, two or three axes.
struct Grid : UnpointGrid {
  Grid(uint32_t x) : UnpointGrid{1, {x}, {}, {}} {}
  Grid(uint32_t x, uint32_t y) : UnpointGrid{2, {x, y}, {}, {}} {}
  Grid(uint32_t x, uint32_t y, uint32_t z) : UnpointGrid{3, {x, y, z}, {}, {}} {}

  Grid inGroupsOf(uint32_t x, uint32_t y = 1, uint32_t z = 1) const {
    Grid grid = *this;
    std::copy_n(std::array{x, y, z}.begin(), 3, grid.workgroup_size);
    return grid;
  }
};

namespace detail {

template <class T> UnpointArgument describe(UnpointArgumentKind kind) {
  UnpointArgument argument{};
  argument.kind = kind;
  argument.size = sizeof(T);
  if (std::is_integral_v<T>) argument.number = std::is_signed_v<T> ? UNPOINT_NUMBER_SIGNED : UNPOINT_NUMBER_UNSIGNED;
  if (std::is_floating_point_v<T>) argument.number = UNPOINT_NUMBER_FLOAT;
  return argument;
}

template <class T> UnpointArgument argumentOf(const T &value) {
  static_assert(std::is_trivially_copyable_v<T> && !std::is_pointer_v<T> && !std::is_array_v<T>,
                "pass a Buffer, or a value that can be copied as bytes");
  UnpointArgument argument = describe<T>(UNPOINT_ARGUMENT_VALUE);
  argument.data = &value;
  return argument;
}
template <class Element> UnpointArgument argumentOf(const Buffer<Element> &buffer) {
  UnpointArgument argument = describe<Element>(UNPOINT_ARGUMENT_BUFFER);
  argument.buffer = buffer.get();
  return argument;
}
inline UnpointArgument argumentOf(std::nullptr_t) { return {}; }
inline UnpointArgument argumentOf(const Image &image) {
  return {UNPOINT_ARGUMENT_IMAGE, {}, {}, {}, {}, {}, image.get()};
}
inline UnpointArgument argumentOf(Sampler sampler) {
  return {UNPOINT_ARGUMENT_SAMPLER, {}, {}, sampler.modes, {}, {}, {}};
}
inline UnpointArgument argumentOf(WorkgroupMemory memory) {
  return {UNPOINT_ARGUMENT_WORKGROUP, {}, {}, {}, memory.bytes, {}, {}};
}
inline UnpointArgument argumentOf(const UnpointArgument &argument) { return argument; }

} // namespace detail

/// An argument for the parameter of this name. Use it within the call of `launch`.
template <class T> UnpointArgument named(const char *name, const T &value) {
  UnpointArgument argument = detail::argumentOf(value);
  argument.name = name;
  return argument;
}

struct Queue : Handle<UnpointQueue, unpoint_queue_destroy> {
  using Handle::Handle;
  explicit Queue(const Device &device) : Handle(made(unpoint_queue_create, device.get())) {}

  template <class... Values>
  void launch(const Program &program, const char *kernel, const Grid &grid, const Values &...values) const {
    const std::array<UnpointArgument, sizeof...(Values)> arguments = {detail::argumentOf(values)...};
    check(unpoint_queue_launch(get(), program.get(), kernel, &grid, arguments.data(), arguments.size()));
  }

  template <class Element> void write(const Buffer<Element> &to, const std::vector<Element> &elements) const {
    check(unpoint_queue_write(get(), to.get(), elements.data(), elements.size() * sizeof(Element)));
  }
  template <class Number> void write(const Image &to, const std::vector<Number> &numbers) const {
    check(unpoint_queue_write_image(get(), to.get(), numbers.data(), numbers.size() * sizeof(Number)));
  }
  template <class Element> void copy(const Buffer<Element> &to, const Buffer<Element> &from) const {
    check(unpoint_queue_copy(get(), to.get(), from.get()));
  }
  template <class Element> void fill(const Buffer<Element> &to, uint32_t word) const {
    check(unpoint_queue_fill(get(), to.get(), word));
  }

  template <class Element> std::vector<Element> read(const Buffer<Element> &from) const {
    std::vector<Element> elements(from.size());
    check(unpoint_queue_read(get(), from.get(), elements.data(), elements.size() * sizeof(Element)));
    return elements;
  }
  template <class Number> std::vector<Number> read(const Image &from) const {
    std::vector<Number> numbers(unpoint_image_size(from.get()) / sizeof(Number));
    check(unpoint_queue_read_image(get(), from.get(), numbers.data(), numbers.size() * sizeof(Number)));
    return numbers;
  }

  void flush() const { check(unpoint_queue_flush(get())); }
  void synchronize() const { check(unpoint_queue_synchronize(get())); }
  Event mark() const {
    UnpointEvent *event = nullptr;
    check(unpoint_queue_mark(get(), &event));
    return Event(event);
  }
  void follow(const Event &event) const { check(unpoint_queue_follow(get(), event.get())); }
};

} // namespace host
} // namespace unpoint
