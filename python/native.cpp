// The C API as Python objects. The package checks types; this releases the interpreter's lock around each call, and
// keeps a closed device, a signal or a fork from doing harm.
#include "sender.h"
#include "trap_ledger.h"

#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>
#include <nanobind/stl/array.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>
#include <unpoint/device.h>

#include <atomic>
#include <memory>
#include <pthread.h>
#include <unistd.h>

namespace nb = nanobind;

namespace {

std::atomic<bool> hasUsedVulkan = false;
/// A child of a fork has none of the driver's threads, and its locks may be held for good.
bool isForked = false;

thread_local bool isInCall = false;
/// What the library said during the thread's present call.
thread_local std::vector<std::pair<UnpointOutput, std::string>> outputs;

/// A driver's messages and a kernel's prints need not be UTF-8.
nb::object decode(std::string_view text) {
  return nb::steal(PyUnicode_DecodeUTF8(text.data(), static_cast<Py_ssize_t>(text.size()), "replace"));
}

[[noreturn]] void fail(UnpointStatus status, std::string_view message) {
  const nb::object error =
      nb::module_::import_("unpoint.errors").attr("error_for")(static_cast<int>(status), decode(message));
  PyErr_SetObject(error.type().ptr(), error.ptr());
  throw nb::python_error();
}

void checkProcess() {
  if (isForked)
    fail(UNPOINT_DEVICE_LOST, "this process was forked from one that had opened a device, so it cannot use any; "
                              "with multiprocessing, choose the start method 'spawn' or 'forkserver'");
}

/// Python handles signals only in its main thread. An exception stays set until `call` throws it.
int runSignalHandlers(void * /*user*/) {
  if (!isInCall || gettid() != getpid()) return 0;
  const nb::gil_scoped_acquire interpreter;
  return PyErr_CheckSignals();
}

/// While the program ends, Python may end a daemon thread here, by unwinding through code that cannot take it.
void returnToInterpreter(PyThreadState *thread) {
  try {
    PyEval_RestoreThread(thread);
  } catch (...) {
    while (true) pause();
  }
}

void call(const auto &work) {
  checkProcess();
  if (isInCall) fail(UNPOINT_WRONG_USAGE, "a signal handler cannot use a device while the program waits for one");
  isInCall = true;
  PyThreadState *thread = PyEval_SaveThread();
  const UnpointStatus status = work();
  returnToInterpreter(thread);
  isInCall = false;
  if (PyErr_Occurred()) throw nb::python_error();
  // What is delivered may make more calls.
  const std::string message = status == UNPOINT_DONE ? "" : unpoint_error();
  for (const auto &[kind, text] : std::exchange(outputs, {}))
    nb::module_::import_("unpoint.errors").attr("deliver")(kind == UNPOINT_OUTPUT_WARNING, decode(text));
  if (status != UNPOINT_DONE) fail(status, message);
}

template <class Object> using Shared = std::shared_ptr<Object>;

template <class Object> Shared<Object> own(Object *made, void (*destroy)(Object *)) {
  return {made, [destroy](Object *object) {
            if (!isForked) destroy(object);
          }};
}

template <class Object> Shared<Object> create(void (*destroy)(Object *), const auto &make) {
  Object *made = nullptr;
  call([&] { return make(&made); });
  return own(made, destroy);
}

/// Another thread may close it during a call, which therefore holds a share of its own.
template <class Object> struct Closable {
  Shared<Object> open() const {
    checkProcess();
    if (!handle) fail(UNPOINT_DEVICE_LOST, "the device has been closed");
    return handle;
  }

  Shared<Object> handle;
};

struct Device : Closable<UnpointDevice> {};
struct OpenQueue {
  explicit OpenQueue(Shared<UnpointQueue> queue) : handle(std::move(queue)), sender(handle.get()) {}

