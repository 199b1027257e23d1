// What the host sees of memory that it shares with the device, with no call to synchronize.
#include "check.h"

__managed__ int counter = 5;

__global__ void count() { counter++; }
__global__ void setFlag(volatile int *flag) { *flag = 1; }

int main() {
  int *pinned;
  cudaMallocHost(&pinned, 4 * sizeof(int));
  pinned[0] = 7, pinned[1] = pinned[2] = pinned[3] = 0;
  cudaMemcpyAsync(pinned + 1, pinned, sizeof(int), cudaMemcpyHostToHost);
  CHECK(pinned[1] == 7);

  setFlag<<<1, 1>>>(pinned + 2);
  cudaDeviceSynchronize();
  setFlag<<<1, 1>>>(pinned + 2);
  setFlag<<<1, 1>>>(pinned + 3);
  while (!((volatile int *)pinned)[3]) continue;

  cudaDeviceReset();
  counter = 70;
  cudaGraph_t graph;
  cudaGraphExec_t work;
  CHECK(cudaStreamBeginCapture(cudaStreamPerThread, cudaStreamCaptureModeGlobal) == cudaSuccess);
  count<<<1, 1, 0, cudaStreamPerThread>>>();
  cudaStreamEndCapture(cudaStreamPerThread, &graph);
  cudaGraphInstantiate(&work, graph);
  for (int turn = 0; turn < 2; turn++) cudaGraphLaunch(work, 0);
  cudaDeviceSynchronize();
  CHECK(counter == 72);
  return passed();
}
