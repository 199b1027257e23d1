#pragma once

#include "abi/cuda_image.h"
#include "cudart/error.h"
#include "runtime/program.h"

namespace unpoint::cudart {

/// One launch, with its own copy of the arguments.
struct Launch {
  const CudaImage *image;
  std::string_view symbol;
  dim3 grid, block;
  size_t sharedBytes = 0;    ///< the dynamic ones
  size_t allSharedBytes = 0; ///< with the kernel's own
  std::vector<Bytes> arguments;
};

/// The variant that a launch was given, with all that decided that. Most kernels are launched the same way each time.
class Fit {
public:
  Fit(const Launch &launch, std::span<const runtime::Value> values, const runtime::Program::Variant &variant)
      : variant(&variant), shape(shapeOf(launch)) {
    std::ranges::transform(values, std::back_inserter(places), placeOf);
  }

  bool fits(const Launch &launch, std::span<const runtime::Value> values) const {
    return shape == shapeOf(launch) && std::ranges::equal(values, places, {}, placeOf);
  }

  const runtime::Program::Variant *variant;

private:
  using Shape = std::array<size_t, 7>;
  /// A value's kind, and a view's buffer and bounds.
  using Place = std::tuple<size_t, VkBuffer, uint64_t, uint64_t, uint64_t>;

  static Shape shapeOf(const Launch &it) {
    return {it.grid.x, it.grid.y, it.grid.z, it.block.x, it.block.y, it.block.z, it.sharedBytes};
  }

  static Place placeOf(const runtime::Value &value) {
    const auto *view = std::get_if<device::BufferView>(&value);
    return view ? Place(value.index(), view->buffer->handle, view->offset, view->size, view->lead)
                : Place(value.index(), nullptr, 0, 0, 0);
  }

  Shape shape;
  std::vector<Place> places;
};

} // namespace unpoint::cudart
