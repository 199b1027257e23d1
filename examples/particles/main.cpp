// Simulates particles for 200 steps with the data on the device, then does the same on the CPU and compares.
#include "kernels.cpp" // NOLINT(bugprone-suspicious-include): the CPU's copy

#include <cstdio>
#include <unpoint/unpoint.hpp>

constexpr uint32_t count = 500, steps = 200;
constexpr float interval = 0.005f;

static std::vector<Particle> onDevice() {
  const unpoint::Device device;
  const unpoint::Program program(device, {KERNELS});
  const unpoint::Queue queue(device);
  const unpoint::Buffer<Particle> particles(device, count);
  const unpoint::Buffer<float> pulls(device, size_t{2} * count);

  queue.launch(program, "scatter", count, particles, count);
  for (uint32_t step = 0; step < steps; ++step) {
    queue.launch(program, "attract", count, pulls, particles, count);
    queue.launch(program, "advance", count, particles, pulls, interval);
    queue.launch(program, "confine", count, particles, interval);
  }
  std::printf("%u particles, %u steps on %s\n", count, steps, device.name().c_str());
  return queue.read(particles);
}

static uint32_t thread;
extern "C" uint32_t unpoint_global_id(uint32_t /*axis*/) { return thread; }

static std::vector<Particle> onCpu() {
  std::vector<Particle> particles(count);
  std::vector<float> pulls(size_t{2} * count);
  for (thread = 0; thread < count; ++thread) scatter(particles.data(), count);
  for (uint32_t step = 0; step < steps; ++step) {
    for (thread = 0; thread < count; ++thread) attract(pulls.data(), particles.data(), count);
    for (thread = 0; thread < count; ++thread) advance(particles.data(), pulls.data(), interval);
    for (thread = 0; thread < count; ++thread) confine(particles.data(), interval);
  }
  return particles;
}

int main() try {
  const std::vector<Particle> got = onDevice(), wanted = onCpu();
  uint32_t strays = 0;
  for (uint32_t n = 0; n < count; ++n) strays += !(hypotf(got[n].x - wanted[n].x, got[n].y - wanted[n].y) < 1e-5f);
  std::printf("%u are further than 0.00001 from where the CPU has them\n", strays);
  return strays != 0;
} catch (const unpoint::Error &error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
