// A dispatch or a drawing with nothing left of the shaders' interfaces: code, bound bytes and an amount of work.
#pragma once

#include "device/context.h"
#include "device/shader.h"
#include "unpoint/draw.h"

#include <map>

namespace unpoint::runtime {

struct BoundBuffer {
  Bytes *content = nullptr;
  bool uniform = false;
  bool written = false; ///< its content is read back
};

struct BoundTexture {
  Bytes *content = nullptr; ///< zeros make up for what it lacks; it is read back if the texture is writable
  TextureLayout layout;
  Dimension dimension = Dimension::D2;
  TextureType::Use use = TextureType::Use::Sampled;
  bool filtered = false;
};

struct Job {
  std::vector<device::Shader> shaders; ///< a kernel, or a vertex and a fragment stage
  Size3 workgroupSize{};
  Size3 groups{};
  std::map<Binding, BoundBuffer> buffers;
  Binding addressTable;
  std::map<uint32_t, Binding> addressed; ///< the buffers that it lists, by region
  Bytes pushConstants;
  bool timed = false;
  uint32_t subgroupSize = 0; ///< the device's, if the code relies on it
  std::map<Binding, BoundTexture> textures;
  /// None of them in pixels. One at a texture's binding is combined with it.
  std::map<Binding, SamplerState> samplers;
  Drawing *drawing = nullptr; ///< of which the stages are not looked at; none for a dispatch
  bool flipsY = false;        ///< the vertex stage turns y down, so the viewport need not
};

/// Runs the job to its end. Gives only times, and only if it was timed.
Outcome execute(const Job &job, const std::shared_ptr<device::Context> &context);

/// The seconds that one dispatch took.
struct Timing {
  std::optional<double> device; ///< by the device's clock, if it has one
  double processor = 0;         ///< that this process used meanwhile: on a software driver, the work itself
  double host = 0;              ///< by the host's clock
};

/// Runs the timed jobs in turns, each time from the same data, and gives each job's timings. Leaves out a first round
/// in which the driver warms up. Reads nothing back.
std::vector<std::vector<Timing>> timeInTurns(std::span<const Job> jobs, const std::shared_ptr<device::Context> &context,
                                             size_t rounds);

/// What a driver makes of a shader, under the names that the driver chooses.
struct MachineCode {
  std::map<std::string, uint64_t> statistics;
  std::map<std::string, std::string> listings;
};

/// Compiles the job's shader and runs nothing. The device must have VK_KHR_pipeline_executable_properties.
MachineCode machineCodeOf(const Job &job, const std::shared_ptr<device::Context> &context, bool withListings);

} // namespace unpoint::runtime
