// Launches and allocates from four threads, two of which share a queue. stress.sh runs it under the sanitizers.
//
//   launches COUNT PROGRAM
#include <cstdio>
#include <string_view>
#include <thread>
#include <unpoint/unpoint.hpp>

namespace {

constexpr std::string_view source = R"(
#include <assert.h>
#include <unpoint/gpu.h>
UNPOINT_KERNEL void add(uint32_t *to, const uint32_t *from, uint32_t more) {
  assert(more < 1000);
  to[unpoint_global_id(0)] += from[unpoint_global_id(0)] + more;
})";

/// Each round passes the sum on through a new buffer, and frees the last while the device may still need it.
bool chain(const unpoint::Device &device, const unpoint::Program &program, const unpoint::Queue &queue,
           uint32_t rounds) {
  unpoint::Buffer<uint32_t> last(device, 8);
  uint32_t wanted = 0;
  for (uint32_t round = 0; round < rounds; ++round) {
    const auto next = unpoint::Buffer<uint32_t>(device, 16 + round % 4000).view(round % 5, 8);
    queue.launch(program, "add", 8, next, last, round % 7);
    wanted += round % 7;
    last = next;
    if (round % 1009 == 0) queue.mark().wait();
  }
  return queue.read(last) == std::vector(8, wanted);
}

} // namespace

/// Once a driver is unloaded, what its global variables held would count as leaked.
extern "C" int dlclose(void * /*library*/) { return 0; }

int main(int argc, char **argv) try {
  if (argc != 3) return 2;
  const unpoint::Handle<UnpointCompiler, unpoint_compiler_destroy> compiler(unpoint_compiler_create(argv[2]));
  const unpoint::Handle<UnpointJob, unpoint_job_destroy> job(unpoint_job_create());
  unpoint_job_add_source(job.get(), "add.c", source.data(), source.size());
  const unpoint::Device device;
  UnpointProgram *created = nullptr;
  unpoint::check(unpoint_program_create(device.get(), compiler.get(), job.get(), &created));
  const unpoint::Program program(created);

  const unpoint::Queue shared(device);
  const auto rounds = static_cast<uint32_t>(std::stoul(argv[1]) / 4);
  std::array<bool, 4> isRight{};
  {
    std::array<std::jthread, 4> threads;
    for (size_t index = 0; index < threads.size(); ++index)
      threads[index] = std::jthread(
          [&, index] { isRight[index] = chain(device, program, index < 2 ? shared : unpoint::Queue(device), rounds); });
  }
  if (std::ranges::count(isRight, false)) throw std::runtime_error("a sum is wrong");
  std::printf("%u launches and allocations on 4 threads\n", 4 * rounds);
} catch (const std::exception &error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
