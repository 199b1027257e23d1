// What the functions of <unpoint/device.h> share: their objects, and turning exceptions into statuses.
#pragma once

#include "abi/error.h"
#include "api/compiler.h"
#include "device/buffer.h"
#include "device/image.h"
#include "runtime/region_numbers.h"
#include "unpoint/device.h"

struct UnpointDevice {
  std::shared_ptr<unpoint::device::Context> context;
  std::shared_ptr<unpoint::runtime::RegionNumbers> numbers = std::make_shared<unpoint::runtime::RegionNumbers>();
};

struct UnpointBuffer {
  unpoint::device::BufferView view;
};

struct UnpointImage {
  std::shared_ptr<unpoint::device::Image> image;
};

namespace unpoint::api {

/// For the exception that is being handled. Sets the thread's message.
UnpointStatus statusOfException() noexcept;

UnpointStatus guarded(const auto &work) noexcept {
  const ThreadCancellationOff untilTheEnd;
  try {
    work();
    return UNPOINT_DONE;
  } catch (const std::exception &) {
    return statusOfException();
  }
}

template <class T> T *required(T *pointer, const char *what) {
  if (!pointer) misuse("the call was given null for ", what);
  return pointer;
}

/// `make` gives the object by value.
template <class Object> UnpointStatus create(Object **place, const auto &make) noexcept {
  return guarded([&] {
    *required(place, "its result") = nullptr;
    *place = new Object(make()); // NOLINT(bugprone-unhandled-exception-at-new): `guarded` handles it
  });
}

template <class Object> void destroy(Object *object) noexcept {
  const ThreadCancellationOff untilTheEnd;
  delete object;
}

} // namespace unpoint::api