  Shared<UnpointQueue> handle;
  Sender sender;
  std::timed_mutex turn; ///< unlike the library's own lock, a thread can wait for this and still see Ctrl-C
  TrapLedger traps;
  std::atomic<bool> isBehind = false; ///< the last call on it was interrupted
};
struct Queue : Closable<OpenQueue> {};
struct Buffer {
  Shared<UnpointBuffer> handle;
};
struct Image {
  Shared<UnpointImage> handle;
};
struct Program {
  Shared<UnpointProgram> handle;
};

using Bytes = nb::ndarray<uint8_t, nb::ndim<1>, nb::c_contig, nb::device::cpu>;
using ConstBytes = nb::ndarray<const uint8_t, nb::ndim<1>, nb::c_contig, nb::device::cpu>;
/// The number of dimensions, then the threads and the workgroup's size along three axes.
using Grid = std::array<uint32_t, 7>;

UnpointGrid gridFrom(const Grid &grid) {
  return {grid[0], {grid[1], grid[2], grid[3]}, {grid[4], grid[5], grid[6]}, {}};
}

UnpointArgument argumentFrom(nb::handle item) {
  if (nb::isinstance<Buffer>(item))
    return {.kind = UNPOINT_ARGUMENT_BUFFER, .buffer = nb::cast<Buffer &>(item).handle.get()};
  if (nb::isinstance<nb::bytes>(item)) {
    const auto value = nb::borrow<nb::bytes>(item);
    return {.kind = UNPOINT_ARGUMENT_VALUE, .data = value.data(), .size = value.size()};
  }
  if (item.is_none()) return {.kind = UNPOINT_ARGUMENT_NULL};
  if (nb::isinstance<Image>(item))
    return {.kind = UNPOINT_ARGUMENT_IMAGE, .image = nb::cast<Image &>(item).handle.get()};
  if (nb::isinstance<nb::str>(item))
    return {.kind = UNPOINT_ARGUMENT_SAMPLER, .data = nb::borrow<nb::str>(item).c_str()};
  return {.kind = UNPOINT_ARGUMENT_WORKGROUP, .size = nb::cast<size_t>(item)};
}

/// They point into the items.
std::vector<UnpointArgument> argumentsFrom(const nb::list &items) {
  std::vector<UnpointArgument> arguments;
  arguments.reserve(items.size());
  for (const nb::handle item : items) arguments.push_back(argumentFrom(item));
  return arguments;
}

Device openDevice(const std::optional<std::string> &choice) {
  hasUsedVulkan = true;
  Device device{{create(unpoint_device_destroy, [&](UnpointDevice **made) {
    return unpoint_device_open(choice ? choice->c_str() : nullptr, made);
  })}};
  unpoint_device_set_interrupt(device.handle.get(), runSignalHandlers, nullptr);
  return device;
}

std::vector<std::pair<std::string, std::string>> listDevices() {
  using List = std::vector<std::pair<std::string, std::string>>;
  hasUsedVulkan = true;
  List found;
  const auto add = [](void *list, const char *name, const char *driver) {
    static_cast<List *>(list)->emplace_back(name, driver);
  };
  call([&] { return unpoint_device_list(add, &found); });
  return found;
}

Queue createQueue(const Device &device, bool prints) {
  const auto keep = [](void *user, UnpointOutput kind, const char *text, size_t size) {
    if (user || kind == UNPOINT_OUTPUT_WARNING) outputs.emplace_back(kind, std::string(text, size));
  };
  const auto owner = device.open();
  const auto queue =
      create(unpoint_queue_destroy, [&](UnpointQueue **made) { return unpoint_queue_create(owner.get(), made); });
  unpoint_queue_set_output(queue.get(), keep, prints ? queue.get() : nullptr);
  return {{own<OpenQueue>(new OpenQueue(queue), [](OpenQueue *open) { delete open; })}};
}

Program loadProgram(const Device &device, const std::vector<nb::bytes> &paths,
                    const std::vector<std::pair<std::string, nb::bytes>> &sources,
                    const std::vector<std::string> &options) {
  const Shared<UnpointJob> job(unpoint_job_create(), unpoint_job_destroy);
  for (const nb::bytes &path : paths) unpoint_job_add_file(job.get(), path.c_str());
  for (const auto &[path, text] : sources) unpoint_job_add_source(job.get(), path.c_str(), text.data(), text.size());
  for (const std::string &option : options) unpoint_job_add_option(job.get(), option.c_str());
  const auto owner = device.open();
  return {create(unpoint_program_destroy,
                 [&](UnpointProgram **made) { return unpoint_program_create(owner.get(), nullptr, job.get(), made); })};
}

void bindDevice(nb::module_ &module) {
  nb::class_<Device>(module, "Device")
      .def(nb::new_(&openDevice), nb::arg("choice").none())
      .def("name", [](const Device &device) { return decode(unpoint_device_name(device.open().get())); })
      .def("close", [](Device &device) { device.handle.reset(); })
      .def("queue", &createQueue, nb::arg("prints"))
      .def("load", &loadProgram)
      .def("buffer",
           [](const Device &device, size_t size) {
             const auto owner = device.open();
             return Buffer{create(unpoint_buffer_destroy, [&](UnpointBuffer **made) {
               return unpoint_buffer_create(owner.get(), size, made);
             })};
           })
      .def("image", [](const Device &device, const char *dimension, const char *format, std::array<uint32_t, 3> size,
                       uint32_t layers, uint32_t levels) {
        const UnpointImageShape shape{dimension, format, {size[0], size[1], size[2]}, layers, levels};
        const auto owner = device.open();
        return Image{create(unpoint_image_destroy,
                            [&](UnpointImage **made) { return unpoint_image_create(owner.get(), &shape, made); })};
      });
}

void bindMemory(nb::module_ &module) {
  const nb::class_<Image> image(module, "Image");
  nb::class_<Buffer>(module, "Buffer")
      .def("view",
           [](const Buffer &buffer, size_t offset, size_t size) {
             return Buffer{create(unpoint_buffer_destroy, [&](UnpointBuffer **made) {
               return unpoint_buffer_view(buffer.handle.get(), offset, size, made);
             })};
           })
      .def("mapping", [](const Buffer &buffer) -> std::optional<nb::ndarray<nb::numpy, uint8_t, nb::ndim<1>>> {
        void *bytes = unpoint_buffer_mapping(buffer.handle.get());
        if (!bytes) return std::nullopt;
        return {{bytes, {unpoint_buffer_size(buffer.handle.get())}, nb::find(buffer)}};
      });
}

void bindProgram(nb::module_ &module) {
  nb::class_<Program>(module, "Program")
      .def("signatures", [](const Program &program) { return unpoint_program_signatures(program.handle.get()); })
      .def("derive",
           [](const Program &program, const char *kernel, const std::vector<std::string> &options) {
             std::vector<const char *> words;
             words.reserve(options.size());
             for (const std::string &option : options) words.push_back(option.c_str());
             return Program{create(unpoint_program_destroy, [&](UnpointProgram **made) {
               return unpoint_program_derive(program.handle.get(), kernel, words.data(), words.size(), made);
             })};
           })
      .def("prepare", [](const Program &program, const char *kernel, const Grid &given, const nb::list &items) {
        const UnpointGrid grid = gridFrom(given);
        const std::vector<UnpointArgument> arguments = argumentsFrom(items);
        std::vector<uint8_t> written(arguments.size());
        uint32_t effects = 0;
        call([&] {
          return unpoint_program_prepare(program.handle.get(), kernel, &grid, arguments.data(), arguments.size(),
                                         written.data(), &effects);
        });
        return std::pair(written, effects);
      });
}

void onQueue(const Queue &queue, auto function, auto... arguments) {
  const auto open = queue.open();
  call([&] {
    std::unique_lock turn(open->turn, std::try_to_lock);
    while (!turn && !runSignalHandlers(nullptr)) std::ignore = turn.try_lock_for(std::chrono::milliseconds(50));
    const UnpointStatus status = turn ? function(open->handle.get(), arguments...) : UNPOINT_CANCELLED;
    open->isBehind = status == UNPOINT_CANCELLED;
    return status;
  });
  if (const auto failure = open->sender.takeFailure()) fail(failure->first, failure->second);
}

void waitOnQueue(const Queue &queue, auto function, auto... arguments) {
  std::optional<std::string> trap;
  onQueue(queue, [&, open = queue.open()](UnpointQueue *handle) {
    const UnpointStatus status = function(handle, arguments...);
    trap = open->traps.noteWait(status);
    return status;
  });
  if (trap) fail(UNPOINT_TRAPPED, *trap);
}

void launch(const Queue &queue, const Program &program, const char *kernel, const Grid &given, const nb::list &items) {
  const UnpointGrid grid = gridFrom(given);
  const std::vector<UnpointArgument> arguments = argumentsFrom(items);
  onQueue(queue, [&, open = queue.open()](UnpointQueue *handle) {
    open->traps.noteLaunch();
    const UnpointStatus status =
        unpoint_queue_launch(handle, program.handle.get(), kernel, &grid, arguments.data(), arguments.size());
    return status == UNPOINT_DONE ? open->sender.afterLaunch() : status;
  });
}

void bindQueue(nb::module_ &module) {
  nb::class_<Queue>(module, "Queue")
      .def("launch", &launch)
      .def("synchronize", [](const Queue &queue) { waitOnQueue(queue, unpoint_queue_synchronize); })
      .def("copy", [](const Queue &queue, const Buffer &to,
                      const Buffer &from) { onQueue(queue, unpoint_queue_copy, to.handle.get(), from.handle.get()); })
      .def("write",
           [](const Queue &queue, const Buffer &to, const ConstBytes &bytes) {
             onQueue(queue, unpoint_queue_write, to.handle.get(), bytes.data(), bytes.size());
           })
      .def(
          "read",
          [](const Queue &queue, const Buffer &from, const Bytes &bytes) {
            waitOnQueue(queue, unpoint_queue_read, from.handle.get(), bytes.data(), bytes.size());
          },
          nb::arg(), nb::arg().noconvert())
      .def("write_image",
           [](const Queue &queue, const Image &to, const ConstBytes &bytes) {
             onQueue(queue, unpoint_queue_write_image, to.handle.get(), bytes.data(), bytes.size());
           })
      .def(
          "read_image",
          [](const Queue &queue, const Image &from, const Bytes &bytes) {
            waitOnQueue(queue, unpoint_queue_read_image, from.handle.get(), bytes.data(), bytes.size());
          },
          nb::arg(), nb::arg().noconvert())
      .def("is_behind", [](const Queue &queue) { return queue.handle && queue.handle->isBehind; })
      .def("close", [](Queue &queue) { queue.handle.reset(); })
      .def("abandon", [](Queue &queue) {
        // Destroying it would wait for a kernel that may never end.
        static auto &kept = *new std::vector<Shared<OpenQueue>>();
        kept.push_back(std::move(queue.handle));
      });
}

} // namespace

NB_MODULE(_native, module) {
  // Arrays that outlive the interpreter are the user's, and no fault of ours.
  nb::set_leak_warnings(false);
  pthread_atfork(nullptr, nullptr, [] { isForked = hasUsedVulkan; });
  module.attr("PRINTS") = static_cast<int>(UNPOINT_EFFECT_PRINTS);
  module.attr("SHARES_STATICS") = static_cast<int>(UNPOINT_EFFECT_SHARES_STATICS);
  module.attr("SHARES_HEAP") = static_cast<int>(UNPOINT_EFFECT_SHARES_HEAP);
  // Python has no way to change the status once its exit has begun.
  module.def("fail_at_exit",
             [] { [[maybe_unused]] static const int once = Py_AtExit([] { std::exit(EXIT_FAILURE); }); });
  module.def("version", &unpoint_version);
  module.def("is_forked", [] { return isForked; });
  module.def("devices", &listDevices);
  bindMemory(module);
  bindProgram(module);
  bindQueue(module);
  bindDevice(module);
}
