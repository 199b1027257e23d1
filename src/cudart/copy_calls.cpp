// The API's copies and fills.
#include "cudart/calls.h"

#include <cstring>

using namespace unpoint;
using namespace unpoint::cudart;
using device::BufferView;

namespace {

Box rowsAt(const void *start, size_t pitch = 0) {
  return {static_cast<uint8_t *>(const_cast<void *>(start)), pitch, 0};
}

Box boxOf(const cudaPitchedPtr &memory, cudaPos at = {}) {
  const size_t slicePitch = memory.pitch * memory.ysize;
  return {static_cast<uint8_t *>(memory.ptr) + at.x + at.y * memory.pitch + at.z * slicePitch, memory.pitch,
          slicePitch};
}

bool isEmpty(cudaExtent extent) { return !extent.width || !extent.height || !extent.depth; }

/// None if it is ordinary memory of the host's.
std::optional<BufferView> viewOf(Box box, cudaExtent extent) {
  require(box.start);
  require(extent.height == 1 || extent.width <= box.pitch, cudaErrorInvalidPitchValue);
  const size_t bytes = (extent.depth - 1) * box.slicePitch + (extent.height - 1) * box.pitch + extent.width;
  const std::optional<BufferView> view = session().memory.viewFrom(box.start);
  if (view && view->size >= bytes) return view->part(0, bytes);
  // The host may have registered only a part of its array.
  const auto *allocation = view ? session().memory.find(box.start)->first : nullptr;
  require(!allocation || (allocation->isRegistered && box.start != allocation->address() + view->lead));
  return std::nullopt;
}

/// Gives `visit` the offsets of each row in both boxes, and its length. Rows that follow each other count as one.
void forEachRow(Box one, Box other, cudaExtent extent, const auto &visit) {
  if (one.pitch == extent.width && other.pitch == extent.width) extent.width *= std::exchange(extent.height, 1);
  for (size_t slice = 0; slice < extent.depth; ++slice)
    for (size_t row = 0; row < extent.height; ++row)
      visit(slice * one.slicePitch + row * one.pitch, slice * other.slicePitch + row * other.pitch, extent.width);
}

void fillRow(const BufferView &row, uint32_t word) {
  // The pattern repeats within a word, and the row starts at a multiple of its length.
  const auto bytes = std::bit_cast<std::array<uint8_t, sizeof word>>(word);
  const uint64_t head = std::min(-row.offset % sizeof word, row.size), tail = (row.size - head) % sizeof word;
  device::Queue &queue = session().queue;
  if (head) queue.write(row, std::span(bytes).first(head));
  if (head + tail < row.size) queue.fill(row.part(head, row.size - head - tail), word);
  if (tail) queue.write(row.part(row.size - tail, tail), std::span(bytes).first(tail));
}

/// For a call that is not asynchronous.
cudaError_t atOnce(const std::function<Work()> &describe) {
  return guarded([&] {
    session().submit(nullptr, describe());
    session().synchronize();
  });
}

cudaError_t inStream(cudaStream_t stream, const std::function<Work()> &describe) {
  return guarded([&] { session().submit(stream, describe()); });
}

Work linearCopy(void *to, const void *from, size_t bytes, cudaMemcpyKind kind) {
  return copyOf(rowsAt(to), rowsAt(from), {bytes, 1, 1}, kind);
}

/// A CUDA array's rows, from a byte of one of them.
Box rowsOf(cudaArray_const_t array, size_t byte, size_t row) {
  return given(array, cudaErrorInvalidResourceHandle).from(byte, row, 0);
}

} // namespace

Work cudart::copyOf(Box to, Box from, cudaExtent extent, cudaMemcpyKind kind) {
  require(kind >= 0 && kind <= cudaMemcpyDefault, cudaErrorInvalidMemcpyDirection);
  if (isEmpty(extent)) return [] {};
  const std::optional<BufferView> target = viewOf(to, extent), source = viewOf(from, extent);
  require(target || (kind != cudaMemcpyHostToDevice && kind != cudaMemcpyDeviceToDevice));
  require(source || (kind != cudaMemcpyDeviceToHost && kind != cudaMemcpyDeviceToDevice));
  // No copy from the host to the host is asynchronous.
  const auto isOfHost = [](Box box) {
    const auto found = session().memory.find(box.start);
    return !found || found->first->type == cudaMemoryTypeHost;
  };
  const bool isAmongPinned = target && isOfHost(to) && isOfHost(from);
  return [=] {
    device::Queue &queue = session().queue;
    if (!target) session().synchronize();
    forEachRow(to, from, extent, [&](size_t toOffset, size_t fromOffset, size_t bytes) {
      if (target && source)
        queue.copy(target->part(toOffset, bytes), source->part(fromOffset, bytes));
      else if (target)
        queue.write(target->part(toOffset, bytes), {from.start + fromOffset, bytes});
      else if (source)
        queue.read(source->part(fromOffset, bytes), {to.start + toOffset, bytes});
      else
        std::memmove(to.start + toOffset, from.start + fromOffset, bytes);
    });
    if (isAmongPinned) session().synchronize();
  };
}

Work cudart::copyOf(const cudaMemcpy3DParms &copy) {
  cudaExtent extent = copy.extent;
  if (cudaArray_const_t array = copy.srcArray ? copy.srcArray : copy.dstArray) extent.width *= array->texelBytes;
  const auto side = [](cudaArray_const_t array, cudaPos at, const cudaPitchedPtr &memory) {
    return array ? array->from(at.x * array->texelBytes, at.y, at.z) : boxOf(memory, at);
  };
  return copyOf(side(copy.dstArray, copy.dstPos, copy.dstPtr), side(copy.srcArray, copy.srcPos, copy.srcPtr), extent,
                copy.kind);
}

