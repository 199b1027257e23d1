#include "cudart/registry.h"

#include "cudart/calls.h"

#include <cstring>

namespace unpoint::cudart {

Registry &registry() {
  static auto &all = *new Registry;
  return all;
}

std::vector<const CudaImage *> Registry::linkedWith(const CudaImage &image) const {
  if (image.kind != CudaImage::relocatable) return {&image};
  std::vector<const CudaImage *> linked;
  for (const CudaImage &other : images)
    if (other.kind == image.kind) linked.push_back(&other);
  return linked;
}

namespace {

/// What Clang puts round an image.
struct Wrapper {
  uint32_t magic, version;
  const char *image;
};

template <class Item>
void add(std::map<const void *, Registered<Item>> &known, const CudaImage *image, std::vector<Item> CudaImage::*list,
         const void *address, std::string_view name) {
  if (!image) return;
  if (const auto found = std::ranges::find(image->*list, name, &Item::name); found != (image->*list).end())
    known[address] = {image, &*found};
}

} // namespace
} // namespace unpoint::cudart

using namespace unpoint;
using namespace unpoint::cudart;

#pragma GCC visibility push(default)
extern "C" {

const CudaImage *__cudaRegisterFatBinary(const Wrapper *wrapper) {
  const CudaImage *image = nullptr;
  guarded([&] {
    encoding::Length length = 0;
    std::memcpy(&length, wrapper->image, sizeof length);
    encoding::Decoder decoder{{wrapper->image + sizeof length, length}};
    if (encoding::Decoder(decoder).next<uint32_t>() != CudaImage::currentFormat)
      throw Error(cudaErrorInvalidKernelImage, "this program was built by a later Unpoint, or by another compiler");
    image = &registry().images.emplace_back(decoder.next<CudaImage>());
  });
  return image;
}

void __cudaRegisterFunction(const CudaImage *image, const void *address, const char *name) {
  guarded([&] { add(registry().kernels, image, &CudaImage::kernels, address, name); });
}

void __cudaRegisterVar(const CudaImage *image, const void *address, const char *name) {
  guarded([&] { add(registry().variables, image, &CudaImage::variables, address, name); });
}

/// The host may read a managed variable before it makes any call.
void __cudaRegisterFatBinaryEnd(const CudaImage *image) {
  guarded([&] {
    for (const auto &[address, variable] : registry().variables)
      if (variable.image == image && variable.item->isManaged && !variable.item->initializer.empty()) {
        session().kernels.addressOf(variable);
        session().synchronize();
      }
  });
}

/// The registry has its own copy, which launches from other destructors may still need.
void __cudaUnregisterFatBinary(const CudaImage * /*image*/) {}

} // extern "C"
#pragma GCC visibility pop
