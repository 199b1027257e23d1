// A dispatch or a drawing with nothing left of the shaders' interfaces: code, bound bytes and an amount of work.
#pragma once

#include "runtime/adapter.h"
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

struct Shader {
  Shader(std::string_view spirv, std::string symbol, Stage stage);

  std::vector<uint32_t> code;
  std::string symbol;
  Stage stage;
};

struct Job {
  std::vector<Shader> shaders; ///< a kernel, or a vertex and a fragment stage
  Size3 workgroupSize{};
  Size3 groups{};
  std::map<Binding, BoundBuffer> buffers;
  Bytes pushConstants;
  bool timed = false;
  uint32_t subgroupSize = 0; ///< the device's, if the code relies on it
  std::map<Binding, BoundTexture> textures;
  /// None of them in pixels. One at a texture's binding is combined with it.
  std::map<Binding, SamplerState> samplers;
  Drawing *drawing = nullptr; ///< of which the stages are not looked at; none for a dispatch
  bool flipsY = false;        ///< the vertex stage turns y down, so the viewport need not

  uint64_t invocations() const { return uint64_t{workgroupSize[0]} * workgroupSize[1] * workgroupSize[2]; }
  /// Then the shader declares its workgroup as one row.
  bool hasFullSubgroups() const { return subgroupSize && invocations() % subgroupSize == 0; }
};

/// Throws a `RunError` that names the limit which the job exceeds. Beyond one, a driver's behaviour is undefined.
void checkLimits(const Job &job, const Adapter &adapter);

/// Runs the job to its end. Returns the time of the dispatch in seconds, if it was timed.
std::optional<double> execute(const Job &job, const LogicalDevice &device);

/// The seconds that one dispatch took.
struct Timing {
  std::optional<double> device; ///< by the device's clock, if it has one
  double processor = 0;         ///< that this process used meanwhile: on a software driver, the work itself
};

/// Runs the timed jobs in turns, each time from the same data, and gives each job's timings. Leaves out a first round
/// in which the driver warms up. Reads nothing back.
std::vector<std::vector<Timing>> timeInTurns(std::span<const Job> jobs, const LogicalDevice &device, size_t rounds);

/// What a driver makes of a shader, under the names that the driver chooses.
struct MachineCode {
  std::map<std::string, uint64_t> statistics;
  std::map<std::string, std::string> listings;
};

/// Compiles the job's shader and runs nothing. The device must have VK_KHR_pipeline_executable_properties.
MachineCode machineCodeOf(const Job &job, const LogicalDevice &device, bool withListings);

} // namespace unpoint::runtime