Work cudart::fillOf(Box to, cudaExtent extent, uint32_t value, size_t width) {
  if (isEmpty(extent)) return [] {};
  const std::optional<BufferView> target = viewOf(to, extent);
  require(target && (width == 1 || width == 2 || width == 4) && target->offset % width == 0);
  const uint32_t word = width == 1 ? (value & 0xff) * 0x01010101 : width == 2 ? (value & 0xffff) * 0x00010001 : value;
  return [=] {
    forEachRow(to, to, extent,
               [&](size_t offset, size_t, size_t bytes) { fillRow(target->part(offset, bytes), word); });
  };
}

cudaError_t cudaMemcpy(void *to, const void *from, size_t bytes, cudaMemcpyKind kind) {
  return atOnce([&] { return linearCopy(to, from, bytes, kind); });
}

cudaError_t cudaMemcpyAsync(void *to, const void *from, size_t bytes, cudaMemcpyKind kind, cudaStream_t stream) {
  return inStream(stream, [&] { return linearCopy(to, from, bytes, kind); });
}

cudaError_t cudaMemcpy2D(void *to, size_t toPitch, const void *from, size_t fromPitch, size_t width, size_t height,
                         cudaMemcpyKind kind) {
  return atOnce([&] { return copyOf(rowsAt(to, toPitch), rowsAt(from, fromPitch), {width, height, 1}, kind); });
}

cudaError_t cudaMemcpy2DAsync(void *to, size_t toPitch, const void *from, size_t fromPitch, size_t width, size_t height,
                              cudaMemcpyKind kind, cudaStream_t stream) {
  return inStream(stream,
                  [&] { return copyOf(rowsAt(to, toPitch), rowsAt(from, fromPitch), {width, height, 1}, kind); });
}

cudaError_t cudaMemcpy3D(const cudaMemcpy3DParms *copy) {
  return atOnce([&] { return copyOf(given(copy)); });
}

cudaError_t cudaMemcpy3DAsync(const cudaMemcpy3DParms *copy, cudaStream_t stream) {
  return inStream(stream, [&] { return copyOf(given(copy)); });
}

cudaError_t cudaMemcpyToSymbol(const void *symbol, const void *from, size_t bytes, size_t offset, cudaMemcpyKind kind) {
  return atOnce([&] { return linearCopy(addressInVariable(symbol, offset, bytes), from, bytes, kind); });
}

cudaError_t cudaMemcpyFromSymbol(void *to, const void *symbol, size_t bytes, size_t offset, cudaMemcpyKind kind) {
  return atOnce([&] { return linearCopy(to, addressInVariable(symbol, offset, bytes), bytes, kind); });
}

cudaError_t cudaMemcpyToSymbolAsync(const void *symbol, const void *from, size_t bytes, size_t offset,
                                    cudaMemcpyKind kind, cudaStream_t stream) {
  return inStream(stream, [&] { return linearCopy(addressInVariable(symbol, offset, bytes), from, bytes, kind); });
}

cudaError_t cudaMemcpyFromSymbolAsync(void *to, const void *symbol, size_t bytes, size_t offset, cudaMemcpyKind kind,
                                      cudaStream_t stream) {
  return inStream(stream, [&] { return linearCopy(to, addressInVariable(symbol, offset, bytes), bytes, kind); });
}

cudaError_t cudaMemcpyToArray(cudaArray_t to, size_t byte, size_t row, const void *from, size_t bytes,
                              cudaMemcpyKind kind) {
  return atOnce([&] { return linearCopy(rowsOf(to, byte, row).start, from, bytes, kind); });
}

cudaError_t cudaMemcpyFromArray(void *to, cudaArray_const_t from, size_t byte, size_t row, size_t bytes,
                                cudaMemcpyKind kind) {
  return atOnce([&] { return linearCopy(to, rowsOf(from, byte, row).start, bytes, kind); });
}

cudaError_t cudaMemcpy2DToArray(cudaArray_t to, size_t byte, size_t row, const void *from, size_t pitch, size_t width,
                                size_t height, cudaMemcpyKind kind) {
  return atOnce([&] { return copyOf(rowsOf(to, byte, row), rowsAt(from, pitch), {width, height, 1}, kind); });
}

cudaError_t cudaMemcpy2DFromArray(void *to, size_t pitch, cudaArray_const_t from, size_t byte, size_t row, size_t width,
                                  size_t height, cudaMemcpyKind kind) {
  return atOnce([&] { return copyOf(rowsAt(to, pitch), rowsOf(from, byte, row), {width, height, 1}, kind); });
}

cudaError_t cudaMemset2DAsync(void *to, size_t pitch, int value, size_t width, size_t height, cudaStream_t stream) {
  return inStream(stream, [&] { return fillOf(rowsAt(to, pitch), {width, height, 1}, value); });
}

cudaError_t cudaMemsetAsync(void *to, int value, size_t bytes, cudaStream_t stream) {
  return cudaMemset2DAsync(to, bytes, value, bytes, 1, stream);
}

cudaError_t cudaMemset3D(cudaPitchedPtr to, int value, cudaExtent extent) {
  return guarded([&] {
    session().submit(nullptr, fillOf(boxOf(to), extent, value));
    if (const auto found = session().memory.find(to.ptr); found && found->first->block->isOnHost)
      session().synchronize();
  });
}

cudaError_t cudaMemset2D(void *to, size_t pitch, int value, size_t width, size_t height) {
  return cudaMemset3D({to, pitch, width, height}, value, {width, height, 1});
}

cudaError_t cudaMemset(void *to, int value, size_t bytes) { return cudaMemset2D(to, bytes, value, bytes, 1); }
