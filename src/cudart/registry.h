// What the constructors of a program's CUDA files have told the runtime. It needs no device.
#pragma once

#include "abi/cuda_image.h"

#include <deque>
#include <map>

namespace unpoint::cudart {

template <class Item> struct Registered {
  const CudaImage *image;
  const Item *item;
};

struct Registry {
  std::deque<CudaImage> images;
  // By the addresses that stand for them in the host.
  std::map<const void *, Registered<CudaImage::Kernel>> kernels;
  std::map<const void *, Registered<CudaImage::Variable>> variables;
  std::set<const CudaImage::Variable *> initialized; ///< of the managed ones, which outlast a reset

  /// Those whose code is linked with this one's, itself among them.
  std::vector<const CudaImage *> linkedWith(const CudaImage &image) const;
};

/// It is never destroyed, since the program's own destructors may call the API.
Registry &registry();

} // namespace unpoint::cudart
