// Times small launches that each need the last one's result: through Unpoint, and with Vulkan alone.
//
//   launches KERNEL.c KERNEL.spv ROUNDS
//
// Prints the seconds of both for each round. The two take turns on one device, with the same SPIR-V.
#include "direct_host.h"

#include <unpoint/unpoint.hpp>
#include <unpoint/vulkan.h>

int main(int argc, char **argv) {
  REQUIRE(argc == 4);
  const OwnVulkan vulkan;
  const DirectHost direct(vulkan, argv[2]);
  const UnpointVulkanDevice description{vkGetInstanceProcAddr, vulkan.instance, vulkan.physical, vulkan.device,
                                        vulkan.queue};
  UnpointDevice *adopted = nullptr;
  unpoint::check(unpoint_device_from_vulkan(&description, &adopted));
  const unpoint::Device device(adopted);
  const unpoint::Program program(device, {argv[1]});
  const unpoint::Queue queue(device);
  const unpoint::Buffer<uint32_t> words(device, threads);

  const auto launchAll = [&] {
    for (uint32_t launch = 0; launch < launches; ++launch) queue.launch(program, "mix", threads, words, launch);
    return queue.read(words).front();
  };
  takeTurns(launchAll, direct, std::stoi(argv[3]));
  std::quick_exit(0);
}
