// Times small launches that each need the last one's result: through the CUDA runtime, and with Vulkan alone.
//
//   launches KERNEL.spv ROUNDS
//
// The runtime opens a device of its own, on the same driver.
#include "direct_host.h"
#include "kernels/mix.cu"

int main(int argc, char **argv) {
  REQUIRE(argc == 3);
  const OwnVulkan vulkan;
  const DirectHost direct(vulkan, argv[1]);
  uint32_t *words = nullptr;
  REQUIRE(!cudaMalloc(&words, threads * sizeof *words) && !cudaMemset(words, 0, threads * sizeof *words));

  const auto launchAll = [&] {
    for (uint32_t launch = 0; launch < launches; ++launch) mix<<<1, threads>>>(words, launch);
    uint32_t first = 0;
    REQUIRE(!cudaMemcpy(&first, words, sizeof first, cudaMemcpyDeviceToHost));
    return first;
  };
  takeTurns(launchAll, direct, std::stoi(argv[2]));
  std::quick_exit(0);
}
