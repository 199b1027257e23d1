// Copies, host memory, streams, graphs and errors.
#include "check.h"

#include <cassert>

__global__ void add(int *data, int amount) { data[threadIdx.x] += amount; }
__global__ void insist(int value) { assert(value > 0); }

static void checkCopies() {
  const Array<unsigned char> bytes(12);
  CHECK(!cudaMemset(bytes.data + 1, 7, 10) && !cudaMemset2D(bytes.data + 2, 4, 9, 1, 3));
  CHECK(bytes.read() == std::vector<unsigned char>{0, 7, 9, 7, 7, 7, 9, 7, 7, 7, 9, 0});
  unsigned char rows[3][3] = {};
  CHECK(!cudaMemcpy2D(rows, 3, bytes.data + 2, 4, 2, 3, cudaMemcpyDefault));
  CHECK(rows[0][0] == 9 && rows[1][1] == 7 && rows[1][2] == 0 && rows[2][1] == 0);
  CHECK(cudaMemcpy(rows, bytes, 13, cudaMemcpyDeviceToHost) == cudaErrorInvalidValue);
  CHECK(cudaMemcpy(bytes, rows, 4, cudaMemcpyDeviceToHost) == cudaErrorInvalidValue);
  CHECK(cudaFree(bytes.data + 1) == cudaErrorInvalidValue && cudaGetLastError() && !cudaGetLastError());
}

static void checkStreams() {
  int *pinned, own[2] = {10, 20}, *mapped;
  cudaStream_t first, second;
  cudaEvent_t start, end;
  CHECK(!cudaMallocHost(&pinned, 8) && !cudaStreamCreate(&first) && !cudaStreamCreate(&second));
  CHECK(!cudaEventCreate(&start) && !cudaEventCreate(&end) && !cudaEventRecord(start));
  CHECK(!cudaHostRegister(own, sizeof own, cudaHostRegisterMapped) && !cudaHostGetDevicePointer(&mapped, own, 0));
  pinned[0] = pinned[1] = 0;

  cudaGraph_t graph;
  cudaGraphExec_t steps;
  CHECK(!cudaStreamBeginCapture(first, cudaStreamCaptureModeGlobal));
  add<<<1, 2, 0, first>>>(mapped, 1);
  CHECK(!cudaEventRecord(end, first) && !cudaStreamWaitEvent(second, end));
  CHECK(!cudaMemcpyAsync(pinned, mapped, 8, cudaMemcpyDefault, second));
  CHECK(!cudaLaunchHostFunc(second, [](void *data) { *(int *)data *= 2; }, pinned));
  CHECK(!cudaEventRecord(end, second) && !cudaStreamWaitEvent(first, end));
  CHECK(!cudaStreamEndCapture(first, &graph) && !cudaGraphInstantiate(&steps, graph, nullptr, nullptr, 0));
  CHECK(!cudaDeviceSynchronize() && own[0] == 10 && pinned[0] == 0);
  CHECK(!cudaGraphLaunch(steps, first) && !cudaGraphLaunch(steps, first) && !cudaEventRecord(end, first));
  while (cudaEventQuery(end) == cudaErrorNotReady) {
  }
  float milliseconds = -1;
  CHECK(!cudaEventElapsedTime(&milliseconds, start, end) && milliseconds >= 0);
  CHECK(own[1] == 22 && pinned[0] == 24 && pinned[1] == 22);
  CHECK(!cudaHostUnregister(own) && !cudaFreeHost(pinned));
}

static void checkErrors() {
  void *huge;
  CHECK(cudaMalloc(&huge, 1ULL << 50) == cudaErrorMemoryAllocation);
  add<<<1, 1025>>>(nullptr, 0);
  CHECK(cudaGetLastError() == cudaErrorInvalidConfiguration);
  insist<<<1, 1>>>(0);
  CHECK(cudaDeviceSynchronize() == cudaErrorAssert && cudaMalloc(&huge, 4) == cudaErrorAssert);
  CHECK(!cudaDeviceReset() && cudaGetLastError());
  insist<<<1, 1>>>(1);
}

int main() {
  checkCopies();
  checkStreams();
  checkErrors();
  return passed();
}
